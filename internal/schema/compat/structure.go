package compat

import (
	"fmt"
	"math/big"
	"slices"

	"github.com/mcpconform/mcpconform/internal/text/jsonval"
)

// compareShapes compares two shapes of one type. If narrow lists its values, the caller judges those.
// top says that the shapes belong to the root of the schema.
func (p *prover) compareShapes(narrow, wide *shape, side side, top bool) (found []finding) {
	if narrow.values == nil {
		if wide.values != nil && !listsRange(wide, narrow) {
			found = append(found, finding{verdict: Breaking, path: ".enum"})
		}
		if wide.integer && !narrow.multipleOf(big.NewRat(1, 1)) {
			found = append(found, finding{verdict: Breaking, path: ".type"})
		}
		if !narrow.low.within(wide.low, 1) {
			found = append(found, boundFinding(narrow.low, wide.low))
		}
		if !narrow.high.within(wide.high, -1) {
			found = append(found, boundFinding(narrow.high, wide.high))
		}
	} else {
		side = exact // A listed object may hold anything, declared or not.
	}
	for _, c := range wide.conditions {
		found = append(found, p.compareCondition(narrow, c)...)
	}
	switch narrow.kind {
	case "array":
		return append(found, p.compareItems(narrow, wide, side)...)
	case "object":
		names := append(jsonval.SortedKeys(narrow.properties, wide.properties), jsonval.SortedKeys(wide.required)...)
		slices.Sort(names)
		for _, name := range slices.Compact(names) {
			found = append(found, under(".properties"+jsonval.PathStep(name), p.compareProperty(narrow, wide, name, side, top))...)
		}
		return append(found, under(".additionalProperties", p.fits(narrow.rest, wide.rest, side))...)
	}
	return found
}

// listsRange reports whether wide lists every integer that narrow's bounds allow.
func listsRange(wide, narrow *shape) bool {
	if !narrow.integer || narrow.low == nil || narrow.high == nil {
		return false
	}
	for n := new(big.Rat).Set(narrow.low.at); n.Cmp(narrow.high.at) <= 0; n.Add(n, big.NewRat(1, 1)) {
		if wide.values[n.RatString()] == nil {
			return false
		}
	}
	return true
}

func (p *prover) compareItems(narrow, wide *shape, side side) (found []finding) {
	last := max(len(narrow.prefix), len(wide.prefix))
	for i := range last + 1 {
		if narrow.high != nil && narrow.high.at.Cmp(big.NewRat(int64(i), 1)) <= 0 {
			break
		}
		path := ".items"
		if i < last {
			path = fmt.Sprintf(".prefixItems[%d]", i)
		}
		found = append(found, under(path, p.fits(narrow.item(i), wide.item(i), side))...)
	}
	return found
}

func (p *prover) compareProperty(narrow, wide *shape, name string, side side, top bool) (found []finding) {
	n, w := narrow.properties[name], wide.properties[name]
	switch {
	case n != nil && w != nil:
		found = p.fits(n, w, side)
	case n != nil || w != nil:
		found = []finding{p.declaredByOne(narrow, wide, name, side, top)}
		if breaks(found) {
			return found
		}
	}
	if wide.required[name] && !narrow.required[name] {
		return append(slices.Clip(found), finding{verdict: Breaking, path: ".required", narrow: false, wide: true})
	}
	return found
}

// declaredByOne judges a property that only one of the two shapes declares.
func (p *prover) declaredByOne(narrow, wide *shape, name string, side side, top bool) finding {
	n, w := narrow.properties[name], wide.properties[name]
	f := finding{verdict: Breaking}
	if n != nil {
		f.narrow = n.raw
	} else {
		f.wide = w.raw
	}
	switch {
	case side == exact:
		// Without an assumption about clients, nothing shows that it is harmless.
	case side == input && w == nil, side == output && n == nil:
		f.why = "the property was removed"
	case side == input && wide.required[name] && !narrow.required[name]:
		f.why = "a required property was added"
	case side == input && narrow.isRecord(top) && !narrow.required[name],
		side == output && len(wide.rest.expand()) == 0,
		!breaks(p.fits(narrow.property(name), wide.property(name), side)):
		f.verdict = Compatible
		f.why = "a property was added"
	default:
		f.why = "the name was free for other values before"
	}
	return f
}

// isRecord reports whether clients keep to an object's declared properties. They
// do not in a map, nor in a nested object that declares none.
func (s *shape) isRecord(top bool) bool {
	patterned := slices.ContainsFunc(s.conditions, func(c *condition) bool { return c.keyword == "patternProperties" })
	return s.rest == s.rest.doc.anything && !patterned && (top || len(s.properties) > 0)
}
