//go:build cgo

package parse

import (
	"bytes"
	"strings"
)

// A cToken is a word, a literal or a mark of C or C++.
type cToken struct {
	text  string
	start int
}

// A conditional is an open #if.
type conditional struct {
	depth   int  // of brackets, where it starts
	skipped bool // the current branch is left out
}

// A cScanner splits source into tokens, and follows the preprocessor's lines.
type cScanner struct {
	source  []byte
	tokens  []cToken
	macros  []Symbol
	open    []conditional
	skipped int // how many of open are
	depth   int
}

// scanC returns the tokens outside comments and directives, and the macros that are defined.
// It takes every branch of an #if, unless an earlier one has left a bracket open or closed.
func scanC(source []byte) ([]cToken, []Symbol) {
	s := cScanner{source: source}
	text := string(source)
	line := 1
	for at := 0; at < len(source); {
		size, isToken := cTokenLength(source[at:])
		if source[at] == '#' {
			size = directiveLength(source[at:])
			isToken = false
			s.directive(text[at:at+size], line)
		}
		if isToken && s.skipped == 0 {
			s.tokens = append(s.tokens, cToken{text[at : at+size], at})
			s.depth += nesting(source[at])
		}
		line += strings.Count(text[at:at+size], "\n")
		at += size
	}
	return s.tokens, s.macros
}

// cTokenLength measures the token, comment or space with which text starts.
func cTokenLength(text []byte) (size int, isToken bool) {
	switch c := text[0]; {
	case c <= ' ' || c == '\\':
		return 1, false
	case bytes.HasPrefix(text, []byte("//")):
		return lengthBefore(text, "\n"), false
	case bytes.HasPrefix(text, []byte("/*")):
		return min(lengthBefore(text[2:], "*/")+4, len(text)), false
	case bytes.HasPrefix(text, []byte(`R"`)):
		const maxDelimiter = 16
		delimiter := text[2:min(len(text), 2+maxDelimiter)]
		end := ")" + string(delimiter[:lengthBefore(delimiter, "(")]) + `"`
		return min(lengthBefore(text, end)+len(end), len(text)), true
	case c == '"' || c == '\'':
		return endOfQuoted(text, 0) + 1, true
	case bytes.HasPrefix(text, []byte("::")):
		return 2, true
	}
	number := '0' <= text[0] && text[0] <= '9'
	for size < len(text) && (isWordByte(text[size]) || number && text[size] == '\'') {
		size++
	}
	return max(size, 1), true
}

func directiveLength(text []byte) (size int) {
	for size < len(text) && (text[size] != '\n' || text[size-1] == '\\') {
		step, _ := cTokenLength(text[size:])
		size += step
	}
	return size
}

func (s *cScanner) directive(text string, line int) {
	word, rest := cutWord(text[1:])
	last := len(s.open) - 1
	switch {
	case word == "if", word == "ifdef", word == "ifndef":
		condition, _ := cutWord(rest)
		s.open = append(s.open, conditional{depth: s.depth})
		s.skip(condition == "0")
	case last >= 0 && strings.HasPrefix(word, "el"):
		s.skip(s.depth != s.open[last].depth)
	case last >= 0 && word == "endif":
		s.skip(false)
		s.open = s.open[:last]
	case word == "define" && s.skipped == 0:
		name, value := cutWord(rest)
		// A macro without a value is a switch, such as a header's guard.
		if name == "" || strings.TrimSpace(value) == "" {
			return
		}
		kind := Variable
		if value[0] == '(' {
			kind = Function
			text = text[:len(text)-len(value)+strings.IndexByte(value, ')')+1]
		}
		s.macros = append(s.macros, Symbol{
			Name: strings.Clone(name), Kind: kind, Exported: true, Signature: signature(langC, []byte(text), false),
			StartLine: line, EndLine: line + strings.Count(strings.TrimSpace(rest), "\n"),
		})
	}
}

// skip says whether the current branch of the innermost #if is left out.
func (s *cScanner) skip(skipped bool) {
	innermost := &s.open[len(s.open)-1]
	if innermost.skipped {
		s.skipped--
	}
	if skipped {
		s.skipped++
	}
	innermost.skipped = skipped
}

func cutWord(text string) (word, rest string) {
	text = strings.TrimLeft(text, " \t")
	end := 0
	for end < len(text) && isWordByte(text[end]) {
		end++
	}
	return text[:end], text[end:]
}
