package compat

import (
	"cmp"
	"maps"
	"slices"

	"github.com/mcpconform/mcpconform/internal/text/jsonval"
)

// A shape is a set of values of one type. It does not change once it is built.
type shape struct {
	kind       string         // The JSON type. An integer counts as a number.
	values     map[string]any // All its values by valueKey, or nil if they are not listed.
	integer    bool
	low, high  *bound // These bound a number, or the size of anything else.
	conditions []*condition

	properties map[string]*node
	required   map[string]bool
	prefix     []*node // The first items of an array.
	rest       *node   // The other properties, or the other items.

	// A shape that comes from anyOf or oneOf has that keyword and its branch here, for reports.
	union  string
	branch any
}

// shapesOf returns the shapes that the keywords of s allow, leaving out $ref and the combinations.
func (d *document) shapesOf(s jsonval.Object, general ...*condition) (shapes []*shape) {
	types := jsonval.Array(s, "type")
	if name, ok := s["type"].(string); ok {
		types = []any{name}
	}
	for _, kind := range []string{"array", "boolean", "null", "number", "object", "string"} {
		named := types == nil || slices.Contains(types, any(kind))
		one := &shape{kind: kind, rest: d.anything, integer: kind == "number" && !named && slices.Contains(types, any("integer"))}
		if !named && !one.integer {
			continue
		}
		one.conditions = slices.Concat(general, d.conditions(kind, s))
		one.readBounds(s)
		switch kind {
		case "array":
			d.readItems(one, s)
		case "object":
			d.readProperties(one, s)
		case "boolean":
			one.restrict([]any{false, true})
		case "null":
			one.restrict([]any{nil})
		}
		if values, ok := s["enum"].([]any); ok {
			one.restrict(values)
		}
		if value, ok := s["const"]; ok {
			one.restrict([]any{value})
		}
		if one.values == nil || len(one.values) > 0 {
			shapes = append(shapes, one)
		}
	}
	return shapes
}

func (d *document) readItems(one *shape, s jsonval.Object) {
	if jsonval.Array(s, "items") != nil {
		one.prefix = d.nodesOf(s["items"])
		one.rest = d.node(s["additionalItems"])
		return
	}
	one.rest = d.node(s["items"])
	if !d.index.IsDraft7OrOlder(s) {
		one.prefix = d.nodesOf(s["prefixItems"])
	}
}

func (d *document) readProperties(one *shape, s jsonval.Object) {
	one.properties = map[string]*node{}
	one.required = map[string]bool{}
	for name, sub := range jsonval.Map(s, "properties") {
		one.properties[name] = d.node(sub)
	}
	for _, name := range jsonval.Array(s, "required") {
		one.required[jsonval.String(name)] = true
	}
	if tag := discriminator(s); tag != "" {
		one.required[tag] = true
	}
	if len(jsonval.Map(s, "patternProperties")) > 0 {
		return // The condition for patternProperties covers additionalProperties too.
	}
	one.rest = d.node(s["additionalProperties"])
	if d.unevaluatedMeansAdditional(s) {
		one.rest = d.node(s["unevaluatedProperties"])
	}
}

// restrict keeps only these values.
func (s *shape) restrict(values []any) {
	kept := map[string]any{}
	for _, v := range values {
		if s.admits(v) {
			kept[valueKey(v)] = v
		}
	}
	s.values = kept
}

// admits judges a value by type, list and bounds, but not by conditions or what is inside it.
func (s *shape) admits(v any) bool {
	kind, size := typeAndSize(v)
	if kind != s.kind {
		return false
	}
	if s.values != nil {
		_, listed := s.values[valueKey(v)]
		return listed
	}
	if size == nil {
		return true
	}
	at := &bound{at: size}
	return (!s.integer || size.IsInt()) && at.within(s.low, 1) && at.within(s.high, -1)
}

func (s *shape) property(name string) *node { return cmp.Or(s.properties[name], s.rest) }

func (s *shape) item(i int) *node {
	if i < len(s.prefix) {
		return s.prefix[i]
	}
	return s.rest
}

// intersect returns the shapes of the values that have one of as and also one of bs.
func (d *document) intersect(as, bs []*shape) (shapes []*shape) {
	for _, a := range as {
		for _, b := range bs {
			if a.kind != b.kind {
				continue
			}
			if !d.work.spend(1 + len(a.properties) + len(b.properties) + len(a.values) + len(b.values) + len(a.conditions) + len(b.conditions)) {
				return nil
			}
			if one := d.merge(a, b); one.values == nil || len(one.values) > 0 {
				shapes = append(shapes, one)
			}
		}
	}
	return shapes
}

// merge returns the shape of the values that have both shapes, which are of one type.
func (d *document) merge(a, b *shape) *shape {
	one := &shape{
		kind: a.kind, integer: a.integer || b.integer, low: a.low, high: a.high, rest: d.intersection(a.rest, b.rest),
		conditions: slices.Concat(a.conditions, b.conditions), union: a.union, branch: a.branch,
		properties: map[string]*node{}, required: map[string]bool{},
	}
	if b.union != "" {
		one.union = b.union
		one.branch = b.branch
	}
	one.tighten(b.low, b.high)
	for _, name := range jsonval.SortedKeys(a.properties, b.properties) {
		one.properties[name] = d.intersection(a.property(name), b.property(name))
	}
	maps.Copy(one.required, a.required)
	maps.Copy(one.required, b.required)
	for i := range max(len(a.prefix), len(b.prefix)) {
		one.prefix = append(one.prefix, d.intersection(a.item(i), b.item(i)))
	}
	for _, from := range []*shape{a, b} {
		if from.values != nil {
			one.restrict(slices.Collect(maps.Values(from.values)))
		}
	}
	return one
}

// disjoint reports whether no value can have both shapes, as far as a type, a
// list of values or, if byProperties is set, a required property shows.
func disjoint(a, b *shape, byProperties bool) bool {
	if a.values == nil {
		a, b = b, a
	}
	if a.kind != b.kind || a.values != nil && !slices.ContainsFunc(slices.Collect(maps.Values(a.values)), b.admits) {
		return true
	}
	return byProperties && slices.ContainsFunc(jsonval.SortedKeys(a.required, b.required), func(name string) bool {
		return allDisjoint(a.property(name), b.property(name), "")
	})
}

// allDisjoint reports whether no value of one type fits both nodes. If kind is empty,
// it compares the values of every type, but does not look at their properties.
func allDisjoint(a, b *node, kind string) bool {
	for _, x := range a.expand() {
		for _, y := range b.expand() {
			if !a.doc.work.spend(1) || (kind == "" || kind == x.kind) && !disjoint(x, y, kind != "") {
				return false
			}
		}
	}
	return true
}

// typesOf names the types of some shapes, for a report.
func typesOf(shapes []*shape) any {
	var names []any
	for _, s := range shapes {
		if s.integer {
			names = append(names, "integer")
		} else {
			names = append(names, s.kind)
		}
	}
	names = jsonval.SortedSet(names)
	if len(names) == 1 {
		return names[0]
	}
	return names
}

// valuesOf lists the values of some shapes, or gives nil if those of this kind are not listed.
func valuesOf(shapes []*shape, kind string) any {
	var values []any
	for _, s := range shapes {
		if s.kind == kind && s.values == nil {
			return nil
		}
		values = slices.AppendSeq(values, maps.Values(s.values))
	}
	return jsonval.SortedSet(values)
}
