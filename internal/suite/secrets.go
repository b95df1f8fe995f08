package suite

import (
	"cmp"
	"encoding/base64"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/mcpconform/mcpconform/internal/jsonval"
)

const hidden = "[redacted]"

// A short value is hidden only if its name suggests a secret: hiding every "1"
// would make a report unreadable and protect nothing.
const (
	minSecret      = 8
	minNamedSecret = 4
)

var secretName = regexp.MustCompile(`(?i)token|secret|passw|credential|(^|[_-]|api)key($|[_-])|^(proxy-)?authorization$|cookie`)

// secrets are the values that no output may hold, longest first.
type secrets struct{ values []string }

// findSecrets takes the values given for the server, and those of the inherited
// variables whose names suggest a secret.
func findSecrets(cfg Config, environ []string) *secrets {
	s := &secrets{}
	for _, entry := range cfg.Env {
		name, value, _ := strings.Cut(entry, "=")
		s.add(name, value)
	}
	for _, entry := range environ {
		if name, value, _ := strings.Cut(entry, "="); secretName.MatchString(name) {
			s.add("", value)
		}
	}
	for _, entry := range cfg.Header {
		name, value, _ := strings.Cut(entry, ":")
		s.add(name, strings.TrimSpace(value))
		// The credential may be echoed without its scheme, or its cookie's name.
		for _, part := range strings.FieldsFunc(value, func(r rune) bool { return strings.ContainsRune(" \t;=", r) }) {
			if secretName.MatchString(name) && !strings.EqualFold(part, "Bearer") && !strings.EqualFold(part, "Basic") {
				s.add(name, part)
			}
		}
	}
	if u, err := url.Parse(cfg.URL); err == nil {
		if password, ok := u.User.Password(); ok {
			s.add("password", password)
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

// add notes a value in each spelling that it may come back in.
func (s *secrets) add(name, value string) {
	if len(value) < minNamedSecret || len(value) < minSecret && !secretName.MatchString(name) {
		return
	}
	inJSON := func(text string) string { return strings.TrimSuffix(string(jsonval.Encode(text))[1:], `"`) }
	s.values = append(s.values, value, inJSON(value), inJSON(inJSON(value)), strings.ReplaceAll(value, "/", `\/`), url.QueryEscape(value))
}

func (s *secrets) redact(text string) string {
	for _, value := range s.values {
		text = strings.ReplaceAll(text, value, hidden)
	}
	// A message may have been cut in the middle of a secret.
	parts := strings.Split(text, "…")
	for i, part := range parts[:len(parts)-1] {
		for _, value := range s.values {
			for n := min(len(value), len(part)); n >= minNamedSecret && parts[i] == part; n-- {
				if head, cut := strings.CutSuffix(part, value[:n]); cut {
					parts[i] = head + hidden
				}
			}
		}
	}
	return strings.Join(parts, "…")
}

// clean makes text fit for a report: without secrets, valid UTF-8, and at most about limit bytes.
func (s *secrets) clean(text string, limit int) string {
	return strings.ToValidUTF8(s.redact(jsonval.Clip(text, limit)), "\ufffd")
}
