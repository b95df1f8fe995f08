package mutants

import (
	"bytes"
	"io"
	"net/http"
	"strings"
	"sync"
	"time"

	"github.com/mcpconform/mcpconform/internal/mcp/spec"
	"github.com/mcpconform/mcpconform/internal/testkit/fake"
)

// locked wants one fixed token.
func locked(b ...fake.Behaviour) fake.Behaviour { return fake.All(fake.Bearer(token), fake.All(b...)) }

// issuing wants tokens from an issuer, which last for life.
func issuing(life time.Duration, b ...fake.Behaviour) fake.Behaviour {
	return func(s *fake.Server) { fake.All(fake.OAuth(&fake.Issuer{Life: life}), fake.All(b...))(s) }
}

func admits(when func(*http.Request) bool) fake.Behaviour {
	return rehead(func(req *http.Request) {
		if when(req) {
			req.Header.Set("Authorization", "Bearer "+token)
		}
	})
}

// asksOnlyAt serves a request without credentials unless its body has the text.
func asksOnlyAt(text string) fake.Behaviour {
	return admits(func(req *http.Request) bool {
		body, _ := io.ReadAll(req.Body) // the server meets the same end
		req.Body = io.NopCloser(bytes.NewReader(body))
		return req.Header.Get("Authorization") == "" && !strings.Contains(string(body), text)
	})
}

// tenantGateway stands in front of every path but those that have the text, and wants a header that is no credential.
func tenantGateway(open string) fake.Behaviour {
	return fake.Intercept(func(w http.ResponseWriter, req *http.Request, next http.Handler) {
		if req.Header.Get(tenantHeader) == "" && !strings.Contains(req.URL.Path, open) {
			w.WriteHeader(http.StatusForbidden)
			return
		}
		next.ServeHTTP(w, req)
	})
}

// streamOnly is an HTTP+SSE server whose routes come before its guard.
func streamOnly(w http.ResponseWriter, req *http.Request, next http.Handler) {
	if req.URL.Path == "/sse" && req.Method != http.MethodGet {
		w.WriteHeader(http.StatusMethodNotAllowed)
		return
	}
	next.ServeHTTP(w, req)
}

func remembersToken(s *fake.Server) {
	var sessions sync.Map
	admits(func(req *http.Request) bool {
		session := req.Header.Get(sessionHeader)
		if session != "" && req.Header.Get("Authorization") == "Bearer "+token {
			sessions.Store(session, true)
		}
		_, isKnown := sessions.Load(session)
		return isKnown
	})(s)
}

