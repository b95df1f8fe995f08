package mutants

import (
	"io"
	"net/http"
	"strings"

	"github.com/mcpconform/mcpconform/internal/testkit/fake"
	"github.com/mcpconform/mcpconform/internal/text/jsonval"
)

// These servers keep a rule in most places, and break it for one method or verb.

func oneMethodMutants() []mutant {
	const routing, names = "http.routing-headers", "http/name-header"
	// trusts replaces one wrong value of a header with what the body says, for one method.
	trusts := func(method, header, wrong string, path ...string) fake.Behaviour {
		return fake.Before(func(r *fake.Request) {
			if r.Method() == method && r.HTTP.Header.Get(header) == wrong {
				r.HTTP.Header.Set(header, jsonval.String(r.Message, path...))
			}
		})
	}
	onList := func(program string) fake.Behaviour {
		return fake.Misread(`if .method == "tools/list" then ` + program + ` end`)
	}
	mismatch := []fake.Edit{fake.Rewrite(failing(-32020)), fake.Status(400)}
	all := []mutant{
		{routing, "the name in any case", streamable(jul26), names, trusts("tools/call", "Mcp-Name", "MCPCONFORM_NO_SUCH_TOOL", "params", "name")},
		{routing, "the right name is refused too", streamable(jul26), names, onID("named", mismatch...)},
		{routing, "a tool that exists is run under any name", streamable(jul26), names, fake.Before(func(r *fake.Request) {
			if r.Param("name") == "count" {
				r.HTTP.Header.Set("Mcp-Name", "count")
			}
		})},
		// net/http hides how a header's name was spelt, so the request is known by its id.
		{routing, "header names in lower case are not found", streamable(jul26), "http/method-header", onID("lower-case", mismatch...)},
		{routing, "another version for a list", streamable(jul26), "http/version-mismatch", trusts("tools/list", versionHeader, "2999-01-01", "params", "_meta", "io.modelcontextprotocol/protocolVersion")},
		{routing, "the argument of a tool that is no fixture", streamable(jul26), "http/argument-header", results("tools/list",
			`(.tools[] | select(.name == "count")).inputSchema.properties.text["x-mcp-header"] = "Text"`)},
		{"meta.required", "a list needs no capabilities", stdio(jul26), "discovery/missing-capabilities", onList(clientHas + ` //= {}`)},
		{"meta.required", "a list needs no version", streamable(jul26), "discovery/missing-version", onList(version + ` //= "2026-07-28"`)},
		{"discover.unsupported-version", "a list is served in any version", stdio(jul26), "discovery/unsupported-version", onList(version + ` = "2026-07-28"`)},
	}
	for _, method := range []string{"tools/list", "tools/call", "prompts/list", "prompts/get", "resources/list", "resources/read"} {
		all = append(all, mutant{routing, "another method for " + method, streamable(jul26), "http/method-header", trusts(method, "Mcp-Method", discover, "method")})
	}
	for _, place := range []struct{ method, member string }{{"prompts/get", "name"}, {"resources/read", "uri"}} {
		all = append(all,
			mutant{routing, "another name for " + place.method, streamable(jul26), names, trusts(place.method, "Mcp-Name", "mcpconform_another_name", "params", place.member)},
			mutant{routing, "no name for " + place.method, streamable(jul26), names, trusts(place.method, "Mcp-Name", "", "params", place.member)},
		)
	}
	return all
}

func oneVerbMutants() (all []mutant) {
	const origin = "http/origin.*"
	for _, verb := range []string{http.MethodPost, http.MethodGet, http.MethodDelete} {
		inSession := func(change func(http.Header)) fake.Behaviour {
			return rehead(func(req *http.Request) {
				if req.Method == verb && req.Header.Get(sessionHeader) != "" {
					change(req.Header)
				}
			})
		}
		anyOrigin := inSession(func(h http.Header) { h.Del("Origin") })
		anyone := inSession(func(h http.Header) { h.Set("Authorization", "Bearer "+token) })
		all = append(all,
			mutant{"http.origin", "not checked on " + verb, streamable(nov25), origin, anyOrigin},
			mutant{"http.origin-guarded", "not checked on " + verb, streamable(nov25).withToken(), origin, fake.All(fake.Bearer(token), anyOrigin)},
			mutant{"auth.every-request", "not checked on " + verb, streamable(nov25).withToken(), "auth/every-request", fake.All(fake.Bearer(token), anyone)},
		)
	}
	return append(all, mutant{"http.origin-guarded", "never checked", streamable(jul26).withToken(), origin,
		fake.All(fake.Bearer(token), rehead(func(req *http.Request) { req.Header.Del("Origin") }))})
}

func browserMutants() []mutant {
	return []mutant{
		{"http.host", "the Origin is compared with the Host", streamable(nov25), "http/(host|origin)", rehead(func(req *http.Request) {
			if req.Header.Get("Origin") == "http://"+req.Host {
				req.Header.Del("Origin")
				req.Host = "localhost"
			}
		})},
		{"client.redirect", "a slash is added", streamable(nov25), "http/response", fake.Intercept(addSlash)},
		{"client.get-headers", "held back", streamable(nov25).silently(), "http/get", fake.Intercept(func(w http.ResponseWriter, req *http.Request, next http.Handler) {
			if req.Method == http.MethodGet {
				<-req.Context().Done()
				return
			}
			next.ServeHTTP(w, req)
		})},
	}
}

func addSlash(w http.ResponseWriter, req *http.Request, next http.Handler) {
	if req.URL.Path == "/mcp" {
		_, _ = io.Copy(io.Discard, req.Body) // or closing the connection may reset it
		http.Redirect(w, req, "/mcp/", http.StatusTemporaryRedirect)
		return
	}
	req.URL.Path = strings.TrimSuffix(req.URL.Path, "/")
	next.ServeHTTP(w, req)
}

// gateway refuses, in plain text, what the server would refuse for its headers.
func gateway(s *fake.Server) {
	onCode(-32020, fake.Rewrite(`"Bad Request"`), fake.Header("Content-Type", "text/plain"))(s)
}

// apiKeyBesideOAuth is a server with a key of its own, on a host that is also an authorization server.
func apiKeyBesideOAuth(s *fake.Server) {
	fake.All(fake.Bearer(token), onStatus(401, fake.Header("Www-Authenticate", "ApiKey")), fake.On("metadata", fake.Drop, fake.Status(404)))(s)
	fake.Intercept(func(w http.ResponseWriter, req *http.Request, next http.Handler) {
		if req.URL.Path != "/.well-known/oauth-authorization-server" {
			next.ServeHTTP(w, req)
			return
		}
		w.Header().Set("Content-Type", "application/json")
		_, _ = w.Write(jsonval.Encode(fake.Object{"issuer": "http://" + req.Host})) // the client may have left
	})(s)
}
