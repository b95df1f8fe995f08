package schema

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/santhosh-tekuri/jsonschema/v6/kind"

	"github.com/mcpconform/mcpconform/internal/mcp/spec/shape/phrase"
)

const (
	maxPlaces  = 3 // Offending places named in one message.
	maxChoices = 8 // Allowed values or types named for one place.
)

// A fault is one offending place.
type fault struct {
	at   []string
	came string   // What is there; if empty, the value itself is shown.
	want []string // Any one of these would do.
	// mismatch marks a wrong type or constant, which in a union suggests that
	// another alternative was meant.
	mismatch bool
}

// explain words a failure of the part of s at base as one line.
func explain(failure *jsonschema.ValidationError, s namedValue, base []string) string {
	part, _ := lookup(s.doc, base...)
	faults := sortFaults(collectFaults(failure, part))
	var lines []string
	for _, f := range faults[:min(len(faults), maxPlaces)] {
		if f.came == "" {
			v, _ := lookup(part, f.at...)
			f.came = "is " + phrase.Value(v)
		}
		if len(f.want) > maxChoices+1 {
			f.want = append(f.want[:maxChoices:maxChoices], "one of the others listed")
		}
		line := s.place(slices.Concat(base, f.at)) + " " + f.came
		if len(f.want) > 0 {
			line += "; want " + phrase.Or(f.want)
		}
		lines = append(lines, line)
	}
	if more := len(faults) - maxPlaces; more > 0 {
		lines = append(lines, fmt.Sprintf("%d more", more))
	}
	return strings.Join(lines, "; and ")
}

// sortFaults orders faults, which come in map order, and drops repeats.
func sortFaults(faults []fault) []fault {
	compare := func(a, b fault) int {
		return cmp.Or(slices.CompareFunc(a.at, b.at, compareTokens), cmp.Compare(a.came, b.came), slices.Compare(a.want, b.want))
	}
	slices.SortFunc(faults, compare)
	return slices.CompactFunc(faults, func(a, b fault) bool { return compare(a, b) == 0 })
}

// compareTokens puts indexes first and in numeric order, then names.
func compareTokens(a, b string) int {
	rank := func(token string) int {
		if strings.Trim(token, "0123456789") == "" {
			return len(token)
		}
		return maxPathBytes
	}
	if a == b {
		return 0
	}
	return cmp.Or(cmp.Compare(rank(a), rank(b)), cmp.Compare(a, b))
}

// collectFaults turns the library's tree of errors into a list.
func collectFaults(e *jsonschema.ValidationError, doc any) []fault {
	switch k := e.ErrorKind.(type) {
	case *kind.Schema, *kind.Group, *kind.Reference, *kind.AllOf:
		var faults []fault
		for _, cause := range e.Causes {
			faults = append(faults, collectFaults(cause, doc)...)
		}
		return faults
	case *kind.AnyOf, *kind.OneOf:
		if len(e.Causes) > 0 {
			return nearestAlternative(e, doc)
		}
	case *kind.PropertyNames:
		// The library does not copy this location, so later steps may have overwritten it.
		at := e.InstanceLocation
		if _, ok := lookup(doc, child(at, k.Property)...); !ok {
			at, _ = findKey(doc, len(at), k.Property)
		}
		f := fault{at: child(at, k.Property), came: "has a name that is not allowed"}
		if len(e.Causes) > 0 {
			f.want = collectFaults(e.Causes[0], k.Property)[0].want
		}
		return []fault{f}
	}
	return keywordFaults(e.ErrorKind, e.InstanceLocation)
}

// nearestAlternative reports a union through the alternative that was most likely meant.
func nearestAlternative(union *jsonschema.ValidationError, doc any) []fault {
	depth := len(union.InstanceLocation)
	// Alternatives that reject the value's type are the furthest; then come those
	// that reject one of its members outright, as a discriminator does.
	distance := func(faults []fault) (d int) {
		for _, f := range faults {
			if f.mismatch && len(f.at) == depth {
				return 2
			}
			if f.mismatch && len(f.at) == depth+1 && strings.HasPrefix(f.want[0], `"`) {
				d = 1
			}
		}
		return d
	}
	compare := func(a, b []fault) int {
		return cmp.Or(cmp.Compare(distance(a), distance(b)), cmp.Compare(len(a), len(b)))
	}
	var alternatives [][]fault
	for _, cause := range union.Causes {
		alternatives = append(alternatives, sortFaults(collectFaults(cause, doc)))
	}
	best := slices.MinFunc(alternatives, compare)

	// If equally near alternatives reject the same place, what any of them wants would do there.
	for i, f := range best[:min(len(best), maxPlaces)] {
		if !f.mismatch {
			continue
		}
		var wanted []string
		seen := map[string]bool{}
		for _, other := range alternatives {
			j := slices.IndexFunc(other, func(o fault) bool { return o.mismatch && slices.Equal(o.at, f.at) })
			if j < 0 || distance(other) != distance(best) {
				continue
			}
			for _, want := range other[j].want {
				if !seen[want] {
					seen[want] = true
					wanted = append(wanted, want)
				}
			}
		}
		best[i].want = wanted
	}
	return best
}
