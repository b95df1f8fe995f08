// Package secret keeps credentials out of everything that the runner writes.
package secret

import (
	"cmp"
	"encoding/base64"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/mcpconform/mcpconform/internal/text/jsonval"
)

// Hidden stands in the place of a secret.
const Hidden = "[redacted]"

// A short value is hidden only if its name suggests a secret: hiding every "1"
// would make a report unreadable and protect nothing.
const (
	minSecret      = 8
	minNamedSecret = 4
)

var secretName = regexp.MustCompile(`(?i)token|secret|passw|credential|(^|[_-]|api)key($|[_-])|^(proxy-)?authorization$|cookie`)

// wordLike matches a value that may stand in a text for another reason, such as the password "postgres".
var wordLike = regexp.MustCompile(`^[A-Za-z][a-z_.-]*$`)

// Set is what no output may hold. It is safe for concurrent use.
type Set struct {
	mu     sync.RWMutex
	values []string
	pieces fragments

	credentials []string // the values that are surely secrets, and too long to occur by chance
}

// Sources are where secrets come from.
type Sources struct {
	Env       []string // NAME=value, given for the server
	Inherited []string // NAME=value, from the runner's own environment
	Header    []string // Name: value
	URL       string
}

// Find takes the values given for the server, and those of the inherited
// variables whose names suggest a secret.
func Find(from Sources) *Set {
	s := &Set{pieces: fragments{}}
	for _, entry := range from.Env {
		name, value, _ := strings.Cut(entry, "=")
		s.add(name, value)
	}
	for _, entry := range from.Inherited {
		if name, value, _ := strings.Cut(entry, "="); secretName.MatchString(name) {
			s.add("", value)
		}
	}
	for _, entry := range from.Header {
		name, value, _ := strings.Cut(entry, ":")
		s.add(name, strings.TrimSpace(value))
		// The credential may be echoed without its scheme, or its cookie's name.
		parts := strings.FieldsFunc(value, func(r rune) bool { return strings.ContainsRune(" \t;=", r) })
		for _, part := range append(parts, strings.Fields(value)...) {
			if secretName.MatchString(name) && !strings.EqualFold(part, "Bearer") && !strings.EqualFold(part, "Basic") {
				s.add(name, part)
			}
		}
	}
	if u, err := url.Parse(from.URL); err == nil {
		if password, _ := u.User.Password(); u.User != nil {
			s.add("password", cmp.Or(password, u.User.Username())) // a token may stand in for the name
			s.add("password", base64.StdEncoding.EncodeToString([]byte(u.User.Username()+":"+password)))
		}
		for name, values := range u.Query() {
			for _, value := range values {
				s.add(name, value)
			}
		}
	}
	slices.Sort(s.values)
	s.values = slices.Compact(s.values)
	return s
}

// Add hides one more secret from now on, such as a token that was issued during the run.
func (s *Set) Add(value string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.add("secret", value)
}

func (s *Set) add(name, value string) {
	named := secretName.MatchString(name)
	if len(value) < minNamedSecret || len(value) < minSecret && !named {
		return
	}
	forms := append(inBase64(value), value)
	s.values = append(s.values, forms...)
	if Named(name) && opaque(value) && len(value) >= minSecret && !wordLike.MatchString(value) {
		s.credentials = append(s.credentials, value)
	}
	if named && opaque(value) {
		for _, form := range forms {
			s.pieces.add(form)
		}
	}
}

// Redact hides each secret however it is escaped, in base64, and also where a
// message was cut in the middle of one.
func (s *Set) Redact(text string) string {
	s.mu.RLock()
	defer s.mu.RUnlock()
	// All are found before any is replaced, since hiding one could break up another.
	found := s.pieces.find(text)
	escaped := strings.ContainsAny(text, `\%+…`)
	for _, value := range s.values {
		if escaped || strings.Contains(text, value) {
			found = append(found, occurrences(text, value)...)
		}
	}
	if len(found) == 0 {
		return text
	}
	slices.SortFunc(found, func(a, b span) int { return cmp.Compare(a.from, b.from) })
	var out strings.Builder
	done := 0
	for _, at := range found {
		if at.from >= done {
			out.WriteString(text[done:at.from] + Hidden)
		}
		done = max(done, at.to)
	}
	return out.String() + text[done:]
}

// HoldsCredential reports whether text holds a whole value that was given as a credential.
// Redact hides much more, on mere suspicion.
func (s *Set) HoldsCredential(text string) bool {
	s.mu.RLock()
	defer s.mu.RUnlock()
	return slices.ContainsFunc(s.credentials, func(value string) bool { return strings.Contains(text, value) })
}

// span is where a secret stands in a text.
type span struct{ from, to int }

func occurrences(text, value string) []span {
	var found []span
	for i := 0; i < len(text); i++ {
		if c := text[i]; c != value[0] && c != '\\' && c != '%' && c != '+' {
			continue
		}
		n := len(value)
		if !strings.HasPrefix(text[i:], value) {
			n = spelled(text[i:], value)
		}
		if n > 0 {
			found = append(found, span{i, i + n})
			i += n - 1
		}
	}
	return found
}

// Clean makes text fit for a report: without secrets, valid UTF-8, and at most about limit bytes.
func (s *Set) Clean(text string, limit int) string {
	return strings.ToValidUTF8(s.Redact(jsonval.Clip(text, limit)), "\ufffd")
}
