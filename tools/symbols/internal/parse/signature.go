package parse

import (
	"bytes"
	"strings"
)

// maxSignature is how many bytes of a signature are kept.
const maxSignature = 200

// signature returns the head of the declaration with which text starts, on one line and without comments.
// If bounded, text ends where the body starts. Otherwise the head ends at a brace or a line end outside brackets.
func signature(language string, text []byte, bounded bool) string {
	lineComment := []byte("//")
	if language == langPython || language == langRuby {
		lineComment = []byte("#")
	}
	var buffer [maxSignature + 8]byte
	head := buffer[:0]
	depth := 0
	text = withoutAnnotations(text)
	for len(text) > 0 && len(head) <= maxSignature {
		size := 1
		switch c := text[0]; {
		case c == lineComment[0] && bytes.HasPrefix(text, lineComment):
			size = lengthBefore(text, "\n")
		case c == '/' && bytes.HasPrefix(text, []byte("/*")):
			size = lengthBefore(text, "*/") + len("*/")
		case c == '"':
			size = endOfQuoted(text, 0) + 1
			head = append(head, text[:min(size, maxSignature+1)]...)
		case c == '{' && !bytes.HasPrefix(head, []byte("type ")) && (bytes.HasSuffix(head, []byte("interface")) || bytes.HasSuffix(head, []byte("struct"))):
			depth++
			head = append(head, c)
		case depth <= 0 && (c == ';' || !bounded && (c == '{' || c == '\n' || c == '}')):
			size = len(text)
		case c == ' ' || c == '\t' || c == '\n':
			if len(head) > 0 && head[len(head)-1] != ' ' && head[len(head)-1] != '(' {
				head = append(head, ' ')
			}
		case c == ')':
			depth--
			head = append(bytes.TrimRight(head, ", "), c)
		default:
			depth += nesting(c)
			head = append(head, c)
		}
		text = text[min(size, len(text)):]
	}
	if len(head) > maxSignature {
		return strings.ToValidUTF8(string(head[:maxSignature]), "") + "…"
	}
	return string(bytes.TrimRight(bytes.TrimSuffix(bytes.TrimSpace(head), []byte("=>")), " :=\\"))
}

func nesting(c byte) int {
	switch c {
	case '(', '[', '{':
		return 1
	case ')', ']', '}':
		return -1
	}
	return 0
}

// lengthBefore is the index of end in text, or the length of text.
func lengthBefore(text []byte, end string) int {
	before, _, _ := bytes.Cut(text, []byte(end))
	return len(before)
}

// withoutAnnotations drops each leading @Name, @Name(…), [Name] and #[Name].
func withoutAnnotations(text []byte) []byte {
	for {
		text = bytes.TrimLeft(text, " \t\n")
		end := 0
		switch {
		case bytes.HasPrefix(text, []byte("#[")):
			end = 1
		case bytes.HasPrefix(text, []byte("@")) && !bytes.HasPrefix(text, []byte("@interface")):
			end = 1
			for end < len(text) && (isWordByte(text[end]) || text[end] == '.' || text[end] == ':') {
				end++
			}
		case !bytes.HasPrefix(text, []byte("[")):
			return text
		}
		for depth := 0; end < len(text) && (depth > 0 || text[end] == '(' || text[end] == '['); end++ {
			depth += nesting(text[end])
		}
		// In JavaScript, [Symbol.iterator]() is a name.
		if end == len(text) || text[end] != ' ' && text[end] != '\n' || text[0] == '[' && text[end-1] == ')' {
			return text
		}
		text = text[end:]
	}
}

// addGoSignatures goes by lines, which are all that Go's outline has in common with its source.
func addGoSignatures(symbols []Symbol, source []byte) {
	// The search for a name ends here, so that a file of one line takes linear time.
	const maxColumn = 1000
	line := 1
	for i := range symbols {
		s := &symbols[i]
		for ; line < s.StartLine; line++ {
			_, source, _ = bytes.Cut(source, []byte("\n"))
		}
		near := source[:min(len(source), 4*maxColumn)]
		s.Signature = signature(langGo, near, false)
		name := s.Name[strings.LastIndexByte(s.Name, '.')+1:]
		if !strings.Contains(s.Signature, name) {
			column := bytes.Index(near[:min(len(near), maxColumn)], []byte(name))
			s.Signature = name
			if column >= 0 {
				s.Signature = signature(langGo, near[column:], false)
			}
		}
	}
}
