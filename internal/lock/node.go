package lock

import (
	"fmt"
	"maps"
	"net/url"
	"reflect"
	"slices"
	"strings"

	"github.com/mcpconform/mcpconform/internal/text/jsonval"
)

// Limits on the comparison of one pair of schemas.
const (
	maxWork  = 500_000
	maxDepth = 200
)

// budget counts steps. Once it is overdrawn, no result means anything.
type budget struct{ left, depth int }

func (b *budget) spend(n int) bool {
	if b.left -= n; b.depth > maxDepth {
		b.left = -1
	}
	return b.left >= 0
}

// document is a schema with all that its references reach.
type document struct {
	raw      any
	work     *budget
	old      bool // draft-07 or earlier
	rebased  bool // a subschema has an $id, so a pointer may start there
	root     *node
	all      *node // the schema true
	none     *node // the schema false
	nodes    map[uintptr]*node
	products map[string]*node
	print    string
}

// node is a subschema, or several that all apply. Its meaning is worked out on
// demand, so that a recursive schema is a finite graph.
type node struct {
	doc   *document
	id    int
	raw   any
	parts []*node

	busy, done bool
	shapes     []*shape         // a value fits if it has one of them
	notes      map[string][]any // the keywords that refuse no value
}

func newDocument(raw any, work *budget) *document {
	d := &document{raw: raw, work: work, nodes: map[uintptr]*node{}, products: map[string]*node{}}
	d.old = strings.Contains(jsonval.String(raw, "$schema"), "/draft-0")
	d.all, d.none = &node{doc: d, id: -1, raw: true}, &node{doc: d, id: -2, raw: false}
	eachSchema(raw, func(s jsonval.Object) {
		d.rebased = d.rebased || jsonval.String(s, "$id") != "" && identity(s) != identity(jsonval.Map(raw))
	})
	d.root = d.node(raw)
	return d
}

func identity(s jsonval.Object) uintptr { return reflect.ValueOf(s).Pointer() }

func (d *document) node(raw any) *node {
	s := jsonval.Map(raw)
	for hops := 0; len(s) == 1 && hops < maxDepth; hops++ {
		target := d.resolve(jsonval.String(s, "$ref"))
		if target == nil {
			break
		}
		raw, s = target, jsonval.Map(target)
	}
	switch {
	case raw == false:
		return d.none
	case raw == nil || raw == true || s != nil && len(s) == 0:
		return d.all
	case s == nil:
		return &node{doc: d, id: -3, raw: raw}
	}
	if d.nodes[identity(s)] == nil {
		d.nodes[identity(s)] = &node{doc: d, id: len(d.nodes), raw: s}
	}
	return d.nodes[identity(s)]
}

func (d *document) list(raw any) (nodes []*node) {
	for _, item := range jsonval.Array(raw) {
		nodes = append(nodes, d.node(item))
	}
	return nodes
}

// resolve returns what a local reference leads to, or nil.
func (d *document) resolve(ref string) (target any) {
	fragment, local := strings.CutPrefix(ref, "#")
	fragment, err := url.PathUnescape(fragment)
	if !local || err != nil || d.rebased {
		return nil
	}
	if fragment != "" && fragment[0] != '/' {
		eachSchema(d.raw, func(s jsonval.Object) {
			if d.work.spend(1); s["$anchor"] == fragment {
				target = s
			}
		})
		return target
	}
	return jsonval.At(d.raw, fragment)
}

// both returns the node whose values fit a and b.
func (d *document) both(a, b *node) *node {
	switch {
	case a == d.all || b == d.none || a == b:
		return b
	case b == d.all || a == d.none:
		return a
	}
	var parts []*node
	for _, n := range []*node{a, b} {
		if parts = append(parts, n.parts...); n.parts == nil {
			parts = append(parts, n)
		}
	}
	slices.SortFunc(parts, func(a, b *node) int { return a.id - b.id })
	parts = slices.Compact(parts)
	var ids []int
	var raws []any
	for _, part := range parts {
		ids, raws = append(ids, part.id), append(raws, part.raw)
	}
	key := fmt.Sprint(ids)
	if d.work.spend(len(parts)); d.products[key] == nil {
		d.products[key] = &node{doc: d, parts: parts, raw: jsonval.Object{"allOf": raws}}
	}
	return d.products[key]
}

