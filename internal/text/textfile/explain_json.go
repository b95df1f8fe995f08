package textfile

import (
	"bytes"
	"encoding/json"
	"fmt"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"
)

// stringPattern matches a string, even one that is never closed.
const stringPattern = `"(?s:[^"\\]|\\.)*"?`

var (
	stringOrComment = regexp.MustCompile(stringPattern + `|//[^\n\x{2028}\x{2029}]*|/\*(?s:.*?)\*/`)
	// stringOrLastComma also matches a comma that follows no item, so that it is not taken for a last one.
	stringOrLastComma = regexp.MustCompile(stringPattern + `|[\[{:,]\s*,|,\s*[\]}]`)
	stringOrWord      = regexp.MustCompile(stringPattern + `|[A-Za-z0-9+.-]+`)

	closedOnItsLine = regexp.MustCompile(`^"(?:[^"\\\n]|\\.)*"`)
	badEscape       = regexp.MustCompile(`^"(?:[^"\\]|\\["\\/bfnrt]|\\u[[:xdigit:]]{4})*\\(?:[^"\\/bfnrtu]|u[[:xdigit:]]{0,3}[^[:xdigit:]])`)
)

// explainJSON says where and why hujson has refused data, which ends in a line end. The errors
// of hujson carry no position, so encoding/json finds it, in a copy without what only hujson allows.
func explainJSON(data []byte) *JSONError {
	plain := blankCommentsAndLastCommas(data)
	bad := syntaxError(plain)
	if bad == nil {
		return &JSONError{1, 1, "a comment is not valid UTF-8; save the file as UTF-8"}
	}
	offset := max(0, int(bad.Offset)-1)
	atEnd := offset >= len(plain)-1
	for _, span := range stringOrWord.FindAllIndex(plain, -1) {
		if span[0] > offset {
			break
		}
		literal := plain[span[0]:span[1]]
		cutShort := atEnd && span[1] == len(plain)
		if !json.Valid(literal) && !cutShort {
			return errorAt(data, span[0], explainLiteral(literal))
		}
	}
	if atEnd || bytes.HasPrefix(plain[offset:], []byte("/*")) {
		offset = min(offset, len(bytes.TrimRight(data, " \t\n")))
		return errorAt(data, offset, "the file ends too soon; a bracket, quote or comment is not closed")
	}
	return errorAt(data, offset, explainUnexpected(plain[:offset], plain[offset:]))
}

// blankCommentsAndLastCommas puts spaces in their place, so that every offset stays the same.
func blankCommentsAndLastCommas(data []byte) []byte {
	data = stringOrComment.ReplaceAllFunc(data, func(match []byte) []byte {
		if match[0] == '"' {
			return match
		}
		return bytes.Repeat([]byte(" "), len(match))
	})
	return stringOrLastComma.ReplaceAllFunc(data, func(match []byte) []byte {
		if match[0] != ',' || match[len(match)-1] == ',' {
			return match
		}
		return append([]byte(" "), match[1:]...)
	})
}

// explainLiteral says what is wrong with a string or a bare word.
func explainLiteral(literal []byte) string {
	switch {
	case literal[0] != '"':
		return "not a JSON value; text and keys need double quotes"
	case !closedOnItsLine.Match(literal):
		return `this text has no plain " to close it on its line`
	case badEscape.Match(literal):
		return `this text has a backslash that escapes nothing; in a Windows path, write \\ or /`
	}
	return `this text has a tab or another control character; write it as an escape, such as \t`
}

// explainUnexpected says why rest cannot follow before, which is good JSON as far as it goes.
func explainUnexpected(before, rest []byte) string {
	// accepts reports whether the parser would get past text, if that came next.
	accepts := func(text string) bool {
		longer := []byte(string(before) + text + " ")
		bad := syntaxError(longer)
		return bad == nil || int(bad.Offset) == len(longer)
	}
	r, _ := utf8.DecodeRune(rest)
	switch {
	case strings.ContainsRune(typographicQuotes, r):
		return `a typographic quote; type a plain "`
	case bytes.HasPrefix(rest, []byte(fence)):
		return fenceCause
	case r == '\'':
		return `a single quote; JSON takes "`
	case r == '\u00a0':
		return "a no-break space; type a plain space"
	case !unicode.IsPrint(r):
		return fmt.Sprintf("the invisible character %U; remove it", r)
	case json.Valid(before):
		return "unexpected text after the end of the JSON value"
	case accepts(","):
		return "a comma or a closing bracket is missing before this"
	case accepts(":"):
		return "a colon is missing before this"
	case accepts("0"):
		return "unexpected text where a value should start"
	}
	return "unexpected text where a key in double quotes should start"
}
