package process

import (
	"bytes"
	"unicode/utf8"
)

// maxColourCode is the longest escape sequence that is taken for a colour.
const maxColourCode = 64

// cleaner removes colour codes from a stream. It holds back a code or a
// character that a write has cut in two, so that no reply ends inside one.
type cleaner struct{ held []byte }

// clean returns what can be shown once chunk has come. It may reuse chunk.
func (c *cleaner) clean(chunk []byte) []byte {
	if len(c.held) > 0 {
		chunk = append(c.held, chunk...)
		c.held = nil
	}
	out := chunk[:0]
	for {
		i := bytes.IndexByte(chunk, '\x1b')
		if i < 0 {
			break
		}
		out = append(out, chunk[:i]...)
		length, unfinished := colourCode(chunk[i:])
		if unfinished {
			c.held = bytes.Clone(chunk[i:])
			return out
		}
		if length == 0 {
			out = append(out, '\x1b')
			length = 1
		}
		chunk = chunk[i+length:]
	}
	whole := wholeCharacters(chunk)
	c.held = bytes.Clone(chunk[whole:])
	return append(out, chunk[:whole]...)
}

// flush returns what is held, when nothing can complete it any more.
func (c *cleaner) flush() []byte {
	held := c.held
	c.held = nil
	return held
}

// colourCode measures the sequence ESC [ digits m at the start of text.
func colourCode(text []byte) (length int, unfinished bool) {
	for i := 1; i < min(len(text), maxColourCode); i++ {
		switch b := text[i]; {
		case i > 1 && b == 'm':
			return i + 1, false
		case i == 1 && b != '[', i > 1 && (b < '0' || b > ';'):
			return 0, false
		}
	}
	return 0, len(text) < maxColourCode
}

// wholeCharacters returns the length of text without an unfinished character at its end.
func wholeCharacters(text []byte) int {
	for i := len(text) - 1; i >= max(0, len(text)-utf8.UTFMax+1); i-- {
		if utf8.RuneStart(text[i]) {
			if !utf8.FullRune(text[i:]) {
				return i
			}
			break
		}
	}
	return len(text)
}
