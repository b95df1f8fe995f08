// Package quote escapes text for a shell command and for JSON. Its JSON escaping is several times
// faster than that of encoding/json, which matters for replies of megabytes.
package quote

import (
	"encoding/binary"
	"math/bits"
	"slices"
	"unicode/utf8"
)

const (
	ones  = 0x0101010101010101
	highs = 0x8080808080808080
	hex   = "0123456789abcdef"
	// room is the most that one step writes: a word, then the longest escape.
	room = 16
)

// Append appends s as a JSON string. Like encoding/json, it replaces bytes that
// are not UTF-8 and escapes U+2028 and U+2029; unlike it, it leaves <, > and &.
func Append[T string | []byte](dst []byte, s T) []byte {
	dst = append(slices.Grow(dst, len(s)+room), '"')
	for i := 0; i < len(s); {
		if cap(dst)-len(dst) < room {
			dst = slices.Grow(dst, len(s)-i+room)
		}
		if i+8 <= len(s) {
			b := s[i : i+8]
			w := uint64(b[0]) | uint64(b[1])<<8 | uint64(b[2])<<16 | uint64(b[3])<<24 |
				uint64(b[4])<<32 | uint64(b[5])<<40 | uint64(b[6])<<48 | uint64(b[7])<<56
			binary.LittleEndian.PutUint64(dst[len(dst):len(dst)+8], w)
			// The lowest high bit set marks the first byte that is not plain ASCII.
			special := (w | (w - ones*' ') | ((w ^ ones*'"') - ones) | ((w ^ ones*'\\') - ones)) & highs
			if special == 0 {
				dst = dst[:len(dst)+8]
				i += 8
				continue
			}
			plain := bits.TrailingZeros64(special) / 8
			dst = dst[:len(dst)+plain]
			i += plain
		}
		c := s[i]
		i++
		switch {
		case c == '"', c == '\\':
			dst = append(dst, '\\', c)
		case c == '\t':
			dst = append(dst, '\\', 't')
		case c == '\n':
			dst = append(dst, '\\', 'n')
		case c < ' ':
			dst = append(dst, '\\', 'u', '0', '0', hex[c>>4], hex[c&15])
		case c < utf8.RuneSelf:
			dst = append(dst, c)
		default:
			r, size := utf8.DecodeRuneInString(string(s[i-1 : min(i+3, len(s))]))
			i += size - 1
			if r == '\u2028' || r == '\u2029' {
				dst = append(dst, '\\', 'u', '2', '0', '2', hex[r&15])
			} else {
				dst = utf8.AppendRune(dst, r)
			}
		}
	}
	return append(dst, '"')
}
