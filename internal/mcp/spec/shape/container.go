package shape

import (
	"fmt"
	"maps"
	"slices"

	"github.com/mcpconform/mcpconform/internal/mcp/spec"
)

// A field is a named type that exists in a run of revisions: an object's member,
// a union's case or a method.
type field struct {
	name        string
	typ         jsonType
	required    bool
	first, last spec.Revision // Inclusive; empty for no bound.
}

func req(name string, t jsonType) field { return field{name: name, typ: t, required: true} }
func opt(name string, t jsonType) field { return field{name: name, typ: t} }

func (f field) since(rev spec.Revision) field {
	f.first = rev
	return f
}

func (f field) through(rev spec.Revision) field {
	f.last = rev
	return f
}

func (f field) only(rev spec.Revision) field { return f.since(rev).through(rev) }

func (f field) in(rev spec.Revision) bool {
	return f.first <= rev && (f.last == "" || rev <= f.last)
}

// An object has these members, and any others.
type object []field

// with returns o extended by fields, which replace those of the same name.
func (o object) with(fields ...field) object {
	kept := slices.DeleteFunc(slices.Clone(o), func(old field) bool {
		return slices.ContainsFunc(fields, func(f field) bool { return f.name == old.name })
	})
	return append(kept, fields...)
}

func (o object) find(rev spec.Revision, name string) (field, bool) {
	for _, f := range o {
		if f.name == name && f.in(rev) {
			return f, true
		}
	}
	return field{}, false
}

func (object) want(spec.Revision) string { return "an object" }

func (o object) check(c *checker, v any) {
	members, ok := v.(map[string]any)
	if !ok {
		c.mismatch(v, o)
		return
	}
	for _, f := range o {
		if !f.in(c.rev) {
			continue
		}
		if member, ok := members[f.name]; ok {
			c.descend(step{f.name, -1}, f.typ, member)
		} else if f.required {
			c.reportMember(f.name, "is missing", f.typ.want(c.rev))
		}
	}
}

// A dictionary is an object whose members all have one type.
type dictionary struct{ member jsonType }

func mapOf(member jsonType) dictionary { return dictionary{member} }

func (dictionary) want(spec.Revision) string { return "an object" }

func (d dictionary) check(c *checker, v any) {
	members, ok := v.(map[string]any)
	if !ok {
		c.mismatch(v, d)
		return
	}
	for _, key := range slices.Sorted(maps.Keys(members)) {
		c.descend(step{key, -1}, d.member, members[key])
	}
}

// An array has items of one type, at most limit of them unless that is zero.
type array struct {
	item  jsonType
	limit int
}

func arrayOf(item jsonType) array { return array{item: item} }

func (a array) atMost(limit int) array {
	a.limit = limit
	return a
}

func (array) want(spec.Revision) string { return "an array" }

func (a array) check(c *checker, v any) {
	items, ok := v.([]any)
	if !ok {
		c.mismatch(v, a)
		return
	}
	if a.limit > 0 && len(items) > a.limit {
		c.report(fmt.Sprintf("has %d items", len(items)), fmt.Sprintf("at most %d", a.limit))
	}
	for i, item := range items {
		c.descend(step{index: i}, a.item, item)
	}
}
