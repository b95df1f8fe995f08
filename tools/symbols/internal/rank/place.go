package rank

import (
	"math/bits"
)

// A Location says where a file is, by IDs in the set of paths.
type Location struct {
	// Module is what other code calls the file's package or module.
	Module ID
	// Parts are its folders, and its name without the extension.
	Parts []ID
}

// A Place says which of the required terms a location matches, a bit each.
type Place struct {
	inPath uint32 // they occur in it
	part   uint32 // they make up the whole name of a folder or of the file
	module uint32 // or that of the module
	asIs   uint32 // and do so as typed, not by their stem
}

// Place matches a location, for Score.
func (r *Ranking) Place(l Location) (p Place) {
	for _, id := range l.Parts {
		if !r.paths.has(id) {
			continue
		}
		c := &r.paths.candidates[r.paths.slots[id]-1]
		terms := c.terms & r.paths.query.required
		p.inPath |= terms
		if !c.whole {
			continue
		}
		p.part |= terms
		if id == l.Module {
			p.module |= terms
		}
		if c.fits[bits.TrailingZeros32(c.terms)] == fitExact {
			p.asIs |= terms
		}
	}
	return p
}

// MatchesAll reports whether every declaration in the place matches, whatever its name.
func (r *Ranking) MatchesAll(p Place) bool {
	return p.inPath != 0 && p.inPath == r.names.query.required
}

// MatchesName reports whether any term matches a name.
func (r *Ranking) MatchesName(name ID) bool { return r.names.has(name) }

func (m *Matches) has(id ID) bool { return m.matched[uint32(id)/64]&(1<<(uint32(id)%64)) != 0 }

// Score returns how well a declaration matches, of which MatchesName or MatchesAll must hold.
func (r *Ranking) Score(name ID, p Place) float32 {
	slot := r.names.slots[name]
	if slot == 0 {
		return inPath / 2
	}
	c := &r.names.candidates[slot-1]
	if p.inPath == 0 && !c.last {
		return c.score
	}
	return c.score + r.placeScore(c, p)
}

// placeScore is for the terms that the name lacks and the place has, as json for Marshal.
func (r *Ranking) placeScore(c *candidate, p Place) (score float32) {
	q := &r.names.query
	extra := p.inPath &^ c.terms
	if p.part&c.terms != 0 {
		score += atHome
	}
	for left := extra; left != 0; left &= left - 1 {
		t := bits.TrailingZeros32(left)
		worth := 1 + r.weights[t]
		if p.asIs&(1<<t) == 0 {
			worth *= float32(fitStem) / float32(fitExact)
		}
		switch {
		case p.module&(1<<t) != 0:
			score += worth * inModule
		case p.part&(1<<t) != 0:
			score += worth * inPart
		default:
			score += inPath
		}
	}
	completes := extra != 0 && (c.terms|extra)&q.required == q.required && (c.whole || c.wholeMember)
	if !completes {
		if c.last {
			score += lastPart
		}
		return score
	}
	bonus := float32(completed)
	switch {
	case extra&^p.part == 0 && extra&p.module != 0:
		bonus = exactInModule
	case extra&^p.part == 0, q.qualified:
		bonus = exactInPart
	}
	switch {
	case !c.whole:
		bonus *= ownerUnasked
	case !c.close:
		bonus *= looseFit
	}
	if !q.spaced && !q.qualified {
		bonus *= oneIdentifier
	}
	return score + bonus + fillerInName*count(c.terms&^q.required)
}
