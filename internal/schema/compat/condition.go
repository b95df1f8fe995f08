package compat

import (
	"math/big"
	"slices"

	"github.com/mcpconform/mcpconform/internal/text/jsonval"
)

// A condition is a demand on a value that is not reasoned about: it is known to
// hold only where the same one does.
type condition struct {
	keyword    string
	text       string // Two conditions are the same if this is equal and their subschemas are alike.
	subschemas []*node
	written    any    // What the schema says, for reports.
	narrows    bool   // Adding the condition certainly refuses some value.
	tag        string // The property that chooses among the branches of a oneOf.
}

type typedCondition struct {
	condition *condition
	kind      string
}

// generalConditions returns the conditions in s that apply to every type.
func (d *document) generalConditions(s jsonval.Object) (all []*condition) {
	if not, ok := s["not"]; ok {
		all = append(all, &condition{keyword: "not", subschemas: []*node{d.node(not)}, written: not})
	}
	if jsonval.Has(s, "if") {
		subschemas := []*node{d.node(s["if"]), d.node(s["then"]), d.node(s["else"])}
		all = append(all, &condition{keyword: "if", subschemas: subschemas, written: pick(s, "if", "then", "else")})
	}
	if branches := d.nodesOf(s["oneOf"]); branches != nil {
		all = append(all, &condition{keyword: "oneOf", subschemas: branches, written: s["oneOf"], tag: discriminator(s)})
	}
	for _, keyword := range []string{"$dynamicRef", "$recursiveRef"} {
		if ref, ok := s[keyword]; ok {
			all = append(all, d.dependentOnAll(keyword, ref))
		}
	}
	return all
}

// conditions returns the conditions in s that apply to one type.
func (d *document) conditions(kind string, s jsonval.Object) (all []*condition) {
	addSimple := func(keywords ...string) {
		for _, keyword := range keywords {
			if v := s[keyword]; v != nil && v != false && v != "" {
				all = append(all, &condition{keyword: keyword, text: valueKey(v), written: v, narrows: true})
			}
		}
	}
	switch kind {
	case "number":
		addSimple("multipleOf", "format")
	case "string":
		addSimple("pattern", "format", "contentEncoding", "contentMediaType")
	case "array":
		addSimple("uniqueItems")
		if jsonval.Has(s, "contains") {
			text := jsonval.Key(pick(s, "minContains", "maxContains"))
			all = append(all, &condition{keyword: "contains", text: text, subschemas: []*node{d.node(s["contains"])}, written: pick(s, "contains", "minContains", "maxContains")})
		}
		if v, ok := s["unevaluatedItems"]; ok && v != true {
			all = append(all, d.dependentOnAll("unevaluatedItems", v))
		}
	case "object":
		return d.objectConditions(s)
	}
	return all
}

func (d *document) objectConditions(s jsonval.Object) (all []*condition) {
	if v, ok := s["propertyNames"]; ok && !jsonval.Equal(v, jsonval.Object{"type": "string"}) {
		all = append(all, &condition{keyword: "propertyNames", subschemas: []*node{d.node(v)}, written: v})
	}
	if v, ok := s["unevaluatedProperties"]; ok && v != true && !d.unevaluatedMeansAdditional(s) {
		all = append(all, d.dependentOnAll("unevaluatedProperties", v))
	}
	for _, keyword := range []string{"dependencies", "dependentRequired", "dependentSchemas"} {
		entries := jsonval.Map(s, keyword)
		for _, name := range jsonval.SortedKeys(entries) {
			c := &condition{keyword: keyword, text: jsonval.PathStep(name), written: entries}
			if names := jsonval.Array(entries, name); names != nil {
				c.text += jsonval.Key(jsonval.SortedSet(names))
			} else {
				c.subschemas = []*node{d.node(entries[name])}
			}
			all = append(all, c)
		}
	}
	if patterns := jsonval.Map(s, "patternProperties"); len(patterns) > 0 {
		c := &condition{keyword: "patternProperties", subschemas: []*node{d.node(s["additionalProperties"])}, written: pick(s, "patternProperties", "additionalProperties")}
		for _, pattern := range jsonval.SortedKeys(patterns) {
			c.text += jsonval.PathStep(pattern)
			c.subschemas = append(c.subschemas, d.node(patterns[pattern]))
		}
		if c.subschemas[0] != d.anything { // Which properties are additional depends on the declared ones too.
			for _, name := range jsonval.SortedKeys(jsonval.Map(s, "properties")) {
				c.text += " " + jsonval.PathStep(name)
			}
		}
		all = append(all, c)
	}
	return all
}

// discriminator returns the property by which a oneOf chooses its branch, or "". A value must
// have it, even though pydantic does not list it as required when the branches give it a default.
func discriminator(s jsonval.Object) string {
	if jsonval.Array(s, "oneOf") == nil {
		return ""
	}
	return jsonval.String(s, "discriminator", "propertyName")
}

