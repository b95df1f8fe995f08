package schema

import (
	"maps"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/mcpconform/mcpconform/internal/mcp/spec/shape/phrase"
	"github.com/mcpconform/mcpconform/internal/text/jsonval"
)

// A namedValue is a JSON document that a message is about.
type namedValue struct {
	doc  any
	name string // What its root is called.
}

// place words a location, as in properties.a.anyOf[1].
func (s namedValue) place(tokens []string) string {
	if len(tokens) == 0 {
		return s.name
	}
	path, v := "", s.doc
	for _, token := range tokens {
		_, inArray := v.([]any)
		if i, err := strconv.Atoi(token); inArray && err == nil {
			path = phrase.Item(path, i)
		} else {
			path = phrase.Member(path, token)
		}
		v, _ = lookup(v, token)
	}
	return path
}

// child returns the location one step below at, and leaves at as it is.
func child(at []string, token string) []string { return append(slices.Clip(at), token) }

// lookup follows keys and indexes from v. Unlike jsonval.At, it tells null from nothing.
func lookup(v any, tokens ...string) (any, bool) {
	for _, token := range tokens {
		switch container := v.(type) {
		case map[string]any:
			member, ok := container[token]
			if !ok {
				return nil, false
			}
			v = member
		case []any:
			i, err := strconv.Atoi(token)
			if err != nil || i < 0 || i >= len(container) {
				return nil, false
			}
			v = container[i]
		default:
			return nil, false
		}
	}
	return v, true
}

// findKey returns the first location, depth levels below v, of an object with key.
func findKey(v any, depth int, key string) ([]string, bool) {
	members, _ := v.(map[string]any)
	if depth == 0 {
		_, ok := members[key]
		return nil, ok
	}
	tokens := slices.Sorted(maps.Keys(members))
	items, _ := v.([]any)
	for i := range items {
		tokens = append(tokens, strconv.Itoa(i))
	}
	for _, token := range tokens {
		inner, _ := lookup(v, token)
		if rest, ok := findKey(inner, depth-1, key); ok {
			return slices.Insert(rest, 0, token), true
		}
	}
	return nil, false
}

// pointerTokens splits a JSON Pointer that is written as a URI's fragment.
func pointerTokens(fragment string) []string { return jsonval.Steps(unescape(fragment)) }

// pointerFragment is the inverse of pointerTokens.
func pointerFragment(tokens []string) string {
	var b strings.Builder
	for _, token := range tokens {
		b.WriteString("/" + url.PathEscape(strings.ReplaceAll(strings.ReplaceAll(token, "~", "~0"), "/", "~1")))
	}
	return b.String()
}

func unescape(s string) string {
	if decoded, err := url.PathUnescape(s); err == nil {
		return decoded
	}
	return s
}
