package serve

import (
	"context"
	"net/url"
	"strings"
	"testing"

	"github.com/mark3labs/mcp-go/mcp"

	"github.com/mcpconform/mcpconform/cmd/server/internal/oauth"
	"github.com/mcpconform/mcpconform/cmd/server/internal/oauth/oauthtest"
)

const (
	publicURL = "https://mcp.test/team/mcp"
	page      = "https://app.test"
)

// protectedSite lets in alice, bob and the shared token "secret". Its tool whoami answers with the subject.
type protectedSite struct {
	*site
	issuer *oauthtest.Issuer
}

func newProtectedSite(t *testing.T, changes ...func(*Access)) protectedSite {
	issuer := oauthtest.New(t, "https://id.test")
	view, err := oauth.NewIssuer(issuer.ID, issuer, func(error) {})
	if err != nil {
		t.Fatal(err)
	}
	public, _ := url.Parse(publicURL)
	access := Access{
		Token: "secret", Origins: []string{page},
		OAuth: &OAuth{Issuer: view, URL: public, Scopes: []string{"mcp", "tools"}, Subjects: []string{"alice", "bob"}},
	}
	for _, change := range changes {
		change(&access)
	}
	f := newFixture(t)
	f.dispatcher.AddTool(mcp.NewTool("whoami"), func(ctx context.Context, _ mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		return mcp.NewToolResultText("(" + Subject(ctx) + ")"), nil
	})
	return protectedSite{f.listen(access), issuer}
}

// as returns the header of a token that has the scopes and one claim changed.
func (s protectedSite) as(claim string, value any) string {
	claims := oauthtest.Claims{"scope": "tools more mcp"}
	claims[claim] = value
	return "Authorization: Bearer " + s.issuer.Token(publicURL, claims)
}

func TestOAuthGuardsEveryEndpoint(t *testing.T) {
	s := newProtectedSite(t)
	alice := s.as("sub", "alice")
	query := "?access_token=" + strings.TrimPrefix(alice, "Authorization: Bearer ")
	const scope = `scope="mcp tools"`
	type l = []string
	for name, tt := range map[string]struct {
		query, header string
		want          l
	}{
		"no token":       {"", "Authorization:", l{"HTTP 401", scope, "!error="}},
		"another scheme": {"", "Authorization: Basic secret", l{"HTTP 401", "!error="}},
		"made up":        {"", "Authorization: Bearer secre", l{"HTTP 401", `error="invalid_token"`}},
		"expired":        {"", s.as("exp", 1), l{"HTTP 401", scope, `error="invalid_token", error_description="the token has expired"`}},
		"other audience": {"", s.as("aud", "https://mcp.test/mcp"), l{"HTTP 401", `error="invalid_token"`}},
		"narrow scope":   {"", s.as("scope", "mcp"), l{"HTTP 403", scope, `error="insufficient_scope"`}},
		"stranger":       {"", s.as("sub", "carol"), l{"HTTP 403", `"carol" is not`, "!Www-Authenticate:"}},
		"only in query":  {query, "Authorization:", l{"HTTP 401"}},
		"also in query":  {query, alice, l{"HTTP 400", `error="invalid_request"`}},
	} {
		t.Run(name, func(t *testing.T) {
			for line, resource := range map[string]string{"POST /mcp": "mcp", "GET /mcp": "mcp", "DELETE /mcp": "mcp", "GET /sse": "sse", "POST /message": "sse"} {
				method, path, _ := strings.Cut(line, " ")
				got := s.do(t.Context(), method, path+tt.query, initialize(november, `{}`), tt.header).String()
				check(t, got, tt.want...)
				if name != "stranger" {
					check(t, got, `Www-Authenticate: Bearer resource_metadata="https://mcp.test/.well-known/oauth-protected-resource/team/`+resource+`"`)
				}
			}
		})
	}
}

func TestWhoGetsIn(t *testing.T) {
	hello := initialize(november, `{}`)
	s := newProtectedSite(t, func(a *Access) {
		a.Token = ""
		a.OAuth.Subjects = []string{AnySubject}
		a.OAuth.Scopes = nil
	})
	check(t, s.post(hello, s.as("sub", "carol")).String(), "HTTP 200")
	check(t, s.post(hello, s.as("scope", nil)).String(), "HTTP 200")
	check(t, s.post(hello, s.as("aud", "https://mcp.test/team/sse")).String(), "HTTP 200")
	check(t, s.post(hello, "Authorization: Bearer").String(), "HTTP 401", "!scope=")
}

func TestAnIssuerThatIsDownIsNotTheTokensFault(t *testing.T) {
	s := newProtectedSite(t)
	clear(s.issuer.Pages)
	hello := initialize(november, `{}`)
	check(t, s.post(hello, s.as("sub", "alice")).String(), "HTTP 503", "Retry-After", "!Www-Authenticate:")
	check(t, s.post(hello, "Authorization: Bearer secret").String(), "HTTP 200")
}

