// Package phrase words JSON values and places for one-line messages. What a
// server wrote comes out short, quoted and free of control characters.
package phrase

import (
	"encoding/json"
	"fmt"
	"strconv"
	"strings"
)

// maxRunes is how much of a string, a key or a number is shown.
const maxRunes = 60

// Value says what v is: a scalar as it is written, anything else by its type.
func Value(v any) string {
	switch v := v.(type) {
	case nil:
		return "null"
	case bool:
		return strconv.FormatBool(v)
	case json.Number:
		return clip(string(v))
	case string:
		return strconv.Quote(clip(v))
	case []any:
		return "an array"
	case map[string]any:
		return "an object"
	}
	return fmt.Sprintf("a Go %T", v)
}

// Member extends path, which may be empty, by an object's key.
func Member(path, key string) string {
	switch {
	case !plain(key):
		return path + "[" + Value(key) + "]"
	case path == "":
		return key
	}
	return path + "." + key
}

// Item extends path by an array's index.
func Item(path string, index int) string { return path + "[" + strconv.Itoa(index) + "]" }

// Or joins choices as in "a, b or c".
func Or(choices []string) string {
	if last := len(choices) - 1; last > 0 {
		return strings.Join(choices[:last], ", ") + " or " + choices[last]
	}
	return strings.Join(choices, "")
}

// plain reports whether key can follow a dot without being misread.
func plain(key string) bool {
	for i, r := range key {
		letter := r == '_' || r == '$' || 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z'
		digit := '0' <= r && r <= '9'
		if !letter && (i == 0 || !digit) {
			return false
		}
	}
	return key != "" && len(key) <= maxRunes
}

func clip(s string) string {
	runes := 0
	for i := range s {
		if runes == maxRunes {
			return s[:i] + "..."
		}
		runes++
	}
	return s
}
