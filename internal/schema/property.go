package schema

import (
	"slices"

	"github.com/mcpconform/mcpconform/internal/text/jsonval"
)

// Limits on the properties that are listed.
const (
	maxPropertyDepth = 4
	maxProperties    = 500
	maxIndirections  = 16
)

// Property is a member that an object's schema describes.
type Property struct {
	Path     []string       // the names that lead to it
	Schema   jsonval.Object // with references followed, and the choice of null left out
	Required bool           // by the object that holds it

	document *Document
}

// Name returns the last name of the path, or "" for the zero Property.
func (p Property) Name() string {
	if len(p.Path) == 0 {
		return ""
	}
	return p.Path[len(p.Path)-1]
}

// Is reports whether a value of the type, such as "string", is allowed. An integer counts as a number.
func (p Property) Is(kind string) bool {
	types := jsonval.Array(p.Schema, "type")
	if types == nil {
		types = []any{jsonval.String(p.Schema, "type")}
	}
	return p.Schema["type"] == nil || slices.Contains(types, any(kind)) || kind == "number" && slices.Contains(types, any("integer"))
}

// Root returns a whole schema as a property without a path.
func Root(doc any) Property { return Property{document: NewDocument(doc)}.with(doc) }

// Members returns the properties of an object, in the order of their names.
func (p Property) Members() (members []Property) {
	described := jsonval.Map(p.Schema, "properties")
	for _, name := range jsonval.SortedKeys(described) {
		member := p.with(described[name])
		member.Path = append(slices.Clone(p.Path), name)
		member.Required = slices.Contains(jsonval.Array(p.Schema, "required"), any(name))
		members = append(members, member)
	}
	return members
}

// Item returns the schema of an array's items, under the array's own path.
func (p Property) Item() Property { return p.with(p.Schema["items"]) }

// with gives p another schema. Keywords such as description, which stand beside a reference or a choice, win.
func (p Property) with(doc any) Property {
	p.Schema = jsonval.Object{}
	current := jsonval.Map(doc)
	for range maxIndirections {
		for keyword, value := range current {
			if !jsonval.Has(p.Schema, keyword) {
				p.Schema[keyword] = value
			}
		}
		choices := slices.Concat(jsonval.Array(current, "anyOf"), jsonval.Array(current, "oneOf"), jsonval.Array(current, "allOf"))
		choices = slices.DeleteFunc(choices, func(choice any) bool { return jsonval.Get(choice, "type") == "null" || jsonval.Has(choice, "not") })
		switch ref := jsonval.String(current, "$ref"); {
		case ref != "":
			target, _ := p.document.Resolve(current, ref) // a dangling one describes nothing
			current = jsonval.Map(target)
		case len(choices) > 0:
			current = jsonval.Map(choices[0])
		default:
			return p
		}
	}
	return p
}

// Properties lists the members of an object and of the objects in it, the outermost first.
func Properties(doc any) []Property {
	all := Root(doc).Members()
	for i := 0; i < len(all) && len(all) < maxProperties; i++ {
		if len(all[i].Path) < maxPropertyDepth {
			all = append(all, all[i].Members()...)
		}
	}
	return all
}

// Unlisted returns the members of an object that its schema does not list. It
// returns none if the schema lists nothing, or may describe them in another place.
func Unlisted(doc any, object jsonval.Object) []string {
	listed := jsonval.Map(doc, "properties")
	elsewhere := func(keyword string) bool { return jsonval.Has(doc, keyword) }
	if len(listed) == 0 || slices.ContainsFunc([]string{"$ref", "allOf", "anyOf", "oneOf", "if", "patternProperties"}, elsewhere) {
		return nil
	}
	return slices.DeleteFunc(jsonval.SortedKeys(object), func(name string) bool { return jsonval.Has(listed, name) })
}