func TestMetadataNeedsNoToken(t *testing.T) {
	s := newProtectedSite(t)
	const rest = `","authorization_servers":["https://id.test"],"bearer_methods_supported":["header"],"scopes_supported":["mcp","tools"]}`
	for line, want := range map[string]string{
		"GET " + metadataPath:                         `{"resource":"` + publicURL + rest,
		"GET " + metadataPath + "/team/mcp":           `{"resource":"` + publicURL + rest,
		"GET " + metadataPath + "/team/sse":           `{"resource":"https://mcp.test/team/sse` + rest,
		"GET " + metadataPath + "/other":              "HTTP 404",
		"GET /.well-known/oauth-authorization-server": "HTTP 404",
		"POST /.well-known/../mcp":                    "HTTP 404",
		"POST " + metadataPath:                        "HTTP 405",
	} {
		method, path, _ := strings.Cut(line, " ")
		check(t, s.do(t.Context(), method, path, "").String(), want)
	}
	check(t, s.do(t.Context(), "GET", metadataPath, "", "Host: other.test").String(), "HTTP 403")
}

func TestASessionBelongsToItsSubject(t *testing.T) {
	s := newProtectedSite(t)
	whoami := frameOf(`1`, "tools/call", `"name":"whoami"`)
	users := map[string]string{"alice": s.as("sub", "alice"), "bob": s.as("sub", "bob"), "": "Authorization: Bearer secret"}
	for subject, owner := range users {
		session := "Mcp-Session-Id: " + s.post(initialize(november, `{}`), owner).header.Get("Mcp-Session-Id")
		old := s.newClient(november)
		go s.do(t.Context(), "GET", "/sse", "", owner).forward(old.inbox)
		endpoint := old.next()

		for _, other := range users {
			if other == owner {
				continue
			}
			for _, method := range []string{"POST", "GET", "DELETE"} {
				check(t, s.do(t.Context(), method, "/mcp", whoami, session, other).String(), "HTTP 404")
			}
			check(t, s.do(t.Context(), "POST", endpoint, whoami, other).String(), "HTTP 404")
		}

		if subject != "" {
			owner = s.as("sub", subject) // a renewed token keeps the session
		}
		want := "(" + subject + ")"
		check(t, s.post(whoami, session, owner).text(), want)
		old.send = func(frame string) { s.do(t.Context(), "POST", endpoint, frame, owner) }
		old.open().call(`1`, "whoami")
		old.expect(want)
		check(t, s.post(frameOf(`1`, "tools/call", `"name":"whoami"`, modernMeta(modern, `{}`)), owner,
			"Mcp-Protocol-Version: "+modern, "Mcp-Method: tools/call", "Mcp-Name: whoami").text(), want)
	}
}

func TestOnlyNamedOriginsGetCORS(t *testing.T) {
	s := newProtectedSite(t)
	const (
		names   = "authorization,content-type,mcp-param-region,mcp-protocol-version,mcp-session-id"
		allowed = "Access-Control-Allow-Origin: " + page
		exposed = "Access-Control-Expose-Headers: Mcp-Session-Id, Www-Authenticate"
	)
	preflight := func(origin, method, path string) string {
		return s.do(t.Context(), "OPTIONS", path, "", "Origin: "+origin,
			"Access-Control-Request-Method: "+method, "Access-Control-Request-Headers: "+names).String()
	}
	for _, line := range []string{"POST /mcp", "GET /mcp", "DELETE /mcp", "GET /sse", "POST /message", "GET " + metadataPath} {
		method, path, _ := strings.Cut(line, " ")
		check(t, preflight(page, method, path), "HTTP 204", allowed, "Allow-Methods: "+method, "Allow-Headers: "+names, "!Allow-Credentials")
	}
	hello := initialize(november, `{}`)
	check(t, s.post(hello, "Origin: "+page).String(), "HTTP 401", allowed, exposed)
	check(t, s.post(hello, "Origin: "+page, s.as("sub", "alice")).String(), "HTTP 200", allowed, exposed, "Vary: Origin")
	check(t, s.do(t.Context(), "GET", metadataPath, "", "Origin: "+page).String(), "HTTP 200", allowed)

	for _, origin := range []string{"http://app.test", page + ":8443", page + ".other.test", "null"} {
		check(t, preflight(origin, "POST", "/mcp"), "HTTP 403", "!Access-Control-Allow")
		check(t, s.post(hello, "Origin: "+origin, s.as("sub", "alice")).String(), "HTTP 403", "!Access-Control-Allow")
	}
	check(t, preflight("http://localhost:3000", "POST", "/mcp"), "!Access-Control-Allow")
}