func authMutants() []mutant {
	const challenge = "auth/challenge"
	says := func(values ...string) fake.Behaviour {
		return onStatus(401, fake.Header("Www-Authenticate", values...))
	}
	noMetadata := fake.On("metadata", fake.Drop, fake.Status(404))
	in := func(rev spec.Revision) setting { return streamable(rev).withToken() }
	return []mutant{
		{"auth.challenge", "a bare 401", in(nov25), challenge, locked(says(), noMetadata)},
		{"auth.framework", "only an API key", streamable(nov25).lockedOut(), challenge, locked(says("Bearer"), noMetadata)},
		{"auth.invalid-token", "any token will do", in(jul26), "auth/invalid-token", locked(admits(func(req *http.Request) bool { return req.Header.Get("Authorization") != "" }))},
		{"auth.invalid-token", "403", sse(mar25).withToken(), "auth/invalid-token", locked(fake.When(func(r *fake.Reply) bool {
			return r.Status == 401 && r.Request.HTTP.Header.Get("Authorization") != ""
		}, fake.Status(403)))},
		{"auth.missing-token", "403", in(nov25), "auth/missing-token", locked(onStatus(401, fake.Status(403)))},
		{"auth.missing-token", "400", in(jul26), "auth/missing-token", locked(onStatus(401, fake.Status(400)))},
		{"auth.resource", "behind a gateway", in(nov25).asTenant(), challenge, locked(tenantGateway("nothing"), on("metadata", `.resource += "0"`))},
		{"auth.framework", "only an API key, over HTTP+SSE", sse(nov25).lockedOut(), challenge, locked(says("Bearer"), noMetadata, fake.Intercept(streamOnly))},
		{"auth.every-request", "a session is enough", in(nov25), "auth/every-request", locked(admits(func(req *http.Request) bool { return req.Header.Get(sessionHeader) != "" }))},
		{"auth.challenge-metadata", "not named", in(jun25), challenge, locked(says(`Bearer realm="mcp"`))},
		{"auth.metadata", "named but not served", in(nov25), challenge, locked(noMetadata)},
		{"auth.metadata", "no resource", in(jul26), challenge, locked(on("metadata", `del(.resource)`))},
		{"auth.metadata", "no authorization server", in(jun25), challenge, locked(on("metadata", `.authorization_servers = []`))},
		{"auth.scope", "not named", in(nov25), challenge, locked(says("Bearer"))},
		{"auth.offline-access", "among the scopes", in(jul26), challenge, locked(on("metadata", `.scopes_supported += ["offline_access"]`))},
		{"auth.resource", "a name of its own", in(nov25), challenge, locked(on("metadata", `.resource = "urn:notes"`))},
		{"auth.resource", "another port", in(jun25), challenge, locked(on("metadata", `.resource += "0"`))},
		{"auth.resource", "half of the path", in(jul26), challenge, locked(on("metadata", `.resource += "/mc"`))},
		{"auth.metadata", "empty, and asked for only at a call", in(nov25), challenge, locked(asksOnlyAt("tools/call"), on("metadata", `{}`))},
		{"auth.invalid-token", "any token will do for one tool", in(jul26), "auth/invalid-token", locked(asksOnlyAt(`"count"`),
			admits(func(req *http.Request) bool { return req.Header.Get("Authorization") != "" }))},
		{"auth.every-request", "a session remembers the token for calls", in(nov25), "auth/every-request", locked(asksOnlyAt("tools/call"), remembersToken)},
		{"auth.query-token", "taken", in(nov25), "auth/query-token", locked(admits(func(req *http.Request) bool { return req.URL.Query().Get("access_token") == token }))},
	}
}

func tokenMutants() []mutant {
	const forged, expired, narrow = "auth/forged-token", "auth/expired-token", "auth/narrow-token"
	omits := func(checks ...fake.Check) fake.Behaviour { return issuing(0, fake.Omit(checks...)) }
	tooNarrow := func(edits ...fake.Edit) fake.Behaviour {
		return issuing(0, fake.When(func(r *fake.Reply) bool { return strings.Contains(r.Header.Get("Www-Authenticate"), "insufficient") }, edits...))
	}
	says := func(value string) fake.Edit { return fake.Header("Www-Authenticate", value) }
	in := streamable(nov25).asClient()
	return []mutant{
		{"auth.token-validation", "any signature", in, forged, omits(fake.Signature)},
		{"auth.token-validation", "any signature, behind a gateway", in.asTenant(), forged, issuing(0, fake.Omit(fake.Signature), tenantGateway("nothing"))},
		{"auth.token-validation", "any signature, and 400 for what is no JWT", in, forged, issuing(0, fake.Omit(fake.Signature),
			fake.When(func(r *fake.Reply) bool { return strings.Contains(r.Header.Get("Www-Authenticate"), "not ours") }, fake.Status(400)))},
		{"auth.token-validation", "no signature", sse(jun25).asClient(), forged, omits(fake.Algorithm)},
		{"auth.token-validation", "long expired", streamable(jul26).withExpiredToken(), expired, omits(fake.Expiry, fake.Audience)},
		{"auth.expiry-leeway", "just expired", in, expired, issuing(2*time.Second, fake.Omit(fake.Expiry))},
		{"auth.invalid-token", "403 once it has expired", in, expired, issuing(4*time.Second,
			fake.When(func(r *fake.Reply) bool { return strings.Contains(r.Header.Get("Www-Authenticate"), "expired") }, fake.Status(403)))},
		{"auth.audience", "not checked", streamable(jul26).asClient(), "auth/foreign-token", omits(fake.Audience)},
		{"auth.scope-enforced", "not checked", in, narrow, omits(fake.Scopes)},
		{"auth.forbidden", "401 for want of a scope", in, narrow, tooNarrow(fake.Status(401))},
		{"auth.forbidden", "a narrow token is called invalid", in, narrow, tooNarrow(fake.Status(401), says(`Bearer error="invalid_token"`))},
		{"auth.scope-challenge", "a bare 403", in, narrow, tooNarrow(fake.Header("Www-Authenticate"))},
		{"auth.scope-challenge", "no scope", in, narrow, tooNarrow(says(`Bearer error="insufficient_scope"`))},
		{"auth.scope-challenge", "no metadata", in, narrow, tooNarrow(says(`Bearer error="insufficient_scope", scope="notes"`))},
	}
}

