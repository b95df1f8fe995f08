package schema

import (
	"slices"
	"strconv"

	"github.com/mcpconform/mcpconform/internal/mcp/spec/shape/phrase"
	"github.com/mcpconform/mcpconform/internal/text/jsonval"
)

// A Position says what an object is to the schema that holds it. The later
// positions are less and less likely to hold a schema, although a $ref can make
// a schema of an object in any of them.
type Position int

// The positions. An object is never in an earlier position than its parent.
const (
	InSchema  Position = iota // Only keywords that validate or define lead to the object.
	InContent                 // It is under contentSchema, which describes a string and validates nothing.
	InUnknown                 // It is under a keyword for which no draft prescribes a schema.
	InData                    // It is part of a value, such as a default, and only looks like a schema.
)

// A Subschema is an object within a schema, or the schema itself.
type Subschema struct {
	Object   jsonval.Object
	Position Position
	Parent   *Subschema // The root has none.
	Depth    int        // The number of its ancestors.

	// Keyword is the member of the parent that holds the object. If that keyword
	// holds schemas by name, as properties does, Named is set and Name is the name.
	Keyword string
	Name    string
	Named   bool

	indexes []string // Its place in the array that holds it, and in any arrays around that one.
}

// Walk lists the objects in doc whose position is no later than last. A parent
// comes before its children, and those are in the order of their keys. The
// keywords of every draft from 4 to 2020-12 count, whichever one doc declares.
// No $ref is followed, and the schemas true and false are left out.
//
// The objects are doc's own, so a change to one of them changes doc.
func Walk(doc any, last Position) []*Subschema {
	w := walker{last: last}
	w.visit(doc, Subschema{})
	return w.found
}

type walker struct {
	last  Position
	found []*Subschema
}

// visit records v, or the items of v, as standing in the given place.
func (w *walker) visit(v any, place Subschema) {
	switch v := v.(type) {
	case []any:
		outer := place.indexes
		for i, item := range v {
			if isContainer(item) {
				place.indexes = child(outer, strconv.Itoa(i))
				w.visit(item, place)
			}
		}
	case jsonval.Object:
		s := place
		s.Object = v
		w.found = append(w.found, &s)
		for _, keyword := range containerKeys(v) {
			w.visitKeyword(&s, keyword)
		}
	}
}

func (w *walker) visitKeyword(parent *Subschema, keyword string) {
	value := parent.Object[keyword]
	members := jsonval.Map(value)
	position, byName := contentsOf(keyword)
	// An array is no set of names. And where the parent is not known to be a
	// schema, a member called "properties" may be a schema itself.
	if byName && (members == nil || parent.Position >= InUnknown && hasStringMember(members)) {
		position = InUnknown
		byName = false
	}
	place := Subschema{Position: max(position, parent.Position), Parent: parent, Depth: parent.Depth + 1, Keyword: keyword}
	if place.Position > w.last {
		return
	}
	if !byName {
		w.visit(value, place)
		return
	}
	place.Named = true
	for _, name := range containerKeys(members) {
		place.Name = name
		w.visit(members[name], place)
	}
}

// contentsOf returns the position of what a keyword holds, and whether it holds schemas by name.
func contentsOf(keyword string) (position Position, byName bool) {
	switch keyword {
	case "properties", "patternProperties", "dependentSchemas", "dependencies", "$defs", "definitions":
		return InSchema, true
	case "allOf", "anyOf", "oneOf", "not", "if", "then", "else",
		"items", "prefixItems", "additionalItems", "unevaluatedItems", "contains",
		"additionalProperties", "unevaluatedProperties", "propertyNames":
		return InSchema, false
	case "contentSchema":
		return InContent, false
	case "const", "enum", "default", "examples":
		return InData, false
	}
	return InUnknown, false
}

func isContainer(v any) bool {
	switch v.(type) {
	case []any, jsonval.Object:
		return true
	}
	return false
}

// containerKeys returns, in order, the keys of the members that are objects or arrays.
func containerKeys(members jsonval.Object) []string {
	var keys []string
	for key, member := range members {
		if isContainer(member) {
			keys = append(keys, key)
		}
	}
	slices.Sort(keys)
	return keys
}

func hasStringMember(members jsonval.Object) bool {
	for _, member := range members {
		if _, isString := member.(string); isString {
			return true
		}
	}
	return false
}

// location returns the keys and indexes that lead from the root to s.
func (s *Subschema) location() []string {
	if s.Parent == nil {
		return slices.Clone(s.indexes)
	}
	tokens := append(s.Parent.location(), s.Keyword)
	if s.Named {
		tokens = append(tokens, s.Name)
	}
	return append(tokens, s.indexes...)
}

// Place words where s lies in a schema that is called root, as in root.properties.a.anyOf[1].
func (s *Subschema) Place(root string) string {
	path := root
	if s.Parent != nil {
		path = phrase.Member(s.Parent.Place(root), s.Keyword)
	}
	if s.Named {
		path = phrase.Member(path, s.Name)
	}
	for _, index := range s.indexes {
		path += "[" + index + "]"
	}
	return path
}
