package serve

import (
	"context"
	"crypto/sha256"
	"crypto/subtle"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/rs/cors"

	"github.com/mcpconform/mcpconform/cmd/server/internal/oauth"
)

// preflightSeconds is how long a browser may keep the answer to a preflight.
const preflightSeconds = 600

// Access says who may use the HTTP endpoints. With neither Token nor OAuth, it admits all.
type Access struct {
	// Token is a shared secret that is good as a bearer token.
	Token string
	// OAuth admits the holders of an issuer's tokens.
	OAuth *OAuth
	// Hosts are the names, besides localhost and IP addresses, that Host may carry.
	Hosts []string
	// Origins are the sites, in canonical form, whose pages may call the server and read its answers.
	Origins []string
}

type subjectKey struct{}

// Subject returns the user to whom the OAuth token of a request was issued. A handler's context has it.
// It is empty over stdio, without authorization, and for the shared token.
func Subject(ctx context.Context) string {
	subject, _ := ctx.Value(subjectKey{}).(string)
	return subject
}

// guard wraps the endpoints from the inside out. Metadata and preflights need no credentials, but nothing escapes checkNames.
func (a Access) guard(endpoints http.Handler) http.Handler {
	handler := a.checkCredentials(endpoints)
	if a.OAuth != nil {
		handler = a.OAuth.serveMetadata(handler)
	}
	if len(a.Origins) > 0 {
		handler = cors.New(cors.Options{
			AllowedOrigins: a.Origins,
			AllowedMethods: []string{http.MethodGet, http.MethodPost, http.MethodDelete},
			// Tools choose the names of their Mcp-Param headers. The library answers with the names that were
			// asked for, which matters because a literal * does not cover Authorization.
			AllowedHeaders: []string{"*"},
			ExposedHeaders: []string{mcp.HeaderSessionID, "WWW-Authenticate", "Retry-After"},
			MaxAge:         preflightSeconds,
		}).Handler(handler)
	}
	return a.checkNames(handler)
}

func (a Access) checkNames(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch {
		case slices.ContainsFunc(r.Header.Values("Origin"), a.foreignOrigin):
			http.Error(w, "only pages on this machine, or on a site named by --allow-origin, may call this server (Origin header)", http.StatusForbidden)
		case !a.allowsHost(r.Host):
			http.Error(w, "this server does not go by that name (Host header)", http.StatusForbidden)
		default:
			next.ServeHTTP(w, r)
		}
	})
}

func (a Access) checkCredentials(next http.Handler) http.Handler {
	if a.Token == "" && a.OAuth == nil {
		return next
	}
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		token, isBearer := bearerToken(r)
		const challenge = `Bearer realm="mcpconform"`
		switch {
		case isBearer && a.Token != "" && sameSecret(token, a.Token):
			next.ServeHTTP(w, r)
		case a.OAuth != nil:
			a.OAuth.admit(w, r, next)
		case !isBearer:
			w.Header().Set("WWW-Authenticate", challenge)
			http.Error(w, "send the server's token as Authorization: Bearer TOKEN", http.StatusUnauthorized)
		default:
			w.Header().Set("WWW-Authenticate", challenge+`, error="invalid_token"`)
			http.Error(w, "the bearer token is wrong", http.StatusUnauthorized)
		}
	})
}

func bearerToken(r *http.Request) (token string, isBearer bool) {
	scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	return strings.TrimSpace(token), strings.EqualFold(scheme, "Bearer")
}

// allowsHost stops DNS rebinding, which needs a name that a stranger controls.
// An IP address is no such name.
func (a Access) allowsHost(hostport string) bool {
	host := (&url.URL{Host: hostport}).Hostname()
	_, err := netip.ParseAddr(host)
	if err == nil || oauth.IsLoopback(host) {
		return true
	}
	return slices.ContainsFunc(a.Hosts, func(name string) bool { return strings.EqualFold(name, host) })
}

func (a Access) foreignOrigin(origin string) bool {
	u, err := url.Parse(origin)
	local := err == nil && (u.Scheme == "http" || u.Scheme == "https") && oauth.IsLoopback(u.Hostname())
	return !local && !slices.Contains(a.Origins, origin)
}

// sameSecret compares digests, so that timing does not give away even the length.
func sameSecret(a, b string) bool {
	x := sha256.Sum256([]byte(a))
	y := sha256.Sum256([]byte(b))
	return subtle.ConstantTimeCompare(x[:], y[:]) == 1
}
