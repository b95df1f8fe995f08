package compat

import (
	"encoding/json"
	"math/big"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/mcpconform/mcpconform/internal/text/jsonval"
)

// maxDigits bounds the length and the exponent of a number that is compared exactly.
const maxDigits = 1000

// A bound is one end of a range. Nil means that the range has no end on that side.
type bound struct {
	at      *big.Rat
	open    bool // The end itself is excluded.
	keyword string
	written any // The keyword's value, for reports.
}

// within reports whether b is at least as tight as outer. sign is 1 for lower bounds and -1 for upper ones.
func (b *bound) within(outer *bound, sign int) bool {
	if b == nil || outer == nil {
		return outer == nil
	}
	order := b.at.Cmp(outer.at) * sign
	return order > 0 || order == 0 && (b.open || !outer.open)
}

// roundedInward returns the closed bound that admits the same integers.
func (b *bound) roundedInward(sign int) *bound {
	if b == nil || b.at.IsInt() && !b.open {
		return b
	}
	n := new(big.Int).Div(b.at.Num(), b.at.Denom()) // This rounds down.
	if sign > 0 || b.at.IsInt() {
		n.Add(n, big.NewInt(int64(sign)))
	}
	return &bound{at: new(big.Rat).SetInt(n), keyword: b.keyword, written: b.written}
}

// tighten applies more bounds to s.
func (s *shape) tighten(low, high *bound) {
	if !s.low.within(low, 1) {
		s.low = low
	}
	if !s.high.within(high, -1) {
		s.high = high
	}
	if s.integer {
		s.low = s.low.roundedInward(1)
		s.high = s.high.roundedInward(-1)
	}
}

// readBounds applies the bounds that raw sets for the type of s. One that is no
// usable number becomes a condition.
func (s *shape) readBounds(raw jsonval.Object) {
	read := func(keyword string, open bool) *bound {
		v := raw[keyword]
		if at := exactNumber(v); at != nil {
			return &bound{at, open, keyword, v}
		}
		if _, isFlag := v.(bool); v != nil && !isFlag {
			s.conditions = append(s.conditions, &condition{keyword: keyword, text: jsonval.Key(v), written: v})
		}
		return nil
	}
	size := map[string]string{"string": "Length", "array": "Items", "object": "Properties"}[s.kind]
	switch {
	case size != "":
		s.tighten(read("min"+size, false), read("max"+size, false))
		if s.low != nil && s.low.at.Sign() == 0 {
			s.low = nil
		}
	case s.kind == "number":
		// In draft-04 the exclusive keywords are flags on the other two.
		s.tighten(read("minimum", raw["exclusiveMinimum"] == true), read("maximum", raw["exclusiveMaximum"] == true))
		s.tighten(read("exclusiveMinimum", true), read("exclusiveMaximum", true))
	}
}

// boundFinding shows two bounds, with their keywords if those differ.
func boundFinding(narrow, wide *bound) finding {
	f := finding{verdict: Breaking, path: jsonval.PathStep(wide.keyword), wide: wide.written}
	switch {
	case narrow == nil:
	case narrow.keyword == wide.keyword:
		f.narrow = narrow.written
	default:
		f.narrow = jsonval.Object{narrow.keyword: narrow.written}
		f.wide = jsonval.Object{wide.keyword: wide.written}
	}
	return f
}

// exactNumber returns a number, or nil for anything else and for one beyond maxDigits.
func exactNumber(v any) *big.Rat {
	n, ok := v.(json.Number)
	if !ok || len(n) > maxDigits {
		return nil
	}
	if i := strings.IndexAny(string(n), "eE"); i >= 0 {
		if e, err := strconv.Atoi(string(n[i+1:])); err != nil || max(e, -e) > maxDigits {
			return nil
		}
	}
	r, _ := new(big.Rat).SetString(string(n))
	return r
}

// valueKey is the same for equal values, even for numbers too large for a float.
func valueKey(v any) string {
	if n := exactNumber(v); n != nil {
		return n.RatString()
	}
	return jsonval.Key(v)
}

// typeAndSize returns the type of a value, and what the bounds of that type apply to.
func typeAndSize(v any) (kind string, size *big.Rat) {
	count := func(n int) *big.Rat { return big.NewRat(int64(n), 1) }
	switch v := v.(type) {
	case nil:
		return "null", nil
	case bool:
		return "boolean", nil
	case string:
		return "string", count(utf8.RuneCountInString(v))
	case []any:
		return "array", count(len(v))
	case jsonval.Object:
		return "object", count(len(v))
	}
	return "number", exactNumber(v)
}
