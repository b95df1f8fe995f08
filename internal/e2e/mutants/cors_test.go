package mutants

import (
	"net/http"
	"strings"

	"github.com/mcpconform/mcpconform/internal/testkit/fake"
)

// cors lets in the pages that the server itself accepts. Each change may spoil the headers of a response.
func cors(changes ...func(*http.Request, http.Header)) fake.Behaviour {
	return fake.Intercept(func(w http.ResponseWriter, req *http.Request, next http.Handler) {
		h := w.Header()
		h.Set("Access-Control-Allow-Origin", req.Header.Get("Origin"))
		h.Set("Access-Control-Allow-Methods", "GET, POST, DELETE")
		h.Set("Access-Control-Allow-Headers", "Authorization, Content-Type, Mcp-Protocol-Version, Mcp-Session-Id, Mcp-Method, Mcp-Name")
		h.Set("Access-Control-Expose-Headers", "Mcp-Session-Id, WWW-Authenticate")
		for _, change := range changes {
			change(req, h)
		}
		if req.Method != http.MethodOptions || h.Get("Access-Control-Allow-Origin") == "" {
			next.ServeHTTP(w, req)
		}
	})
}

func corsMutants() []mutant {
	const plain, signIn = "http/cors", "auth/cors"
	says := func(name, value string) fake.Behaviour {
		return cors(func(_ *http.Request, h http.Header) { h.Set("Access-Control-"+name, value) })
	}
	offFor := func(when func(*http.Request) bool) fake.Behaviour {
		return cors(func(req *http.Request, h http.Header) {
			if when(req) {
				h.Del("Access-Control-Allow-Origin")
			}
		})
	}
	in := streamable(nov25).withToken()
	return []mutant{
		{"client.cors", "only the content type is allowed", streamable(jul26), plain, says("Allow-Headers", "Content-Type")},
		{"client.cors", "the session id is not exposed", streamable(nov25), plain, says("Expose-Headers", "")},
		{"client.cors", "a star for Authorization", in, plain, locked(says("Allow-Headers", "*"))},
		{"client.cors", "DELETE is not allowed", streamable(nov25), plain, says("Allow-Methods", "GET, POST")},
		{"client.cors", "the preflight needs a token", in, plain, locked(offFor(func(req *http.Request) bool { return req.Header.Get("Authorization") == "" }))},
		{"client.cors", "only the preflight has it", streamable(jul26), plain, offFor(func(req *http.Request) bool { return req.Method != http.MethodOptions })},
		{"client.cors-sign-in", "the challenge is not exposed", in, signIn, locked(says("Expose-Headers", sessionHeader))},
		{"client.cors-sign-in", "the 401 lacks it", in, signIn, locked(offFor(func(req *http.Request) bool {
			return req.Method == http.MethodPost && req.Header.Get("Authorization") == ""
		}))},
		{"client.cors-sign-in", "the metadata lacks it", in, signIn, locked(offFor(func(req *http.Request) bool { return strings.Contains(req.URL.Path, "well-known") }))},
	}
}
