package compat

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"

	"github.com/mcpconform/mcpconform/internal/text/jsonval"
)

// maxFindings bounds what is reported of one schema: shared definitions can be reached by very many paths.
const maxFindings = 200

// A side says which of two schemas is the older, and so what may be assumed of clients.
type side int

const (
	exact  side = iota // Nothing is assumed.
	input              // Narrow is the older, and clients send only the arguments that it declares.
	output             // Wide is the older, and clients ignore the fields that it does not declare.
)

// A finding is a difference between two schemas. It is breaking if a value of narrow may not fit wide.
type finding struct {
	verdict      Verdict
	path, why    string
	narrow, wide any // What each of the two schemas has at path.
}

// A question asks whether every value of narrow fits wide.
type question struct {
	narrow, wide *node
	side         side
}

type answer struct {
	findings []finding
	assumed  bool // The question came up again before this answer was complete.
	complete bool
}

// A prover shows that every value of one schema fits another, or says where it cannot.
type prover struct {
	work       *budget
	known      map[question]*answer
	asked      []question
	exclusives map[typedCondition]bool // What branchesExclude has found so far.
}

func newProver(work *budget) *prover {
	return &prover{work: work, known: map[question]*answer{}, exclusives: map[typedCondition]bool{}}
}

func breaks(found []finding) bool {
	return slices.ContainsFunc(found, func(f finding) bool { return f.verdict == Breaking })
}

// under returns the findings with path put before their own.
func under(path string, found []finding) []finding {
	found = slices.Clone(found)
	for i := range found {
		found[i].path = path + found[i].path
	}
	return found
}

// fits compares two nodes. A question that comes up within itself is assumed to
// have a good answer; if that proves wrong, what was built on it is forgotten.
func (p *prover) fits(narrow, wide *node, side side) []finding {
	q := question{narrow, wide, side}
	if narrow == narrow.doc.anything && wide == wide.doc.anything || !p.work.spend(1) {
		return nil
	}
	if a := p.known[q]; a != nil {
		a.assumed = a.assumed || !a.complete
		p.work.spend(len(a.findings))
		return a.findings
	}
	a := &answer{}
	p.known[q] = a
	p.asked = append(p.asked, q)
	firstLater := len(p.asked)
	p.work.depth++
	found := p.compareNodes(narrow, wide, side)
	p.work.depth--

	slices.SortStableFunc(found, func(a, b finding) int { return cmp.Or(cmp.Compare(a.verdict, b.verdict), cmp.Compare(a.path, b.path)) })
	found = slices.CompactFunc(found, func(a, b finding) bool { return a.verdict == b.verdict && a.path == b.path })
	a.findings = found[:min(len(found), maxFindings)]
	a.complete = true
	if a.assumed && breaks(found) {
		for _, later := range p.asked[firstLater:] {
			if b := p.known[later]; b != nil && !breaks(b.findings) {
				delete(p.known, later)
			}
		}
	}
	return a.findings
}

// compareNodes looks for a place in wide for each shape of narrow.
func (p *prover) compareNodes(narrow, wide *node, side side) []finding {
	narrowShapes := narrow.expand()
	wideShapes := wide.expand()
	if len(narrowShapes) == 0 {
		return nil
	}
	if len(wideShapes) == 0 {
		return []finding{{verdict: Breaking, narrow: narrow.raw, wide: wide.raw}}
	}
	found := compareAnnotations(narrow, wide)
	for _, n := range narrowShapes {
		candidates := slices.DeleteFunc(slices.Clone(wideShapes), func(w *shape) bool { return w.kind != n.kind })
		if !p.work.spend(1 + len(wideShapes)/16) {
			return nil
		}
		for _, f := range p.compareWithNearest(n, candidates, side, narrow == narrow.doc.root) {
			switch f.path {
			case ".type":
				f.narrow = typesOf(narrowShapes)
				f.wide = typesOf(wideShapes)
				if narrow == narrow.doc.anything {
					f.narrow = nil
				}
			case ".enum":
				f.narrow = valuesOf(narrowShapes, n.kind)
				f.wide = valuesOf(wideShapes, n.kind)
				p.work.spend(len(narrowShapes) + len(wideShapes))
			}
			found = append(found, f)
		}
	}
	return found
}

// compareWithNearest compares a shape with the candidate that differs least from it.
// The values that it lists may be spread over several candidates.
func (p *prover) compareWithNearest(n *shape, candidates []*shape, side side, top bool) []finding {
	if len(candidates) == 0 {
		return []finding{{verdict: Breaking, path: ".type"}}
	}
	var best []finding
	bestCost := -1
	unmatched := maps.Clone(n.values)
	for _, w := range candidates {
		if (len(candidates) > 1 || n.union != "" && n.kind == "object") && disjoint(n, w, true) {
			continue
		}
		found := p.compareShapes(n, w, side, top)
		cost := len(found)
		for _, f := range found {
			if f.verdict == Breaking {
				cost += maxWork
			}
		}
		if bestCost < 0 || cost < bestCost {
			best, bestCost = found, cost
		}
		if !breaks(found) {
			maps.DeleteFunc(unmatched, func(_ string, v any) bool { return w.admits(v) })
		}
		if !p.work.spend(1+len(unmatched)/16) || cost == 0 && len(unmatched) == 0 {
			break
		}
	}
	switch {
	case len(unmatched) > 0 && !breaks(best):
		return append(best, finding{verdict: Breaking, path: ".enum"})
	case bestCost >= 0:
		return best
	case n.union != "":
		return []finding{{verdict: Breaking, path: jsonval.PathStep(n.union), narrow: n.branch}}
	}
	return p.compareShapes(n, candidates[0], side, top) // All are disjoint from n, and this shows why.
}

// compareAnnotations compares the keywords that refuse no value.
func compareAnnotations(narrow, wide *node) (found []finding) {
	show := func(values []any) any {
		switch len(values) {
		case 0:
			return nil
		case 1:
			return json.RawMessage(jsonval.Encode(values[0])) // A default of null differs from no default.
		}
		return values
	}
	for _, keyword := range jsonval.SortedKeys(narrow.annotations, wide.annotations) {
		a, b := narrow.annotations[keyword], wide.annotations[keyword]
		if jsonval.Equal(a, b) {
			continue
		}
		f := finding{Wording, jsonval.PathStep(keyword), "the text has changed", show(a), show(b)}
		switch keyword {
		case "default":
			f.verdict = Compatible
			f.why = "the default has changed"
		case "nullable", "x-mcp-header":
			f.verdict = Breaking
			f.why = "cannot decide whether clients depend on " + keyword
		}
		found = append(found, f)
	}
	return found
}
