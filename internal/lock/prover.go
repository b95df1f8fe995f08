package lock

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"

	"github.com/mcpconform/mcpconform/internal/text/jsonval"
)

// maxFindings bounds what is reported of one schema: shared definitions can be reached by very many paths.
const maxFindings = 200

// side says which of two schemas is the older, and so what may be assumed of clients.
type side int

const (
	exact  side = iota // nothing is assumed
	input              // narrow is the older; clients send only the arguments it declares
	output             // wide is the older; clients ignore the fields it does not declare
)

// finding is a difference between two schemas. It is breaking if a value of narrow may not fit wide.
type finding struct {
	kind         Kind
	path, why    string
	narrow, wide any
}

type question struct {
	narrow, wide *node
	side         side
}

type answer struct {
	findings []finding
	assumed  bool // it was asked for again before it was complete
	complete bool
}

// prover shows that every value of one schema fits another, or says where it cannot.
type prover struct {
	work       *budget
	known      map[question]*answer
	asked      []question
	exclusives map[typedCondition]bool
}

func breaks(found []finding) bool {
	return slices.ContainsFunc(found, func(f finding) bool { return f.kind == Breaking })
}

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
	if narrow == narrow.doc.all && wide == wide.doc.all || !p.work.spend(1) {
		return nil
	}
	if a := p.known[q]; a != nil {
		a.assumed = a.assumed || !a.complete
		p.work.spend(len(a.findings))
		return a.findings
	}
	a, mark := &answer{}, len(p.asked)
	p.known[q], p.asked = a, append(p.asked, q)
	p.work.depth++
	found := p.nodes(narrow, wide, side)
	p.work.depth--

	slices.SortStableFunc(found, func(a, b finding) int { return cmp.Or(cmp.Compare(a.kind, b.kind), cmp.Compare(a.path, b.path)) })
	found = slices.CompactFunc(found, func(a, b finding) bool { return a.kind == b.kind && a.path == b.path })
	a.findings, a.complete = found[:min(len(found), maxFindings)], true
	if a.assumed && breaks(found) {
		for _, later := range p.asked[mark+1:] {
			if b := p.known[later]; b != nil && !breaks(b.findings) {
				delete(p.known, later)
			}
		}
	}
	return a.findings
}

func (p *prover) nodes(narrow, wide *node, side side) []finding {
	ns, ws := narrow.expand(), wide.expand()
	if len(ns) == 0 {
		return nil
	}
	if len(ws) == 0 {
		return []finding{{kind: Breaking, narrow: narrow.raw, wide: wide.raw}}
	}
	found := noteFindings(narrow, wide)
	for _, n := range ns {
		rivals := slices.DeleteFunc(slices.Clone(ws), func(w *shape) bool { return w.kind != n.kind })
		if !p.work.spend(1 + len(ws)/16) {
			return nil
		}
		for _, f := range p.covered(n, rivals, side, narrow == narrow.doc.root) {
			switch f.path {
			case ".type":
				if f.narrow, f.wide = typesOf(ns), typesOf(ws); narrow == narrow.doc.all {
					f.narrow = nil
				}
			case ".enum":
				f.narrow, f.wide = valuesOf(ns, n.kind), valuesOf(ws, n.kind)
				p.work.spend(len(ns) + len(ws))
			}
			found = append(found, f)
		}
	}
	return found
}

// covered compares a shape with the nearest of its rivals. Listed values may be spread over several.
func (p *prover) covered(n *shape, rivals []*shape, side side, top bool) []finding {
	if len(rivals) == 0 {
		return []finding{{kind: Breaking, path: ".type"}}
	}
	var best []finding
	bestCost, left := -1, maps.Clone(n.values)
	for _, w := range rivals {
		if (len(rivals) > 1 || n.union != "" && n.kind == "object") && disjoint(n, w, true) {
			continue
		}
		found := p.shapes(n, w, side, top)
		cost := len(found)
		for _, f := range found {
			if f.kind == Breaking {
				cost += maxWork
			}
		}
		if bestCost < 0 || cost < bestCost {
			best, bestCost = found, cost
		}
		if !breaks(found) {
			maps.DeleteFunc(left, func(_ string, v any) bool { return w.admits(v) })
		}
		if !p.work.spend(1+len(left)/16) || cost == 0 && len(left) == 0 {
			break
		}
	}
	switch {
	case len(left) > 0 && !breaks(best):
		return append(best, finding{kind: Breaking, path: ".enum"})
	case bestCost >= 0:
		return best
	case n.union != "":
		return []finding{{kind: Breaking, path: step(n.union), narrow: n.branch}}
	}
	return p.shapes(n, rivals[0], side, top) // disjoint, so this shows why
}

// noteFindings compares the keywords that refuse no value.
func noteFindings(narrow, wide *node) (found []finding) {
	show := func(values []any) any {
		switch len(values) {
		case 0:
			return nil
		case 1:
			return json.RawMessage(jsonval.Encode(values[0])) // a default of null is not an absent one
		}
		return values
	}
	for _, keyword := range sortedKeys(narrow.notes, wide.notes) {
		a, b := narrow.notes[keyword], wide.notes[keyword]
		if equal(a, b) {
			continue
		}
		f := finding{Wording, step(keyword), "the text has changed", show(a), show(b)}
		switch keyword {
		case "default":
			f.kind, f.why = Compatible, "the default has changed"
		case "nullable", "x-mcp-header":
			f.kind, f.why = Breaking, "cannot decide whether clients depend on "+keyword
		}
		found = append(found, f)
	}
	return found
}
