package mock

import (
	"net/url"
	"testing"
)

func TestPatternMatches(t *testing.T) {
	for _, c := range []struct {
		pattern, uri string
		want         bool
	}{
		{"/users/*", "/users/1?full=1", true},
		{"/users/*", "/users/a%2Fb", true},
		{"/users/*", "/users/", false},
		{"/users/*", "/users/1/tickets", false},
		{"/users", "/users/", false},
		{"/café", "/caf%C3%A9", true},
		{"/a?q=two words", "/a?page=2&q=two+words", true},
		{"/a?tag=x&tag=y", "/a?tag=y", false},
	} {
		pattern, err := ParsePattern(c.pattern)
		u, uriErr := url.ParseRequestURI(c.uri)
		if err != nil || uriErr != nil || pattern.matches(u) != c.want {
			t.Errorf("%s on %s: want %v (%v, %v)", c.pattern, c.uri, c.want, err, uriErr)
		}
	}
}

// A pattern matches the request that is spelled as it is.
func FuzzParsePattern(f *testing.F) {
	for _, text := range []string{"/", "/a/*/b?c=d&c=e", "/a*", "/%zz", "/a?%", "a"} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		pattern, err := ParsePattern(text)
		u, uriErr := url.ParseRequestURI(text)
		if err == nil && uriErr == nil && u.RequestURI() == text && !pattern.matches(u) {
			t.Errorf("%q does not match itself", text)
		}
	})
}
