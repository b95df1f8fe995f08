package fake

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"
)

const (
	metadataPath = "/.well-known/oauth-protected-resource"
	// Scope is the one that every request needs.
	Scope = "notes"
)

// Check is one of those that a server makes of a token from its issuer.
type Check string

// The checks that Omit can leave out.
const (
	Signature    Check = "signature"
	Algorithm    Check = "algorithm"
	Expiry       Check = "expiry"
	Audience     Check = "audience"
	Scopes       Check = "scopes"
	SessionOwner Check = "session"
	TaskOwner    Check = "task"
)

// OAuth makes the server want the tokens of an issuer, which it also serves at /issuer.
func OAuth(issuer *Issuer) Behaviour { return func(s *Server) { s.Issuer = issuer } }

// Omit leaves checks out.
func Omit(checks ...Check) Behaviour {
	return func(s *Server) { s.omitted = append(s.omitted, checks...) }
}

func (s *Server) makes(check Check) bool { return !slices.Contains(s.omitted, check) }

func (s *Server) isGuarded() bool { return s.Token != "" || s.Issuer != nil }

func originOf(req *http.Request) string {
	if req.TLS != nil {
		return "https://" + req.Host
	}
	return "http://" + req.Host
}

// serveDiscovery answers a request for metadata or to the issuer, and reports whether it was one.
func (r *Request) serveDiscovery(body []byte) bool {
	origin, path := originOf(r.HTTP), r.HTTP.URL.Path
	switch {
	case strings.HasPrefix(path, metadataPath):
		metadata := Object{"resource": origin, "authorization_servers": []any{origin + issuerPath}, "scopes_supported": []any{Scope}}
		r.reply(&Reply{Method: "metadata", Status: http.StatusOK, Frames: []Frame{{Value: metadata}}})
	case path == "/.well-known/oauth-authorization-server"+issuerPath:
		r.reply(&Reply{Method: "issuer", Status: http.StatusOK, Frames: []Frame{{Value: describeIssuer(origin + issuerPath)}}})
	case strings.Contains(path, "/.well-known/"):
		r.bare(http.StatusNotFound)
	case strings.HasPrefix(path, issuerPath+"/") && r.conv.server.Issuer != nil:
		r.reply(r.conv.server.Issuer.answer(r.HTTP, body))
	default:
		return false
	}
	return true
}

// admit learns who makes a request, or refuses it.
func (r *Request) admit() bool {
	s := r.conv.server
	token, hasToken := strings.CutPrefix(r.HTTP.Header.Get("Authorization"), "Bearer ")
	claims, isSigned, isUnsigned := readJWT(token)
	switch {
	case hasToken && s.Token != "" && token == s.Token:
		return true
	case !hasToken:
		r.challenge(http.StatusUnauthorized, "")
	case s.Issuer == nil || claims == nil || !isSigned && s.makes(Signature) && (!isUnsigned || s.makes(Algorithm)):
		r.challenge(http.StatusUnauthorized, `, error="invalid_token", error_description="the token is not ours"`)
	case time.Now().Unix() > claims.Expires && s.makes(Expiry):
		r.challenge(http.StatusUnauthorized, `, error="invalid_token", error_description="the token has expired"`)
	case claims.Audience != originOf(r.HTTP) && s.makes(Audience):
		r.challenge(http.StatusUnauthorized, `, error="invalid_token", error_description="the token is for another server"`)
	case !slices.Contains(strings.Fields(claims.Scope), Scope) && s.makes(Scopes):
		r.challenge(http.StatusForbidden, `, error="insufficient_scope"`)
	default:
		r.User = claims.Subject
		return true
	}
	return false
}

func (r *Request) challenge(status int, reason string) {
	value := fmt.Sprintf(`Bearer resource_metadata="%s%s", scope=%q%s`, originOf(r.HTTP), metadataPath, Scope, reason)
	r.reply(&Reply{Method: r.HTTP.Method, Status: status, Header: http.Header{"Www-Authenticate": {value}}})
}
