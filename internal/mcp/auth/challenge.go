package auth

import (
	"net/http"
	"regexp"
	"strings"
)

// Challenge holds the parameters of a response's Bearer challenge, by their names in lower case.
type Challenge map[string]string

// challengePart matches a scheme, or a parameter with its value.
var challengePart = regexp.MustCompile(`([^\s,="]+)(?:\s*=\s*(?:"((?:[^"\\]|\\.)*)"|([^\s,]*)))?`)

var escaped = regexp.MustCompile(`\\(.)`)

// ReadChallenge reads the WWW-Authenticate headers, which may have other schemes beside Bearer.
func ReadChallenge(header http.Header) Challenge {
	challenge := Challenge{}
	isBearer := false
	for _, part := range challengePart.FindAllStringSubmatch(strings.Join(header.Values("Www-Authenticate"), ", "), -1) {
		name := strings.ToLower(part[1])
		if _, seen := challenge[name]; part[0] == part[1] {
			isBearer = name == "bearer"
		} else if isBearer && !seen {
			challenge[name] = escaped.ReplaceAllString(part[2], "$1") + part[3]
		}
	}
	return challenge
}

// Scopes returns those that the challenge asks for.
func (c Challenge) Scopes() []string { return strings.Fields(c["scope"]) }

// WantsMoreScope reports whether the token was good, but too narrow.
func (c Challenge) WantsMoreScope() bool { return c["error"] == "insufficient_scope" }
