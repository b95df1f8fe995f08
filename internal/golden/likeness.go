package golden

import (
	"encoding/json"
	"fmt"
	"math/big"
	"regexp"
	"slices"
	"strings"

	"github.com/itchyny/gojq"

	"github.com/mcpconform/mcpconform/internal/text/jsonval"
)

// maxPairings bounds the pairs of items that one comparison without order may try.
const maxPairings = 200_000

// Likeness says which differences between two values do not count. The zero value allows none.
type Likeness struct {
	Unordered bool // the order of any array, at any depth
	Within    Tolerance
}

// Loose is a result for Check that need only be like its golden. Value may be a Varying.
type Loose struct {
	Value any
	Likeness
}

// Tolerance is how far a number may be from the one that is wanted. The zero value is none.
type Tolerance struct {
	amount   *big.Rat
	relative bool // amount is a share of the wanted number
}

var toleranceForm = regexp.MustCompile(`^(\d+\.?\d*|\.\d+)([eE]-?\d{1,3})?%?$`)

// ParseTolerance reads a number, or a percentage.
func ParseTolerance(text string) (Tolerance, error) {
	if !toleranceForm.MatchString(text) {
		return Tolerance{}, fmt.Errorf("wants a number such as 0.01, or a share such as 5%%, not %q", text)
	}
	number, relative := strings.CutSuffix(text, "%")
	amount, _ := new(big.Rat).SetString(number) // it has the form of one
	if relative {
		amount.Quo(amount, big.NewRat(100, 1))
	}
	return Tolerance{amount, relative}, nil
}

// allows works in fractions, since in floating point 1.1 is more than 0.1 away from 1.
func (t Tolerance) allows(want, got json.Number) bool {
	a, b := fraction(want), fraction(got)
	if t.amount == nil || a == nil || b == nil {
		return false
	}
	limit := new(big.Rat).Set(t.amount)
	if t.relative {
		limit.Abs(limit.Mul(limit, a))
	}
	return b.Abs(b.Sub(b, a)).Cmp(limit) <= 0
}

// allowsShare reports whether a percentage covers part of whole.
func (t Tolerance) allowsShare(part, whole int) bool {
	return t.relative && whole > 0 && big.NewRat(int64(part), int64(whole)).Cmp(t.amount) <= 0
}

// fraction returns nil for a number that is out of range.
func fraction(n json.Number) *big.Rat {
	if _, err := n.Float64(); err != nil {
		return nil
	}
	r, _ := new(big.Rat).SetString(n.String())
	return r
}

// Align returns got without the differences from want that do not count: its arrays are
// in want's order, and its numbers are want's where they are near enough. So the two are
// equal if they are alike, and else a diff shows only what matters.
func (l Likeness) Align(want, got any) (any, error) {
	if l == (Likeness{}) {
		return got, nil
	}
	return l.align(jsonval.Canonical(want), jsonval.Canonical(got), nil)
}

// align is Align for a golden, in which mask makes a result's values into placeholders.
func (l Likeness) align(want, got any, mask func(want, got any) any) (any, error) {
	if l == (Likeness{}) {
		return got, nil
	}
	a := &aligner{Likeness: l, mask: mask}
	got = a.value("", want, got)
	if a.tried > maxPairings {
		return nil, fmt.Errorf("-unordered gave up after comparing %d pairs of items; sort them with jq instead", maxPairings)
	}
	return got, nil
}

type aligner struct {
	Likeness
	mask  func(want, got any) any // nil if there are no placeholders
	tried int
}

// value aligns got, which is held by the member called key.
func (a *aligner) value(key string, want, got any) any {
	switch got := got.(type) {
	case json.Number:
		if number, ok := want.(json.Number); ok && a.Within.allows(number, got) {
			return number
		}
	case jsonval.Object:
		out := make(jsonval.Object, len(got))
		for name, member := range got {
			out[name] = a.value(name, jsonval.Get(want, name), member)
		}
		return out
	case []any:
		wanted := jsonval.Array(want)
		if a.Unordered {
			got = a.reorder(key, wanted, got)
		}
		out := make([]any, len(got))
		for i, item := range got {
			var w any
			if i < len(wanted) {
				w = wanted[i]
			}
			out[i] = a.value(key, w, item)
		}
		return out
	}
	return got
}

// masked returns got as a golden that holds want would have it. What is masked depends on the member's name.
func (a *aligner) masked(key string, want, got any) any {
	if a.mask == nil {
		return got
	}
	return jsonval.Get(a.mask(jsonval.Object{key: want}, jsonval.Object{key: got}), key)
}

// reorder puts each item of got in the place of a wanted item that it is like. The others fill the gaps, sorted.
func (a *aligner) reorder(key string, want, got []any) []any {
	wantForms, gotForms := make([]any, len(want)), make([]any, len(got))
	for i, item := range want {
		wantForms[i] = sortedDeep(item)
	}
	for j, item := range got {
		gotForms[j] = sortedDeep(a.masked(key, nil, item))
	}
	p := newPairing(wantForms, gotForms)
	if a.mask != nil || a.Within.amount != nil {
		p.complete(func(i, j int) bool {
			a.tried++
			return jsonval.Equal(want[i], a.masked(key, want[i], a.value(key, want[i], got[j])))
		}, func() bool { return a.tried > maxPairings })
	}
	out := make([]any, len(got))
	for place, j := range p.order() {
		out[place] = got[j]
	}
	return out
}

// sortedDeep returns a form of v that is the same in whatever order its arrays are.
func sortedDeep(v any) any {
	switch v := v.(type) {
	case jsonval.Object:
		out := make(jsonval.Object, len(v))
		for name, member := range v {
			out[name] = sortedDeep(member)
		}
		return out
	case []any:
		out := make([]any, len(v))
		for i, item := range v {
			out[i] = sortedDeep(item)
		}
		slices.SortFunc(out, gojq.Compare)
		return out
	}
	return v
}
