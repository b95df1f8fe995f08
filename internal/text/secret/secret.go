// Package secret keeps credentials out of everything that the runner writes.
//
// A secret is told by its name (name.go), by its shape (shape.go), or by its label in a text (label.go).
// A [Set] holds the values that were found so, and hides them wherever and however they are repeated.
package secret

import (
	"cmp"
	"encoding/base64"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/mcpconform/mcpconform/internal/text/jsonval"
)

// Hidden stands in the place of a secret.
const Hidden = "[redacted]"

// A short value is hidden only if its name suggests a secret: hiding every "1"
// would make a report unreadable and protect nothing.
const (
	minSecret   = 8
	MinNamed    = 4 // for one with such a name
	minPassword = 6 // for an inherited value that is neither a word nor a number
)

// wordLike matches a value that may stand in a text for another reason, such as the password "postgres".
var wordLike = regexp.MustCompile(`^[A-Za-z][a-z_.-]*$`)

// plainWord matches a value that looks like a setting. Passwords that are generated in small letters are longer.
var plainWord = regexp.MustCompile(`^[a-z]{8,12}$`)

// Set is what no output may hold. It is safe for concurrent use.
type Set struct {
	mu     sync.RWMutex
	values []string
	pieces fragments
	framed []framed

	words       []string // the plain words that were given under names which suggest no secret
	lookalikes  []string // the values whose names only sound like those of secrets
	credentials []string // the values that are surely secrets, and too long to occur by chance
}

// framed is a secret with the words that introduce it. There it is hidden, however short or common it is.
type framed struct{ lead, value string }

// Sources are where secrets come from.
type Sources struct {
	Env       []string // NAME=value, given for the server
	Inherited []string // NAME=value, from the runner's own environment
	Header    []string // Name: value
	URL       string
	Command   []string
}

// Find takes the values given for the server, and the secrets in its command and in what it inherits.
func Find(from Sources) *Set {
	s := &Set{pieces: fragments{}}
	for _, entry := range from.Env {
		name, value, _ := strings.Cut(entry, "=")
		if gradeOf(name) == plain && plainWord.MatchString(value) {
			s.words = append(s.words, value)
			s.values = append(s.values, inBase64(value)...)
			continue
		}
		s.add(name, value)
		s.frameVariable(name, value)
		s.addFinds(value, scan(value, prose), s.addSure)
	}
	for _, entry := range from.Inherited {
		name, value, _ := strings.Cut(entry, "=")
		s.inherit(name, value)
	}
	s.addCommand(from.Command)
	for _, entry := range from.Header {
		s.addHeader(entry)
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
	s.addSure(value)
}

// AddHeader hides the secrets of one more header, given as "Name: value".
func (s *Set) AddHeader(entry string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.addHeader(entry)
}

func (s *Set) addHeader(entry string) {
	name, value, _ := strings.Cut(entry, ":")
	s.add(name, strings.TrimSpace(value))
	// The credential may be echoed without its scheme, or its cookie's name.
	parts := strings.FieldsFunc(value, func(r rune) bool { return strings.ContainsRune(" \t;=", r) })
	for _, part := range append(parts, strings.Fields(value)...) {
		if suggests(name, mentions) && !strings.EqualFold(part, "Bearer") && !strings.EqualFold(part, "Basic") {
			s.add(name, part)
		}
	}
}

func (s *Set) addSure(value string) { s.add("secret", value) }

// inherit takes the secrets of a variable that nobody chose for the server, so it hides less on suspicion.
func (s *Set) inherit(name, value string) {
	switch gradeOf(name) {
	case plain:
	case lookalike:
		if len(value) >= minSecret && name != "PWD" {
			s.lookalikes = append(s.lookalikes, value)
		}
	default:
		s.addInherited(value)
		s.frameVariable(name, value)
	}
	s.addFinds(value, scan(value, prose), func(part string) {
		// In postgres://postgres:postgres@db, the password is also a word that reports need.
		if !wordLike.MatchString(part) || strings.Count(value, part) == 1 {
			s.addInherited(part)
		}
	})
}

func (s *Set) addInherited(value string) {
	mixed := !wordLike.MatchString(value) && strings.ContainsFunc(value, unicode.IsLetter)
	if len(value) >= minSecret || len(value) >= minPassword && mixed {
		s.values = append(append(s.values, inBase64(value)...), value)
	}
}

func (s *Set) frameVariable(name, value string) {
	if gradeOf(name) == sure && !standsIn(value) && !noSecret.MatchString(value) {
		s.framed = append(s.framed, framed{name + "=", value})
	}
}

// addFinds hides the secrets that were found in text where they stand, and passes each to add.
func (s *Set) addFinds(text string, found []find, add func(value string)) {
	for _, f := range found {
		value := text[f.from:f.to]
		add(value)
		if decoded, err := url.PathUnescape(value); err == nil && decoded != value {
			add(decoded)
		}
		if f.lead < f.from {
			s.framed = append(s.framed, framed{text[f.lead:f.from], value})
		}
	}
}

func (s *Set) add(name, value string) {
	named := suggests(name, mentions)
	if gradeOf(name) == lookalike && len(value) >= MinNamed {
		s.lookalikes = append(s.lookalikes, value)
	}
	if len(value) < MinNamed || len(value) < minSecret && !named {
		return
	}
	forms := append(inBase64(value), value)
	s.values = append(s.values, forms...)
	if gradeOf(name) == sure && opaque(value) && len(value) >= minSecret && !wordLike.MatchString(value) {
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
func (s *Set) Redact(text string) string { return hide(text, s.find(text, s.words)) }

// RedactCommand is Redact for a command that the user is to run again. It leaves a plain word that
// was given under a name which suggests no secret, since the command would do something else without it.
func (s *Set) RedactCommand(text string) string { return hide(text, s.find(text)) }

// Blur is Redact for comparing with a stored text. It also hides the values of names such
// as MAX_TOKENS, because a golden may have been written when those were taken for secrets.
func (s *Set) Blur(text string) string {
	s.mu.RLock()
	lookalikes := s.lookalikes
	s.mu.RUnlock()
	return hide(text, s.find(text, s.words, lookalikes))
}

// find returns where the secrets are, and any further values.
// All are found before any is replaced, since hiding one could break up another.
func (s *Set) find(text string, further ...[]string) []span {
	s.mu.RLock()
	defer s.mu.RUnlock()
	found := s.pieces.find(text)
	escaped := strings.ContainsAny(text, `\%+…`)
	for _, values := range append(further, s.values) {
		for _, value := range values {
			if escaped || strings.Contains(text, value) {
				found = append(found, occurrences(text, value)...)
			}
		}
	}
	for _, f := range s.framed {
		found = append(found, f.occurrences(text)...)
	}
	return found
}

func (f framed) occurrences(text string) []span {
	var found []span
	for at := 0; ; {
		i := strings.Index(text[at:], f.lead+f.value)
		if i < 0 {
			return found
		}
		at += i + len(f.lead) + len(f.value)
		if at == len(text) || !unicode.IsLetter(rune(text[at])) && !unicode.IsDigit(rune(text[at])) {
			found = append(found, span{at - len(f.value), at})
		}
	}
}

func hide(text string, found []span) string {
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
