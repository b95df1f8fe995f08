package serve

import (
	"crypto/sha256"
	"crypto/subtle"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"
)

// Access says who may use the HTTP endpoints.
type Access struct {
	// Token is the bearer token that every request needs. Empty admits all.
	Token string
	// Hosts are the names, besides localhost and IP addresses, that Host may carry.
	Hosts []string
}

func (a Access) guard(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
		const challenge = `Bearer realm="mcpconform"`
		switch {
		case slices.ContainsFunc(r.Header.Values("Origin"), foreignOrigin):
			http.Error(w, "only pages on this machine may call this server (Origin header)", http.StatusForbidden)
		case !a.allowsHost(r.Host):
			http.Error(w, "this server does not go by that name (Host header)", http.StatusForbidden)
		case a.Token == "":
			next.ServeHTTP(w, r)
		case !strings.EqualFold(scheme, "Bearer"):
			w.Header().Set("WWW-Authenticate", challenge)
			http.Error(w, "send the server's token as Authorization: Bearer TOKEN", http.StatusUnauthorized)
		case !sameSecret(strings.TrimSpace(token), a.Token):
			w.Header().Set("WWW-Authenticate", challenge+`, error="invalid_token"`)
			http.Error(w, "the bearer token is wrong", http.StatusUnauthorized)
		default:
			next.ServeHTTP(w, r)
		}
	})
}

// allowsHost stops DNS rebinding, which needs a name that a stranger controls.
// An IP address is no such name.
func (a Access) allowsHost(hostport string) bool {
	host := (&url.URL{Host: hostport}).Hostname()
	if _, err := netip.ParseAddr(host); err == nil || isLoopback(host) {
		return true
	}
	return slices.ContainsFunc(a.Hosts, func(name string) bool { return strings.EqualFold(name, host) })
}

func foreignOrigin(origin string) bool {
	u, err := url.Parse(origin)
	return err != nil || (u.Scheme != "http" && u.Scheme != "https") || !isLoopback(u.Hostname())
}

func isLoopback(host string) bool {
	ip, err := netip.ParseAddr(host)
	return strings.EqualFold(host, "localhost") || (err == nil && ip.IsLoopback())
}

// sameSecret compares digests, so that timing does not give away even the length.
func sameSecret(a, b string) bool {
	x := sha256.Sum256([]byte(a))
	y := sha256.Sum256([]byte(b))
	return subtle.ConstantTimeCompare(x[:], y[:]) == 1
}
