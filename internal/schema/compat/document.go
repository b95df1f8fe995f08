package compat

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/mcpconform/mcpconform/internal/schema"
	"github.com/mcpconform/mcpconform/internal/text/jsonval"
)

// Limits on the comparison of one pair of schemas.
const (
	maxWork  = 500_000
	maxDepth = 200
)

// A budget counts the steps of one comparison. Once it is overdrawn, no result means anything.
type budget struct{ left, depth int }

// spend reports whether the work may go on.
func (b *budget) spend(steps int) bool {
	b.left -= steps
	if b.depth > maxDepth {
		b.left = -1
	}
	return b.left >= 0
}

// A document is a whole schema, with the nodes that have been made of it so far.
type document struct {
	raw   any
	index *schema.Document
	work  *budget

	root     *node
	anything *node // The schema true.
	nothing  *node // The schema false.

	nodes         map[uintptr]*node // By the schema.Identity of the subschema.
	intersections map[string]*node  // By the ids of the parts.
	fingerprint   string            // It is empty until it is needed.
}

func newDocument(raw any, work *budget) *document {
	d := &document{raw: raw, index: schema.NewDocument(raw), work: work, nodes: map[uintptr]*node{}, intersections: map[string]*node{}}
	d.anything = &node{doc: d, id: -1, raw: true}
	d.nothing = &node{doc: d, id: -2, raw: false}
	d.root = d.node(raw)
	return d
}

// node returns the node of a subschema. One that is nothing but a $ref shares the node of its target.
func (d *document) node(raw any) *node {
	for range maxDepth {
		s := jsonval.Map(raw)
		if len(s) != 1 {
			break
		}
		target, _ := d.follow(s)
		if target == nil {
			break
		}
		raw = target
	}
	s := jsonval.Map(raw)
	switch {
	case raw == false:
		return d.nothing
	case raw == nil || raw == true || s != nil && len(s) == 0:
		return d.anything
	case s == nil:
		return &node{doc: d, id: -3, raw: raw}
	}
	key := schema.Identity(s)
	if d.nodes[key] == nil {
		d.nodes[key] = &node{doc: d, id: len(d.nodes), raw: s}
	}
	return d.nodes[key]
}

// nodesOf returns the nodes of an array of subschemas.
func (d *document) nodesOf(raw any) []*node {
	var nodes []*node
	for _, item := range jsonval.Array(raw) {
		nodes = append(nodes, d.node(item))
	}
	return nodes
}

// follow returns what the $ref of s leads to, or nil. external reports that it is
// the full URL of another document, and so means the same in any schema.
func (d *document) follow(s jsonval.Object) (target any, external bool) {
	ref, isString := s["$ref"].(string)
	if !isString {
		return nil, false
	}
	target, err := d.index.Resolve(s, ref)
	return target, errors.Is(err, schema.ErrExternal) && strings.Contains(ref, "://")
}

// intersection returns the node whose values fit both a and b.
func (d *document) intersection(a, b *node) *node {
	switch {
	case a == d.anything || b == d.nothing || a == b:
		return b
	case b == d.anything || a == d.nothing:
		return a
	}
	var parts []*node
	for _, n := range []*node{a, b} {
		if n.parts == nil {
			parts = append(parts, n)
		} else {
			parts = append(parts, n.parts...)
		}
	}
	slices.SortFunc(parts, func(a, b *node) int { return a.id - b.id })
	parts = slices.Compact(parts)
	d.work.spend(len(parts))

	var ids []int
	var raws []any
	for _, part := range parts {
		ids = append(ids, part.id)
		raws = append(raws, part.raw)
	}
	key := fmt.Sprint(ids)
	if d.intersections[key] == nil {
		d.intersections[key] = &node{doc: d, parts: parts, raw: jsonval.Object{"allOf": raws}}
	}
	return d.intersections[key]
}

// dependentOnAll returns the condition for a keyword whose meaning may depend on any part
// of the document. It holds in another document only if that says the same throughout.
func (d *document) dependentOnAll(keyword string, written any) *condition {
	if d.fingerprint == "" {
		d.fingerprint = fingerprint(d.raw)
	}
	return &condition{keyword: keyword, text: d.fingerprint + jsonval.Key(written), written: written}
}
