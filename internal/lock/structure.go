package lock

import (
	"fmt"
	"math/big"
	"slices"
)

// shapes compares two shapes of one type. If narrow lists its values, the caller judges those.
func (p *prover) shapes(narrow, wide *shape, side side, top bool) (found []finding) {
	if narrow.values == nil {
		if wide.values != nil && !listsRange(wide, narrow) {
			found = append(found, finding{kind: Breaking, path: ".enum"})
		}
		if wide.integer && !narrow.multipleOf(big.NewRat(1, 1)) {
			found = append(found, finding{kind: Breaking, path: ".type"})
		}
		if !narrow.low.within(wide.low, 1) {
			found = append(found, boundFinding(narrow.low, wide.low))
		}
		if !narrow.high.within(wide.high, -1) {
			found = append(found, boundFinding(narrow.high, wide.high))
		}
	} else {
		side = exact // a listed object may hold anything
	}
	for _, c := range wide.conditions {
		found = append(found, p.meets(narrow, c)...)
	}
	switch narrow.kind {
	case "array":
		return append(found, p.items(narrow, wide, side)...)
	case "object":
		names := append(sortedKeys(narrow.properties, wide.properties), sortedKeys(wide.required)...)
		slices.Sort(names)
		for _, name := range slices.Compact(names) {
			found = append(found, under(".properties"+step(name), p.property(narrow, wide, name, side, top))...)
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

func (p *prover) items(narrow, wide *shape, side side) (found []finding) {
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

func (p *prover) property(narrow, wide *shape, name string, side side, top bool) (found []finding) {
	n, w := narrow.properties[name], wide.properties[name]
	newlyRequired := wide.required[name] && !narrow.required[name]
	if (n == nil) == (w == nil) {
		if n != nil {
			found = p.fits(n, w, side)
		}
	} else {
		f := finding{kind: Breaking}
		if n != nil {
			f.narrow = n.raw
		} else {
			f.wide = w.raw
		}
		switch {
		case side == exact:
		case (side == input) == (w == nil):
			f.why = "the property was removed"
		case side == input && newlyRequired:
			f.why = "a required property was added"
		case side == input && narrow.isRecord(top) && !narrow.required[name],
			side == output && len(wide.rest.expand()) == 0,
			!breaks(p.fits(narrow.property(name), wide.property(name), side)):
			f.kind, f.why = Compatible, "a property was added"
		default:
			f.why = "the name was free for other values before"
		}
		if found = []finding{f}; f.kind == Breaking {
			return found
		}
	}
	if newlyRequired {
		return append(slices.Clip(found), finding{kind: Breaking, path: ".required", narrow: false, wide: true})
	}
	return found
}

// isRecord reports whether clients keep to an object's declared properties. They
// do not in a map, nor in a nested object that declares none.
func (s *shape) isRecord(top bool) bool {
	patterned := slices.ContainsFunc(s.conditions, func(c *condition) bool { return c.keyword == "patternProperties" })
	return s.rest == s.rest.doc.all && !patterned && (top || len(s.properties) > 0)
}
