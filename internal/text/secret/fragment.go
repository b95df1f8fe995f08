package secret

import (
	"encoding/base64"
	"strconv"
	"strings"
)

// minFragment is the shortest piece of a credential that is hidden by itself.
const minFragment = 12

// inBase64 returns what base64 makes of a value wherever it stands in a longer text: for each
// alignment and alphabet, the characters that the value alone decides.
func inBase64(value string) []string {
	var forms []string
	for lead := range 3 {
		padded := append(make([]byte, lead), value...)
		from, to := (lead*8+5)/6, len(padded)*8/6
		if to-from < minSecret {
			continue
		}
		for _, enc := range []*base64.Encoding{base64.RawStdEncoding, base64.RawURLEncoding} {
			forms = append(forms, enc.EncodeToString(padded)[from:to])
		}
	}
	return forms
}

// opaque reports whether the pieces of a value mean nothing else, as those of a path, a URL or a sentence do.
func opaque(value string) bool {
	return !strings.ContainsAny(value, " \t\n\\") && !strings.Contains(value, "://") && strings.IndexAny(value, "/~.") != 0
}

// fragments holds every piece of minFragment bytes of some credentials, in lower case.
// A server may shorten a token at either end, wrap it, or change its case.
type fragments map[[minFragment]byte]bool

func (f fragments) add(value string) {
	folded := []byte(value)
	for i, c := range folded {
		folded[i] = lower(c)
	}
	for ; len(folded) >= minFragment; folded = folded[1:] {
		f[[minFragment]byte(folded)] = true
	}
}

func lower(c byte) byte {
	if 'A' <= c && c <= 'Z' {
		return c + 'a' - 'A'
	}
	return c
}

func (f fragments) find(text string) []span {
	if len(f) == 0 {
		return nil
	}
	var found []span
	for _, escapes := range []bool{false, true} { // a token may itself hold what looks like an escape
		var window [minFragment]byte
		var starts [minFragment]int
		for at, n := 0, 0; at < len(text); n++ {
			c, size := text[at], 1
			if escapes {
				c, size = unescaped(text[at:])
			}
			copy(window[:], window[1:])
			window[minFragment-1], starts[n%minFragment] = lower(c), at
			at += size
			if n+1 >= minFragment && f[window] {
				found = append(found, span{starts[(n+1)%minFragment], at})
			}
		}
		if !strings.ContainsAny(text, `\%`) {
			break
		}
	}
	return found
}

// unescaped returns the byte that text starts with, plain or escaped as in JSON or a URL, and its length there.
func unescaped(text string) (c byte, size int) {
	digits := 0
	switch slashes := backslashes(text); {
	case text[0] == '%':
		digits = 1
	case slashes > 0 && strings.HasPrefix(text[slashes:], "u00"):
		digits = slashes + len("u00")
	case slashes > 0 && slashes < len(text):
		return text[slashes], slashes + 1
	}
	if digits > 0 && digits+2 <= len(text) {
		if n, err := strconv.ParseUint(text[digits:digits+2], 16, 8); err == nil {
			return byte(n), digits + 2
		}
	}
	return text[0], 1
}