func issuerMutants() []mutant {
	const scenario = "auth/issuer"
	says := func(program string) fake.Behaviour { return locked(on("issuer", program)) }
	in := streamable(nov25).withToken()
	return []mutant{
		{"auth.issuer-metadata", "nonsense", in, scenario, says(`{hello: "world"}`)},
		{"auth.issuer-metadata", "a web page", in, scenario, says(`"<html>"`)},
		{"auth.issuer-metadata", "a slash is added to the issuer", in, scenario, says(`.issuer += "/"`)},
		{"auth.issuer-metadata", "no token endpoint", in, scenario, says(`del(.token_endpoint)`)},
		{"auth.issuer-metadata", "a relative endpoint", in, scenario, says(`.authorization_endpoint = "/authorize"`)},
		{"auth.issuer-metadata", "no response types", in, scenario, says(`del(.response_types_supported)`)},
		{"auth.issuer-found", "not served", in, scenario, locked(fake.On("issuer", fake.Drop, fake.Status(404)))},
		{"auth.https", "an issuer without TLS", in, scenario, locked(on("metadata", `.authorization_servers = ["http://login.invalid"]`))},
		{"auth.https", "an endpoint without TLS", in, scenario, says(`.token_endpoint = "http://localhost.invalid/token"`)},
		{"auth.pkce", "only plain", in, scenario, says(`.code_challenge_methods_supported = ["plain"]`)},
		{"auth.registration", "none", in, scenario, says(`del(.registration_endpoint)`)},
		{"auth.issuer-named", "not promised", streamable(jul26).withToken(), scenario, says(`del(.authorization_response_iss_parameter_supported)`)},
	}
}

func ownerMutants() (all []mutant) {
	in := streamable(nov25).withUsers()
	all = append(all, mutant{"auth.session-owner", "not checked", in, "auth/session-owner", issuing(0, fake.Omit(fake.SessionOwner))})
	for _, verb := range []string{http.MethodGet, http.MethodDelete} {
		all = append(all, mutant{"auth.session-owner", "not checked on " + verb, in, "auth/session-owner", issuing(0, actsAsOwner(verb))})
	}
	for _, method := range []string{"tasks/get", "tasks/list", "tasks/cancel", "tasks/result"} {
		all = append(all, mutant{"tasks.isolation", "not checked on " + method, in, "tasks/isolation", issuing(0, fake.Before(func(r *fake.Request) {
			if r.Method() == method {
				r.User = firstUser
			}
		}))})
	}
	return all
}

// actsAsOwner serves one verb with the token that was first seen in its session.
func actsAsOwner(verb string) fake.Behaviour {
	var tokens sync.Map
	return rehead(func(req *http.Request) {
		session, given := req.Header.Get(sessionHeader), req.Header.Get("Authorization")
		if session == "" || given == "" {
			return
		}
		first, _ := tokens.LoadOrStore(session, given)
		if text, isText := first.(string); isText && req.Method == verb {
			req.Header.Set("Authorization", text)
		}
	})
}

// onlyRootMetadata serves changed metadata at the address for the whole host, and none for the server's path.
func onlyRootMetadata(change string) fake.Behaviour {
	hasPath := func(r *fake.Reply) bool {
		return r.Method == "metadata" && strings.HasSuffix(r.Request.HTTP.URL.Path, "/mcp")
	}
	return fake.All(on("metadata", change), fake.When(hasPath, fake.Drop, fake.Status(404)))
}
