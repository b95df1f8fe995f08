package secret

import (
	"fmt"
	"regexp"
	"strings"
	"unicode/utf16"
)

// maxBackslashes is how many may lead one escape: JSON in JSON in JSON has seven.
const maxBackslashes = 8

// cutShort matches what may be left of an escape before the mark of a cut.
var cutShort = regexp.MustCompile(`^([\\%][\\%uU[:xdigit:]]{0,24})?…`)

// spelled returns the length of the secret at the start of text, or 0. Every
// encoder has its own idea of what to escape, so each character may be plain,
// or escaped as in JSON or in a URL.
func spelled(text, secret string) int {
	at := 0
	for i, r := range secret {
		n := spelledRune(text[at:], r)
		if n == 0 && i > 0 && secret[i-1] == '\\' {
			// The first backslash of a run has taken them all, even one that begins the next escape.
			if r == '\\' {
				continue
			}
			n = max(0, spelledRune(text[at-1:], r)-1)
		}
		if n == 0 {
			if i >= MinNamed && cutShort.MatchString(text[at:]) {
				return at + strings.Index(text[at:], "…")
			}
			return 0
		}
		at += n
	}
	return at
}

func spelledRune(text string, r rune) int {
	switch slashes := backslashes(text); {
	case slashes > 0:
		if n := unicodeEscape(text, r); n > 0 {
			return n
		}
		if r == '\\' {
			return slashes
		}
		if i := strings.IndexRune("\n\r\t\b\f", r); i >= 0 {
			r = rune("nrtbf"[i])
		}
		if strings.ContainsRune(`"'/nrtbf`, r) && strings.HasPrefix(text[slashes:], string(r)) {
			return slashes + 1
		}
	case strings.HasPrefix(text, "%"):
		escape := "%" + strings.ReplaceAll(fmt.Sprintf("% x", string(r)), " ", "%")
		if hasPrefixFold(text, escape) {
			return len(escape)
		}
	case r == ' ' && strings.HasPrefix(text, "+"):
		return 1
	}
	if strings.HasPrefix(text, string(r)) {
		return len(string(r))
	}
	return 0
}

func unicodeEscape(text string, r rune) int {
	at := 0
	for _, unit := range utf16.AppendRune(nil, r) {
		slashes, escape := backslashes(text[at:]), fmt.Sprintf("u%04x", unit)
		if slashes == 0 || !hasPrefixFold(text[at+slashes:], escape) {
			return 0
		}
		at += slashes + len(escape)
	}
	return at
}

func backslashes(text string) int {
	head := text[:min(len(text), maxBackslashes)]
	return len(head) - len(strings.TrimLeft(head, `\`))
}

func hasPrefixFold(text, prefix string) bool {
	return len(text) >= len(prefix) && strings.EqualFold(text[:len(prefix)], prefix)
}
