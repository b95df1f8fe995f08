package auth

import (
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strconv"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/mcpconform/mcpconform/internal/text/secret"
)

func challengeOf(values ...string) Challenge {
	return ReadChallenge(http.Header{"Www-Authenticate": values})
}

func TestOnlyTheBearerChallengeIsRead(t *testing.T) {
	for text, want := range map[string]Challenge{
		`Bearer`: {},
		`bearer Scope="a b", error=invalid_token`:     {"scope": "a b", "error": "invalid_token"},
		`Basic realm="x", Bearer realm="y"`:           {"realm": "y"},
		`Bearer realm = "y", DPoP scope="z"`:          {"realm": "y"},
		`Bearer error_description="a \"b\", scope=c"`: {"error_description": `a "b", scope=c`},
	} {
		if diff := cmp.Diff(want, challengeOf(text)); diff != "" {
			t.Errorf("%s:\n%s", text, diff)
		}
	}
}

func FuzzReadChallenge(f *testing.F) {
	f.Add(`Basic realm="x",`, "notes:read")
	f.Fuzz(func(t *testing.T, before, scope string) {
		challengeOf(before)
		if quoted := strconv.QuoteToASCII(scope); quoted == `"`+scope+`"` && challengeOf("Bearer scope=" + quoted)["scope"] != scope {
			t.Errorf("the scope %s is misread", quoted)
		}
	})
}

func TestAResourceCoversOnlyItsOwnServer(t *testing.T) {
	server, _ := url.Parse("https://example.com/a/mcp?tenant=1")
	for resource, want := range map[string]bool{
		"https://example.com/a/mcp": true, "HTTPS://Example.com:443/a/mcp/": true, "https://example.com": true, "https://example.com/a": true,
		"https://example.com/a/m": false, "https://example.com/a/mcp/b": false, "http://example.com/a/mcp": false,
		"https://example.com.invalid/a/mcp": false, "urn:example": false, "": false,
	} {
		if Covers(resource, server) != want {
			t.Errorf("Covers(%q) is not %v", resource, want)
		}
	}
}

// The sample stands for what users have stored, so neither it nor the name of its file may change.
func TestAStoredLoginOfVersion1Opens(t *testing.T) {
	for _, name := range []string{"HOME", "XDG_CONFIG_HOME", "AppData"} {
		t.Setenv(name, t.TempDir())
	}
	folder, err := loginFolder()
	if err == nil {
		err = os.CopyFS(folder, os.DirFS(filepath.Join("testdata", "logins")))
	}
	if err != nil {
		t.Fatal(err)
	}
	server, _ := url.Parse("https://example.com/mcp")
	site := &Site{URL: server, Secrets: secret.Find(secret.Sources{})}
	identity, err := site.NewIdentity(Credentials{})
	if err != nil {
		t.Fatal(err)
	}
	if got, err := identity.Authorization(t.Context()); got != "Bearer sample-access" {
		t.Errorf("the login gives %q, %v", got, err)
	}
	if got := site.Secrets.Redact("sample-refresh sample-client-secret"); got != secret.Hidden+" "+secret.Hidden {
		t.Errorf("its secrets are shown as %q", got)
	}
	if !site.Allows("https://login.example.com") {
		t.Error("its issuer is forgotten")
	}
}
