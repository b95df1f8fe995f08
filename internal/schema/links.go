package schema

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/mcpconform/mcpconform/internal/mcp/spec/shape/phrase"
)

// links lists the URIs in a document, in a fixed order. The library says which
// target it could not reach, but not who asked for it.
type links struct {
	refs, dialects []link
	dynamicAnchors []string // Their schemas' locations, as fragments.
	rootID         bool     // Whether the root has an identifier.
	innerID        bool     // Whether a subschema has one, which changes what "#" means inside it.
}

type link struct {
	at  []string
	uri string
	// inSchema is false where the member may be mere data, as under "default" or
	// an unknown keyword, and counts only if a $ref leads there.
	inSchema bool
}

// A position is what a JSON value is to the schema around it.
type position int

const (
	asData position = iota
	asSchema
	asSchemaMap
)

// member returns the position of an object's member.
func (p position) member(key string) position {
	switch p {
	case asSchemaMap:
		return asSchema
	case asSchema:
		switch key {
		case "properties", "patternProperties", "$defs", "definitions", "dependentSchemas", "dependencies":
			return asSchemaMap
		case "allOf", "anyOf", "oneOf", "not", "if", "then", "else", "items", "prefixItems", "additionalItems",
			"unevaluatedItems", "contains", "additionalProperties", "unevaluatedProperties", "propertyNames":
			return asSchema
		}
	}
	return asData
}

func findLinks(doc any) *links {
	l := new(links)
	l.walk(doc, make([]string, 0, 16), asSchema)
	return l
}

func (l *links) walk(v any, at []string, p position) {
	switch v := v.(type) {
	case []any:
		for i, item := range v {
			l.walk(item, append(at, strconv.Itoa(i)), p)
		}
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(v)) {
			if uri, ok := v[key].(string); ok {
				l.note(at, key, uri, p == asSchema)
			} else {
				l.walk(v[key], append(at, key), p.member(key))
			}
		}
	}
}

func (l *links) note(at []string, key, uri string, inSchema bool) {
	switch key {
	case "$ref", "$dynamicRef", "$recursiveRef":
		l.refs = append(l.refs, link{child(at, key), uri, inSchema})
	case "$schema":
		l.dialects = append(l.dialects, link{child(at, key), uri, inSchema})
	case "$dynamicAnchor":
		l.dynamicAnchors = append(l.dynamicAnchors, pointerFragment(at))
	case "$id", "id":
		l.rootID = l.rootID || len(at) == 0
		l.innerID = l.innerID || len(at) > 0 && inSchema
	}
}

func child(at []string, token string) []string { return append(slices.Clip(at), token) }

// firstDangling finds a plain "#/..." reference to nothing. Whatever takes base
// URIs or anchors to resolve is left to the library.
func (l *links) firstDangling(doc any) *Error {
	for _, ref := range l.refs {
		if l.innerID || !ref.inSchema || !strings.HasPrefix(ref.uri, "#/") {
			continue
		}
		if _, ok := lookup(doc, pointerTokens(ref.uri[1:])...); !ok {
			return ref.broken(DanglingRef, doc)
		}
	}
	return nil
}

// blame reports the reference that leads to target, an absolute URI.
func (l *links) blame(k Kind, target string, doc any) *Error {
	_, targetFragment, _ := strings.Cut(target, "#")
	for _, ref := range l.refs {
		document, fragment, _ := strings.Cut(ref.uri, "#")
		var guilty bool
		switch {
		case k == DanglingRef:
			guilty = fragment != "" && strings.HasSuffix(unescape(targetFragment), unescape(fragment))
		case document == "":
		case ref.inSchema && !l.rootID && !l.innerID && dialectOf(document) == "":
			guilty = true // Naming the first keeps the message the same from run to run.
		default:
			guilty = strings.HasSuffix(unescape(target), unescape(strings.TrimLeft(document, "./")))
		}
		if guilty {
			return ref.broken(k, doc)
		}
	}
	return link{at: []string{"$ref"}, uri: strings.TrimPrefix(target, baseURL)}.broken(k, doc)
}

func (ref link) broken(k Kind, doc any) *Error {
	reason := ", which leads to nothing in this schema"
	if k == ExternalRef {
		reason = ", which is in another document"
	}
	return &Error{k, subject{doc: doc}.place(ref.at) + " is " + phrase.Value(ref.uri) + reason}
}
