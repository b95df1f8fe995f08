package schema

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"

	"github.com/santhosh-tekuri/jsonschema/v6"
)

// A node is a compiled subschema with the subschemas that it applies.
type node struct {
	schema  *jsonschema.Schema
	inPlace []*node // Applied to the same value.
	inner   []edge  // Applied to its members or items.

	flat      visit // The cost on one value, which flatten works out.
	deep      visit // The cost along a path into a value, which deepCost works out.
	recursive bool  // Whether it leads into a cycle.
}

// An edge leads to the subschema for one member or item, or for any of them if slot is empty.
type edge struct {
	slot string
	to   *node
}

// A visit records how far one depth-first pass has got with a node.
type visit struct {
	begun, done bool
	cost        int
}

// A graph lists every subschema that validation can reach, in a fixed order.
type graph []*node

func newGraph(starts []*jsonschema.Schema) graph {
	var g graph
	known := map[*jsonschema.Schema]*node{}
	nodeOf := func(s *jsonschema.Schema) *node {
		if known[s] == nil {
			known[s] = &node{schema: s}
			g = append(g, known[s])
		}
		return known[s]
	}
	for _, s := range starts {
		nodeOf(s)
	}
	for i := 0; i < len(g); i++ {
		n := g[i]
		for _, s := range appliedInPlace(n.schema) {
			n.inPlace = append(n.inPlace, nodeOf(s))
		}
		eachInner(n.schema, func(slot string, sub any) {
			if s, _ := sub.(*jsonschema.Schema); s != nil {
				n.inner = append(n.inner, edge{slot, nodeOf(s)})
			}
		})
	}
	return g
}

func appliedInPlace(s *jsonschema.Schema) []*jsonschema.Schema {
	subs := slices.Concat([]*jsonschema.Schema{s.Ref, s.RecursiveRef, s.Not, s.If, s.Then, s.Else}, s.AllOf, s.AnyOf, s.OneOf)
	if s.DynamicRef != nil {
		subs = append(subs, s.DynamicRef.Ref)
	}
	for _, key := range slices.Sorted(maps.Keys(s.DependentSchemas)) {
		subs = append(subs, s.DependentSchemas[key])
	}
	for _, key := range slices.Sorted(maps.Keys(s.Dependencies)) {
		sub, _ := s.Dependencies[key].(*jsonschema.Schema)
		subs = append(subs, sub)
	}
	return slices.DeleteFunc(subs, func(sub *jsonschema.Schema) bool { return sub == nil })
}

// eachInner visits the keywords that apply to members or items. The library
// keeps some of them as a schema or a boolean, hence any.
func eachInner(s *jsonschema.Schema, visit func(slot string, sub any)) {
	for _, key := range slices.Sorted(maps.Keys(s.Properties)) {
		visit("."+key, s.Properties[key])
	}
	tuple, _ := s.Items.([]*jsonschema.Schema)
	for i, sub := range slices.Concat(tuple, s.PrefixItems) {
		visit(strconv.Itoa(i), sub)
	}
	byLocation := func(a, b *jsonschema.Schema) int { return cmp.Compare(a.Location, b.Location) }
	for _, sub := range slices.SortedFunc(maps.Values(s.PatternProperties), byLocation) {
		visit("", sub)
	}
	for _, sub := range []any{
		s.AdditionalProperties, s.UnevaluatedProperties, s.PropertyNames,
		s.Items, s.Items2020, s.AdditionalItems, s.UnevaluatedItems, s.Contains,
	} {
		visit("", sub)
	}
}

// checkExpansion refuses $refs that loop on one value or multiply beyond the limit.
func (g graph) checkExpansion(doc any) *Error {
	refuse := func(n *node, reason string) *Error {
		return &Error{TooComplex, namedValue{doc, "the schema"}.place(fragmentTokens(n.schema.Location)) + " " + reason}
	}
	tooMany := fmt.Sprintf("expands through $ref to more than %d subschemas", maxExpansion)
	for _, n := range g {
		if loop := n.flatten(); loop != nil {
			return refuse(loop, "leads back to itself through $ref, so no check against it can end")
		}
		if n.flat.cost > maxExpansion {
			return refuse(n, tooMany)
		}
	}
	if root := g[0]; root.deepCost() > maxExpansion {
		return refuse(root, tooMany)
	}
	return nil
}

// flatten counts the subschemas that n applies to one value, or returns a node
// that applies itself.
func (n *node) flatten() (loop *node) {
	if n.flat.done {
		return nil
	}
	if n.flat.begun {
		return n
	}
	n.flat = visit{begun: true, cost: 1}
	for _, sub := range n.inPlace {
		if loop := sub.flatten(); loop != nil {
			return loop
		}
		n.flat.cost = min(n.flat.cost+sub.flat.cost, maxExpansion+1)
	}
	n.flat.done = true
	return nil
}

// deepCost counts the subschemas that n applies along the costliest path into a
// value. Recursive parts are left to the meter: an honest grammar of expressions
// multiplies at each level just as a hostile schema does, and is cheap on real values.
func (n *node) deepCost() int {
	if n.deep.begun {
		n.recursive = n.recursive || !n.deep.done
		return n.deep.cost
	}
	n.deep.begun = true
	bySlot := map[string]int{}
	for applied, times := range n.applications() {
		for _, e := range applied.inner {
			if cost := e.to.deepCost(); e.to.recursive {
				n.recursive = true
			} else {
				bySlot[e.slot] = int(min(int64(bySlot[e.slot])+int64(times)*int64(cost), maxExpansion+1))
			}
		}
	}
	named := 0
	for slot, cost := range bySlot {
		if slot != "" {
			named = max(named, cost)
		}
	}
	n.deep.cost = min(n.flat.cost+bySlot[""]+named, maxExpansion+1)
	n.deep.done = true
	return n.deep.cost
}

// applications counts how often n applies each subschema to one value.
func (n *node) applications() map[*node]int {
	times := map[*node]int{n: 1}
	nodes := []*node{n}
	for i := 0; i < len(nodes); i++ {
		for _, sub := range nodes[i].inPlace {
			if _, seen := times[sub]; !seen {
				times[sub] = 0
				nodes = append(nodes, sub)
			}
		}
	}
	// A node costs more than any that it applies, so this order puts it first.
	slices.SortFunc(nodes, func(a, b *node) int { return b.flat.cost - a.flat.cost })
	for _, applied := range nodes {
		for _, sub := range applied.inPlace {
			times[sub] += times[applied]
		}
	}
	return times
}
