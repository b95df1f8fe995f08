// Package secret keeps credentials out of everything that the runner writes.
package secret

import (
	"cmp"
	"encoding/base64"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/mcpconform/mcpconform/internal/jsonval"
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

// Set is what no output may hold.
type Set struct {
	values []string // longest first
	pieces fragments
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
		for _, part := range strings.FieldsFunc(value, func(r rune) bool { return strings.ContainsRune(" \t;=", r) }) {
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
	slices.SortFunc(s.values, func(a, b string) int { return cmp.Or(cmp.Compare(len(b), len(a)), strings.Compare(a, b)) })
	s.values = slices.Compact(s.values)
	return s
}

func (s *Set) add(name, value string) {
	named := secretName.MatchString(name)
	if len(value) < minNamedSecret || len(value) < minSecret && !named {
		return
	}
	forms := append(inBase64(value), value)
	s.values = append(s.values, forms...)
	if named && opaque(value) {
		for _, form := range append(forms, url.QueryEscape(value)) {
			s.pieces.add(form)
		}
	}
}

// Redact hides each secret however it is escaped, in base64, and also where a
// message was cut in the middle of one.
func (s *Set) Redact(text string) string {
	for _, value := range s.values {
		text = strings.ReplaceAll(text, value, Hidden)
		if !strings.ContainsAny(text, `\%+…`) {
			continue
		}
		var out strings.Builder
		for text != "" {
			n := 0
			if c := text[0]; c == value[0] || c == '\\' || c == '%' || c == '+' {
				n = spelled(text, value)
			}
			if n > 0 {
				out.WriteString(Hidden)
			} else {
				n = 1
				out.WriteByte(text[0])
			}
			text = text[n:]
		}
		text = out.String()
	}
	return s.pieces.redact(text)
}

// Clean makes text fit for a report: without secrets, valid UTF-8, and at most about limit bytes.
func (s *Set) Clean(text string, limit int) string {
	return strings.ToValidUTF8(s.Redact(jsonval.Clip(text, limit)), "\ufffd")
}
