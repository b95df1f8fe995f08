// Package compat decides whether a change to a tool's JSON Schema can break a client.
//
// A change is harmless if it can be proved that every value of one schema also
// fits the other. The first is called narrow here, and the second wide. Whatever
// cannot be proved counts as breaking, with a reason that begins "cannot decide".
//
// For the proof, each subschema (a node) is multiplied out into shapes, each of
// which is a set of values of one JSON type. Types, bounds, listed values,
// properties and items are compared by their meaning. Any other keyword is a
// condition, which is known to hold only where the same condition does.
package compat

import (
	"cmp"

	"github.com/mcpconform/mcpconform/internal/text/jsonval"
)

// A Verdict says what a difference means to a client.
type Verdict int

// The verdicts, from the gravest to the mildest.
const (
	Breaking   Verdict = iota // A client that worked may stop working.
	Compatible                // The meaning has changed, but no client breaks.
	Wording                   // Only text for readers has changed.
)

// A Difference is one place where two schemas differ.
type Difference struct {
	Verdict Verdict
	Path    string // It begins at the schema's root, as in .properties.limit.maximum.
	Why     string
	// Before and After can be encoded as JSON. Each is nil if that schema has nothing at Path.
	Before, After any
}

// CompareInput compares two schemas of a tool's arguments. Clients are assumed
// to send only the arguments that the older schema declares.
func CompareInput(before, after any) []Difference { return compare(input, before, after) }

// CompareOutput compares two schemas of a tool's result. Clients are assumed
// to ignore the fields that the older schema does not declare.
func CompareOutput(before, after any) []Difference { return compare(output, before, after) }

// compare asks twice whether the values of one schema fit the other: in the direction
// that clients rely on, to find what breaks, and in the other, to find what else differs.
func compare(side side, before, after any) []Difference {
	work := &budget{left: maxWork}
	narrow := newDocument(before, work).root
	wide := newDocument(after, work).root
	lost, gained := "the input accepts less", "the input accepts more"
	if side == output {
		narrow, wide = wide, narrow
		lost, gained = "the result promises less", "the result promises more"
	}
	p := newProver(work)
	forward := p.fits(narrow, wide, side)
	backward := p.fits(wide, narrow, exact)
	if work.left < 0 {
		if jsonval.Equal(before, after) {
			return nil
		}
		return []Difference{{Verdict: Breaking, Why: "cannot decide: the schema is too complex to compare", Before: before, After: after}}
	}

	var differences []Difference
	seen := map[string]bool{}
	add := func(verdict Verdict, why string, f finding, narrowIsOlder bool) {
		if seen[f.path] {
			return
		}
		seen[f.path] = true
		d := Difference{Verdict: verdict, Path: f.path, Why: why, Before: f.narrow, After: f.wide}
		if !narrowIsOlder {
			d.Before, d.After = d.After, d.Before
		}
		differences = append(differences, d)
	}
	for _, f := range forward {
		add(f.verdict, cmp.Or(f.why, lost), f, side == input)
	}
	for _, f := range backward {
		if f.verdict == Breaking {
			add(Compatible, gained, f, side == output)
		}
	}
	return differences
}
