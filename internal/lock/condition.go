package lock

import (
	"math/big"
	"slices"

	"github.com/mcpconform/mcpconform/internal/text/jsonval"
)

// condition is a demand on a value that is not reasoned about: it is known to
// hold only where the same one does.
type condition struct {
	keyword string
	text    string  // with subs, its identity
	subs    []*node // the schemas in it
	shown   any
	plain   bool   // adding it certainly narrows
	tag     string // the property that chooses among the branches of a oneOf
}

type typedCondition struct {
	condition *condition
	kind      string
}

// generalConditions returns those that apply to every type.
func (d *document) generalConditions(s jsonval.Object) (all []*condition) {
	if not, ok := s["not"]; ok {
		all = append(all, &condition{keyword: "not", subs: []*node{d.node(not)}, shown: not})
	}
	if jsonval.Has(s, "if") {
		subs := []*node{d.node(s["if"]), d.node(s["then"]), d.node(s["else"])}
		all = append(all, &condition{keyword: "if", subs: subs, shown: pick(s, "if", "then", "else")})
	}
	if branches := d.list(s["oneOf"]); branches != nil {
		all = append(all, &condition{keyword: "oneOf", subs: branches, shown: s["oneOf"], tag: discriminator(s)})
	}
	for _, keyword := range []string{"$dynamicRef", "$recursiveRef"} {
		if ref, ok := s[keyword]; ok {
			all = append(all, d.tied(keyword, ref))
		}
	}
	return all
}

// conditions returns those that apply to one type.
func (d *document) conditions(kind string, s jsonval.Object) (all []*condition) {
	plain := func(keywords ...string) {
		for _, keyword := range keywords {
			if v := s[keyword]; v != nil && v != false && v != "" {
				all = append(all, &condition{keyword: keyword, text: valueKey(v), shown: v, plain: true})
			}
		}
	}
	switch kind {
	case "number":
		plain("multipleOf", "format")
	case "string":
		plain("pattern", "format", "contentEncoding", "contentMediaType")
	case "array":
		if plain("uniqueItems"); jsonval.Has(s, "contains") {
			text := jsonval.Key(pick(s, "minContains", "maxContains"))
			all = append(all, &condition{keyword: "contains", text: text, subs: []*node{d.node(s["contains"])}, shown: pick(s, "contains", "minContains", "maxContains")})
		}
		if v, ok := s["unevaluatedItems"]; ok && v != true {
			all = append(all, d.tied("unevaluatedItems", v))
		}
	case "object":
		return d.objectConditions(s)
	}
	return all
}

func (d *document) objectConditions(s jsonval.Object) (all []*condition) {
	if v, ok := s["propertyNames"]; ok && !equal(v, jsonval.Object{"type": "string"}) {
		all = append(all, &condition{keyword: "propertyNames", subs: []*node{d.node(v)}, shown: v})
	}
	if v, ok := s["unevaluatedProperties"]; ok && v != true && (d.old || !standsAlone(s)) {
		all = append(all, d.tied("unevaluatedProperties", v))
	}
	for _, keyword := range []string{"dependencies", "dependentRequired", "dependentSchemas"} {
		entries := jsonval.Map(s, keyword)
		for _, name := range sortedKeys(entries) {
			c := &condition{keyword: keyword, text: step(name), shown: entries}
			if names := jsonval.Array(entries, name); names != nil {
				c.text += jsonval.Key(sortedSet(names))
			} else {
				c.subs = []*node{d.node(entries[name])}
			}
			all = append(all, c)
		}
	}
	if patterns := jsonval.Map(s, "patternProperties"); len(patterns) > 0 {
		c := &condition{keyword: "patternProperties", subs: []*node{d.node(s["additionalProperties"])}, shown: pick(s, "patternProperties", "additionalProperties")}
		for _, pattern := range sortedKeys(patterns) {
			c.text, c.subs = c.text+step(pattern), append(c.subs, d.node(patterns[pattern]))
		}
		if c.subs[0] != d.all { // which properties are additional depends on the declared ones too
			for _, name := range sortedKeys(jsonval.Map(s, "properties")) {
				c.text += " " + step(name)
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

// standsAlone reports whether unevaluatedProperties would mean additionalProperties in s.
func standsAlone(s jsonval.Object) bool {
	return len(pick(s, "additionalProperties", "patternProperties", "$ref", "$dynamicRef", "allOf", "anyOf", "oneOf", "if", "dependentSchemas")) == 0
}

func pick(s jsonval.Object, keywords ...string) jsonval.Object {
	picked := jsonval.Object{}
	for _, keyword := range keywords {
		if v, ok := s[keyword]; ok {
			picked[keyword] = v
		}
	}
	return picked
}

// meets returns a breaking finding unless every value of narrow meets c.
func (p *prover) meets(narrow *shape, c *condition) []finding {
	if c.keyword == "oneOf" && p.exclusive(c, narrow.kind) || c.keyword == "multipleOf" && narrow.multipleOf(exactly(c.shown)) {
		return nil
	}
	f := finding{kind: Breaking, path: step(c.keyword), wide: c.shown}
	for _, own := range narrow.conditions {
		if own.keyword != c.keyword {
			continue
		}
		if notes, ok := p.same(own, c); ok {
			return notes
		}
		if c.keyword == "propertyNames" && !breaks(p.fits(own.subs[0], c.subs[0], exact)) {
			return nil
		}
		f.narrow = own.shown
	}
	switch {
	case c.keyword == "oneOf":
		f.why = "cannot decide: the branches may overlap, and a value must fit exactly one"
	case c.plain && f.narrow == nil || c.keyword == "multipleOf":
	case c.keyword != "pattern" && equal(f.narrow, c.shown):
		f.why = "cannot decide: " + c.keyword + " depends on another part of the schema, which has changed"
	default:
		f.why = "cannot decide which values a change of " + c.keyword + " affects"
	}
	return []finding{f}
}

// same reports whether two conditions mean the same, and how their wording differs.
func (p *prover) same(a, b *condition) (notes []finding, ok bool) {
	if a.text != b.text || len(a.subs) != len(b.subs) {
		return nil, false
	}
	alike := func(x, y *node) bool { return !breaks(p.fits(x, y, exact)) && !breaks(p.fits(y, x, exact)) }
	left := slices.Clone(b.subs)
	for _, sub := range a.subs {
		at := 0
		if a.keyword == "oneOf" {
			at = slices.IndexFunc(left, func(other *node) bool { return alike(sub, other) })
		} else {
			notes = append(notes, under(step(a.keyword), p.fits(sub, left[0], exact))...)
		}
		if at < 0 || !alike(sub, left[at]) {
			return nil, false
		}
		left = slices.Delete(left, at, at+1)
	}
	return notes, true
}

// exclusive reports whether no value of a type fits two branches of a oneOf, which is then an anyOf.
func (p *prover) exclusive(c *condition, kind string) bool {
	verdict, known := p.exclusives[typedCondition{c, kind}]
	if !known {
		verdict = true
		for i, a := range c.subs {
			verdict = verdict && !slices.ContainsFunc(c.subs[:i], func(b *node) bool { return !allDisjoint(a, b, kind) && !toldApart(a, b, kind, c.tag) })
		}
		p.exclusives[typedCondition{c, kind}] = verdict
	}
	return verdict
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
		listed = listed && divides(exactly(v))
	}
	return listed || s.integer && divides(big.NewRat(1, 1)) ||
		slices.ContainsFunc(s.conditions, func(c *condition) bool { return c.keyword == "multipleOf" && divides(exactly(c.shown)) })
}
