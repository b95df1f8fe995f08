package secret

import (
	"encoding/base64"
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
	for i := 0; i+minFragment <= len(value); i++ {
		f[fragmentAt(value, i)] = true
	}
}

func fragmentAt(text string, at int) (piece [minFragment]byte) {
	for i := range piece {
		if piece[i] = text[at+i]; 'A' <= piece[i] && piece[i] <= 'Z' {
			piece[i] += 'a' - 'A'
		}
	}
	return piece
}

func (f fragments) redact(text string) string {
	if len(f) == 0 {
		return text
	}
	var out strings.Builder
	done := 0
	for i := 0; i+minFragment <= len(text); i++ {
		if !f[fragmentAt(text, i)] {
			continue
		}
		if i > done || done == 0 {
			out.WriteString(text[done:i] + Hidden)
		}
		done = i + minFragment
	}
	return out.String() + text[done:]
}