// unevaluatedMeansAdditional reports whether unevaluatedProperties would mean additionalProperties in s.
func (d *document) unevaluatedMeansAdditional(s jsonval.Object) bool {
	others := pick(s, "additionalProperties", "patternProperties", "$ref", "$dynamicRef", "allOf", "anyOf", "oneOf", "if", "dependentSchemas")
	return len(others) == 0 && !d.index.IsDraft7OrOlder(s)
}

// pick returns the part of s that has these keywords.
func pick(s jsonval.Object, keywords ...string) jsonval.Object {
	picked := jsonval.Object{}
	for _, keyword := range keywords {
		if v, ok := s[keyword]; ok {
			picked[keyword] = v
		}
	}
	return picked
}

// compareCondition returns a breaking finding unless every value of narrow meets c.
func (p *prover) compareCondition(narrow *shape, c *condition) []finding {
	if c.keyword == "oneOf" && p.branchesExclude(c, narrow.kind) || c.keyword == "multipleOf" && narrow.multipleOf(exactNumber(c.written)) {
		return nil
	}
	f := finding{verdict: Breaking, path: jsonval.PathStep(c.keyword), wide: c.written}
	for _, own := range narrow.conditions {
		if own.keyword != c.keyword {
			continue
		}
		if wording, ok := p.sameCondition(own, c); ok {
			return wording
		}
		if c.keyword == "propertyNames" && !breaks(p.fits(own.subschemas[0], c.subschemas[0], exact)) {
			return nil
		}
		f.narrow = own.written
	}
	switch {
	case c.keyword == "oneOf":
		f.why = "cannot decide: the branches may overlap, and a value must fit exactly one"
	case c.narrows && f.narrow == nil || c.keyword == "multipleOf":
		// The change certainly breaks, so the caller's general reason applies.
	case c.keyword != "pattern" && jsonval.Equal(f.narrow, c.written):
		f.why = "cannot decide: " + c.keyword + " depends on another part of the schema, which has changed"
	default:
		f.why = "cannot decide which values a change of " + c.keyword + " affects"
	}
	return []finding{f}
}

// sameCondition reports whether two conditions mean the same, and how their wording differs.
func (p *prover) sameCondition(a, b *condition) (wording []finding, ok bool) {
	if a.text != b.text || len(a.subschemas) != len(b.subschemas) {
		return nil, false
	}
	alike := func(x, y *node) bool { return !breaks(p.fits(x, y, exact)) && !breaks(p.fits(y, x, exact)) }
	unmatched := slices.Clone(b.subschemas)
	for _, sub := range a.subschemas {
		at := 0
		if a.keyword == "oneOf" {
			at = slices.IndexFunc(unmatched, func(other *node) bool { return alike(sub, other) })
		} else {
			wording = append(wording, under(jsonval.PathStep(a.keyword), p.fits(sub, unmatched[0], exact))...)
		}
		if at < 0 || !alike(sub, unmatched[at]) {
			return nil, false
		}
		unmatched = slices.Delete(unmatched, at, at+1)
	}
	return wording, true
}

// branchesExclude reports whether no value of a type fits two branches of a oneOf, which is then an anyOf.
func (p *prover) branchesExclude(c *condition, kind string) bool {
	key := typedCondition{c, kind}
	if exclusive, known := p.exclusives[key]; known {
		return exclusive
	}
	exclusive := true
	for i, a := range c.subschemas {
		overlaps := func(b *node) bool { return !allDisjoint(a, b, kind) && !toldApart(a, b, kind, c.tag) }
		if slices.ContainsFunc(c.subschemas[:i], overlaps) {
			exclusive = false
			break
		}
	}
	p.exclusives[key] = exclusive
	return exclusive
}

// toldApart reports whether no objects of a and b have the same value in the property tag.
func toldApart(a, b *node, kind, tag string) bool {
	if kind != "object" || tag == "" {
		return false
	}
	for _, x := range a.expand() {
		for _, y := range b.expand() {
			if x.kind == kind && y.kind == kind && !allDisjoint(x.property(tag), y.property(tag), "") {
				return false
			}
		}
	}
	return true
}

// multipleOf reports whether every value of s is a multiple of unit.
func (s *shape) multipleOf(unit *big.Rat) bool {
	divides := func(n *big.Rat) bool {
		return n != nil && unit != nil && unit.Sign() > 0 && new(big.Rat).Quo(n, unit).IsInt()
	}
	listed := s.values != nil
	for _, v := range s.values {
		listed = listed && divides(exactNumber(v))
	}
	return listed || s.integer && divides(big.NewRat(1, 1)) ||
		slices.ContainsFunc(s.conditions, func(c *condition) bool { return c.keyword == "multipleOf" && divides(exactNumber(c.written)) })
}
