package script

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf16"

	"github.com/mcpconform/mcpconform/internal/text/jsonval"
)

var bareWord = regexp.MustCompile(`^[\w./][\w./:@+,=\[\]-]*$`)

// Word returns text, which must be one line, as one word of a scenario.
func Word(text string) string {
	if bareWord.MatchString(text) {
		return text
	}
	return "'" + strings.ReplaceAll(text, "'", "''") + "'"
}

// Literal returns a JSON value as one line of jq, written as a person would.
func Literal(v any) string {
	var parts []string
	switch v := v.(type) {
	case jsonval.Object:
		for _, key := range slices.Sorted(maps.Keys(v)) {
			name := key
			if !identifier.MatchString(key) || key == "__loc__" {
				name = Literal(key)
			}
			parts = append(parts, name+": "+Literal(v[key]))
		}
		return "{" + strings.Join(parts, ", ") + "}"
	case []any:
		for _, item := range v {
			parts = append(parts, Literal(item))
		}
		return "[" + strings.Join(parts, ", ") + "]"
	}
	return visible(string(jsonval.Encode(v)))
}

// visible escapes the characters in JSON that an editor would hide or act on.
func visible(text string) string {
	var out strings.Builder
	for _, r := range text {
		if unicode.IsPrint(r) {
			out.WriteRune(r)
			continue
		}
		for _, unit := range utf16.AppendRune(nil, r) {
			fmt.Fprintf(&out, `\u%04x`, unit)
		}
	}
	return out.String()
}
