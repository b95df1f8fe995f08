package search

import (
	"fmt"
	"unicode/utf8"
)

const maxRowBytes = 500 // of a line, in a row

// appendExcerpt appends a line, or the part of a long one around an offset, cut between characters.
func appendExcerpt(dst, line []byte, at int) []byte {
	if len(line) <= maxRowBytes {
		return appendValid(dst, line)
	}
	boundary := func(i int) int {
		for n := 1; n < utf8.UTFMax && i > 0 && i < len(line) && !utf8.RuneStart(line[i]); n++ {
			i--
		}
		return i
	}
	start := min(max(at-maxRowBytes/2, 0), len(line)-maxRowBytes)
	start, end := boundary(start), boundary(start+maxRowBytes)
	if start > 0 {
		dst = append(dst, "..."...)
	}
	dst = appendValid(dst, line[start:end])
	if end < len(line) {
		dst = append(dst, "..."...)
	}
	return dst
}

// appendValid writes bytes that are not UTF-8 as \xNN, where JSON would lose them.
func appendValid(dst, text []byte) []byte {
	if utf8.Valid(text) {
		return append(dst, text...)
	}
	for len(text) > 0 {
		r, size := utf8.DecodeRune(text)
		if r == utf8.RuneError && size == 1 {
			dst = fmt.Appendf(dst, `\x%02x`, text[0])
		} else {
			dst = append(dst, text[:size]...)
		}
		text = text[size:]
	}
	return dst
}

func validText(s string) string {
	if utf8.ValidString(s) {
		return s
	}
	return string(appendValid(nil, []byte(s)))
}