// tied returns a condition that holds in another document only if that says the same throughout.
func (d *document) tied(keyword string, shown any) *condition {
	if d.print == "" {
		d.print = fingerprint(d.raw)
	}
	return &condition{keyword: keyword, text: d.print + jsonval.Key(shown), shown: shown}
}

// expand returns the shapes of a node, with references and combinations multiplied out.
func (n *node) expand() []*shape {
	d := n.doc
	if n.done || n == d.none || !d.work.spend(1) {
		return n.shapes
	}
	if n.busy { // its references go round in a circle
		return d.shapesOf(nil, d.tied("$ref", jsonval.Get(n.raw, "$ref")))
	}
	n.busy, n.notes = true, map[string][]any{}
	d.work.depth++
	defer func() { n.done = true; d.work.depth-- }()

	raw := jsonval.Map(n.raw)
	s, parts := raw, slices.Clone(n.parts)
	var general []*condition
	if ref, ok := raw["$ref"]; ok {
		if target := d.resolve(jsonval.String(ref)); target != nil {
			parts = append(parts, d.node(target))
		} else if strings.Contains(jsonval.String(ref), "://") && !d.rebased && !jsonval.Has(d.raw, "$id") {
			general = append(general, &condition{keyword: "$ref", text: jsonval.Key(ref), shown: ref})
		} else {
			general = append(general, d.tied("$ref", ref))
		}
		if d.old {
			s = nil // these drafts ignore what stands beside a reference
		}
	}
	if raw == nil && n != d.all {
		general = append(general, &condition{keyword: "type", text: jsonval.Key(n.raw), shown: n.raw})
	}
	n.shapes = d.shapesOf(s, append(general, d.generalConditions(s)...)...)
	if not := s["not"]; not != nil && d.node(not) == d.all { // how zod 3 writes undefined
		n.shapes = nil
	}
	for _, part := range append(parts, d.list(s["allOf"])...) {
		n.shapes = d.intersect(n.shapes, part.expand())
		n.inherit(part)
	}
	for _, keyword := range []string{"anyOf", "oneOf"} {
		if jsonval.Array(s, keyword) == nil {
			continue
		}
		var union []*shape
		for _, branch := range d.list(s[keyword]) {
			for _, one := range branch.expand() {
				marked := *one
				marked.union, marked.branch = keyword, branch.raw
				union = append(union, &marked)
			}
			if n.inherit(branch); !d.work.spend(len(branch.shapes)) {
				return nil
			}
		}
		n.shapes = d.intersect(n.shapes, union)
	}
	for keyword, values := range n.notes {
		n.notes[keyword] = sortedSet(values)
	}
	maps.Copy(n.notes, notesOf(raw, s, d.old))
	return n.shapes
}

func (n *node) inherit(from *node) {
	for keyword, values := range from.notes {
		n.notes[keyword] = append(n.notes[keyword], values...)
	}
}

// notesOf returns the keywords of raw that refuse no value. s is the part of raw that is in force.
func notesOf(raw, s jsonval.Object, old bool) map[string][]any {
	notes := map[string][]any{}
	for keyword, v := range raw {
		switch keyword {
		case "$ref", "$defs", "definitions", "$anchor":
			continue
		case "deprecated", "readOnly", "writeOnly", "nullable":
			if v == false {
				continue
			}
		case "prefixItems":
			if !old {
				continue
			}
		case "type", "enum", "const", "allOf", "anyOf", "oneOf", "not", "if", "then", "else", "format", "pattern",
			"minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf", "minLength", "maxLength",
			"items", "additionalItems", "minItems", "maxItems", "uniqueItems", "contains", "minContains", "maxContains",
			"properties", "required", "additionalProperties", "patternProperties", "propertyNames", "minProperties",
			"maxProperties", "dependencies", "dependentRequired", "dependentSchemas", "unevaluatedProperties",
			"unevaluatedItems", "$dynamicRef", "$recursiveRef", "contentEncoding", "contentMediaType":
			if s != nil {
				continue
			}
		}
		notes[keyword] = []any{v}
	}
	return notes
}
