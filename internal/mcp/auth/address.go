package auth

import (
	"fmt"
	"net"
	"net/url"
	"strings"

	"github.com/mcpconform/mcpconform/internal/text/jsonval"
)

// origin returns the scheme, host and port of a URL, spelt in one way.
func origin(u *url.URL) string {
	host := strings.ToLower(u.Host)
	return u.Scheme + "://" + strings.TrimSuffix(host, map[string]string{"http": ":80", "https": ":443"}[u.Scheme])
}

func hasOrigin(address string, of *url.URL) bool {
	u, err := url.Parse(address)
	return err == nil && origin(u) == origin(of)
}

// IsLoopback reports whether a URL leads to this machine.
func IsLoopback(u *url.URL) bool {
	return strings.EqualFold(u.Hostname(), "localhost") || net.ParseIP(u.Hostname()).IsLoopback()
}

// checkProtected refuses an address to which credentials would travel in the clear.
func (s *Site) checkProtected(what, address string) error {
	u, err := url.Parse(address)
	switch {
	case err != nil || u.Host == "" || u.Scheme != "https" && (u.Scheme != "http" || !IsLoopback(u)):
		return fmt.Errorf("%s is %s; credentials go only over HTTPS, or to this machine", what, jsonval.Show(address))
	case u.User != nil: // in https://trusted.example@other.example, a user would confirm the wrong site
		return fmt.Errorf("%s has a name before an @, which hides that it leads to %s", what, jsonval.Show(u.Host))
	case u.Scheme == "http" && s.Proxy != nil && !IsLoopback(s.Proxy):
		return fmt.Errorf("%s is %s, and --proxy is on another machine; credentials go there only over HTTPS", what, jsonval.Show(address))
	}
	return nil
}

// Canonical returns the name of a server as an OAuth resource.
func Canonical(server *url.URL) string {
	path := server.EscapedPath()
	if path == "/" {
		path = ""
	}
	return origin(server) + path
}

// Covers reports whether a resource identifier stands for the server: it is the server's URL, or a whole beginning of that.
func Covers(resource string, server *url.URL) bool {
	u, err := url.Parse(resource)
	if err != nil || origin(u) != origin(server) || u.Fragment != "" {
		return false
	}
	return strings.HasPrefix(strings.TrimSuffix(server.Path, "/")+"/", strings.TrimSuffix(u.Path, "/")+"/")
}

// sameIssuer forgives a last slash. It is only for what a user has typed; what servers say must be identical.
func sameIssuer(a, b string) bool { return strings.TrimSuffix(a, "/") == strings.TrimSuffix(b, "/") }
