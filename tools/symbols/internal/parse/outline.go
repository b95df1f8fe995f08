package parse

import "bytes"

// appendOutline appends Go source without its comments, the text of its literals, and all
// that stands in braces other than an interface's. Every line end stays. go/parser finds
// the same declarations in the result, several times faster.
//
// With mend, a declaration at the left margin closes the braces that are still open.
func appendOutline(out, source []byte, mend bool) []byte {
	lastCommentEnd := bytes.LastIndex(source, []byte("*/"))
	depth := 0 // of the braces being emptied
	for i := 0; i < len(source); i++ {
		c := source[i]
		switch c {
		case '\n':
			if mend && depth > 0 && startsGoDeclaration(source[i+1:]) {
				out = closeBrace(out)
				depth = 0
			}
			out = append(out, c)
			continue
		case '{':
			if depth > 0 {
				depth++
			} else if !endsInInterface(out) {
				out = append(out, c)
				depth = 1
			}
		case '}':
			depth = max(depth-1, 0)
		case '"', '\'':
			i = endOfQuoted(source, i)
			if depth == 0 {
				out = append(out, `""`...)
				continue
			}
		case '`':
			if n := bytes.IndexByte(source[i+1:], '`'); n >= 0 {
				if depth == 0 {
					out = append(out, c)
				}
				out = appendLineEnds(out, source[i:i+n+1])
				i += n + 1
			} else {
				c = '0'
			}
		case '/':
			if rest := source[i+1:]; bytes.HasPrefix(rest, []byte("/")) {
				line, _, _ := bytes.Cut(rest, []byte("\n"))
				i += len(line)
				continue
			} else if i+2 <= lastCommentEnd && rest[0] == '*' {
				comment, _, _ := bytes.Cut(rest[1:], []byte("*/"))
				out = appendLineEnds(out, comment)
				i += len(comment) + 3
				c = ' '
			}
		}
		if depth == 0 {
			out = append(out, c)
		}
	}
	if mend && depth > 0 {
		out = closeBrace(out)
	}
	return out
}

// closeBrace ends emptied braces on the line that opened them, since their true end is unknown.
func closeBrace(out []byte) []byte {
	at := bytes.LastIndexByte(out, '{') + 1
	out = append(out, 0)
	copy(out[at+1:], out[at:])
	out[at] = '}'
	return out
}

func endsInInterface(text []byte) bool {
	text, ok := bytes.CutSuffix(bytes.TrimRight(text, " \t\n"), []byte("interface"))
	return ok && (len(text) == 0 || !isWordByte(text[len(text)-1]))
}

func isWordByte(c byte) bool {
	return c == '_' || c >= 0x80 || '0' <= c && c <= '9' || 'a' <= c|0x20 && c|0x20 <= 'z'
}

// endOfQuoted finds the last byte of the literal that opens at start. Its line's end stops it too.
func endOfQuoted(source []byte, start int) int {
	escaped := false
	for i := start + 1; i < len(source); i++ {
		switch c := source[i]; {
		case c == '\n':
			return i - 1
		case c == source[start] && !escaped:
			return i
		default:
			escaped = c == '\\' && !escaped
		}
	}
	return len(source) - 1
}

func appendLineEnds(out, text []byte) []byte {
	for range bytes.Count(text, []byte("\n")) {
		out = append(out, '\n')
	}
	return out
}

func startsGoDeclaration(line []byte) bool {
	for _, keyword := range [...]string{"func ", "type ", "var ", "const "} {
		if bytes.HasPrefix(line, []byte(keyword)) {
			return true
		}
	}
	return false
}
