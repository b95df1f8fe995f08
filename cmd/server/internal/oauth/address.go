package oauth

import (
	"errors"
	"net/netip"
	"net/url"
	"strings"
)

// ParseURL reads the address of an issuer, a resource or a web page's origin.
func ParseURL(address string) (*url.URL, error) {
	u, err := url.Parse(address)
	switch {
	case err != nil, u.Scheme != "http" && u.Scheme != "https", u.Hostname() == "":
		return nil, errors.New("it is not an http or https URL")
	case u.User != nil, strings.ContainsAny(address, "?#"):
		return nil, errors.New("it must have no user, query or fragment")
	case strings.ContainsFunc(address, func(r rune) bool { return r <= ' ' || r > '~' || strings.ContainsRune(`"\*`, r) }):
		return nil, errors.New("it must be ASCII, without spaces, quotes, backslashes or wildcards")
	}
	return u, nil
}

// Canonical spells a URL as clients do: its host in lower case, and without a default port.
func Canonical(u *url.URL) string {
	defaultPort := ":80"
	if u.Scheme == "https" {
		defaultPort = ":443"
	}
	return u.Scheme + "://" + strings.TrimSuffix(strings.ToLower(u.Host), defaultPort) + u.EscapedPath()
}

// Secure reports whether what is sent to u is safe from the network.
func Secure(u *url.URL) bool {
	return u.Scheme == "https" || IsLoopback(u.Hostname())
}

// IsLoopback reports whether a host is this machine, without asking DNS.
func IsLoopback(host string) bool {
	ip, err := netip.ParseAddr(host)
	return strings.EqualFold(host, "localhost") || (err == nil && ip.IsLoopback())
}
