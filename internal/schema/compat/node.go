package compat

import (
	"maps"
	"slices"

	"github.com/mcpconform/mcpconform/internal/text/jsonval"
)

// A node is a subschema, or several that all apply. Its meaning is worked out on
// demand, so that a recursive schema is a finite graph.
type node struct {
	doc   *document
	id    int
	raw   any
	parts []*node // Only an intersection has parts.

	expanding, expanded bool
	shapes              []*shape         // A value fits if it has one of these.
	annotations         map[string][]any // These keywords refuse no value.
}

// expand returns the shapes of a node, with references and combinations multiplied out.
func (n *node) expand() []*shape {
	d := n.doc
	if n.expanded || n == d.nothing || !d.work.spend(1) {
		return n.shapes
	}
	if n.expanding { // Its references go round in a circle.
		return d.shapesOf(nil, d.dependentOnAll("$ref", jsonval.Get(n.raw, "$ref")))
	}
	n.expanding = true
	n.annotations = map[string][]any{}
	d.work.depth++
	defer func() {
		n.expanded = true
		d.work.depth--
	}()

	raw := jsonval.Map(n.raw)
	oldDraft := d.index.IsDraft7OrOlder(raw)
	inForce := raw
	parts := slices.Clone(n.parts)
	var conditions []*condition
	if ref, ok := raw["$ref"]; ok {
		target, external := d.follow(raw)
		switch {
		case target != nil:
			parts = append(parts, d.node(target))
		case external:
			conditions = append(conditions, &condition{keyword: "$ref", text: jsonval.Key(ref), written: ref})
		default:
			conditions = append(conditions, d.dependentOnAll("$ref", ref))
		}
		if oldDraft {
			inForce = nil // These drafts ignore what stands beside a reference.
		}
	}
	if raw == nil && n != d.anything { // It is no schema at all, so only its like can match it.
		conditions = append(conditions, &condition{keyword: "type", text: jsonval.Key(n.raw), written: n.raw})
	}
	n.shapes = d.shapesOf(inForce, append(conditions, d.generalConditions(inForce)...)...)
	if not := inForce["not"]; not != nil && d.node(not) == d.anything { // This is how zod 3 writes undefined.
		n.shapes = nil
	}
	for _, part := range append(parts, d.nodesOf(inForce["allOf"])...) {
		n.shapes = d.intersect(n.shapes, part.expand())
		n.inheritAnnotations(part)
	}
	for _, keyword := range []string{"anyOf", "oneOf"} {
		if branches := jsonval.Array(inForce, keyword); branches != nil && !n.applyUnion(keyword, branches) {
			return nil
		}
	}
	for keyword, values := range n.annotations {
		n.annotations[keyword] = jsonval.SortedSet(values)
	}
	maps.Copy(n.annotations, annotationsOf(raw, inForce, oldDraft))
	return n.shapes
}

// applyUnion narrows the node to the values that fit one of the branches.
// It reports false if the budget runs out.
func (n *node) applyUnion(keyword string, branches []any) bool {
	var union []*shape
	for _, branch := range n.doc.nodesOf(branches) {
		for _, one := range branch.expand() {
			marked := *one
			marked.union = keyword
			marked.branch = branch.raw
			union = append(union, &marked)
		}
		n.inheritAnnotations(branch)
		if !n.doc.work.spend(len(branch.shapes)) {
			return false
		}
	}
	n.shapes = n.doc.intersect(n.shapes, union)
	return true
}

func (n *node) inheritAnnotations(from *node) {
	for keyword, values := range from.annotations {
		n.annotations[keyword] = append(n.annotations[keyword], values...)
	}
}

// annotationsOf returns the keywords of raw that refuse no value. inForce is raw
// itself, or nil if the draft ignores these keywords because of a $ref beside them.
func annotationsOf(raw, inForce jsonval.Object, oldDraft bool) map[string][]any {
	annotations := map[string][]any{}
	for keyword, v := range raw {
		switch keyword {
		case "$ref", "$defs", "definitions", "$anchor":
			continue
		case "deprecated", "readOnly", "writeOnly", "nullable":
			if v == false {
				continue
			}
		case "prefixItems":
			if !oldDraft {
				continue
			}
		case "type", "enum", "const", "allOf", "anyOf", "oneOf", "not", "if", "then", "else", "format", "pattern",
			"minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf", "minLength", "maxLength",
			"items", "additionalItems", "minItems", "maxItems", "uniqueItems", "contains", "minContains", "maxContains",
			"properties", "required", "additionalProperties", "patternProperties", "propertyNames", "minProperties",
			"maxProperties", "dependencies", "dependentRequired", "dependentSchemas", "unevaluatedProperties",
			"unevaluatedItems", "$dynamicRef", "$recursiveRef", "contentEncoding", "contentMediaType":
			if inForce != nil {
				continue
			}
		}
		annotations[keyword] = []any{v}
	}
	return annotations
}
