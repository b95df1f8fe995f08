package fuzz

import (
	"encoding/json"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/mcpconform/mcpconform/internal/text/jsonval"
)

// simplify offers ever simpler values in place of v, and returns the last that accept took.
func simplify(v any, accept func(any) bool) any {
	switch v := v.(type) {
	case jsonval.Object:
		return simplifyObject(v, accept)
	case []any:
		v = fewer(v, func(items []any) bool { return accept(items) })
		for i := range v {
			with := func(item any) []any { return slices.Concat(v[:i], []any{item}, v[i+1:]) }
			v = with(simplify(v[i], func(item any) bool { return accept(with(item)) }))
		}
		return v
	case string:
		return simplifyText(v, accept)
	case json.Number:
		return simplifyNumber(v, accept)
	case bool:
		return v && !accept(false)
	}
	return v
}

func simplifyObject(v jsonval.Object, accept func(any) bool) jsonval.Object {
	for _, name := range slices.Sorted(maps.Keys(v)) {
		without := maps.Clone(v)
		if delete(without, name); accept(without) {
			v = without
		}
	}
	for _, name := range slices.Sorted(maps.Keys(v)) {
		with := func(member any) jsonval.Object {
			changed := maps.Clone(v)
			changed[name] = member
			return changed
		}
		v = with(simplify(v[name], func(member any) bool { return accept(with(member)) }))
	}
	return v
}

func simplifyText(v string, accept func(any) bool) string {
	for _, simple := range []string{"", "a"} {
		if v == simple || accept(simple) {
			return simple
		}
	}
	// A part of a harmless path or address may be a real one.
	if strings.ContainsAny(v, "./~") {
		return v
	}
	runes := []rune(v)
	if strings.Trim(v, string(runes[0])) == "" {
		return string(runes[:least(int64(len(runes)), func(n int64) bool { return accept(string(runes[:n])) })])
	}
	return string(fewer(runes, func(rest []rune) bool { return string(rest) != `\` && accept(string(rest)) }))
}

func simplifyNumber(v json.Number, accept func(any) bool) json.Number {
	for _, simple := range []json.Number{"0", "1", "-1"} {
		if v == simple || accept(simple) {
			return simple
		}
	}
	f, _ := jsonval.Float(v)
	if f != math.Trunc(f) {
		return v
	}
	signed := func(n int64) json.Number { return json.Number(strconv.FormatInt(n*int64(math.Copysign(1, f)), 10)) }
	// Powers of two first: halving the way down from 2^53 would take fifty replays.
	for bits := 1; bits <= 32 && float64(int64(1)<<bits) <= 2*math.Abs(f); bits++ {
		n := int64(min(float64(int64(1)<<bits), math.Abs(f)))
		if float64(n) == math.Abs(f) || accept(signed(n)) {
			low := int64(1) << (bits - 1)
			return signed(low + least(n-low, func(d int64) bool { return accept(signed(low + d)) }))
		}
	}
	return v
}

// least searches for the smallest number from 1 to n that accept takes, given that it took n.
func least(n int64, accept func(int64) bool) int64 {
	for low := int64(0); n-low > 1; {
		if middle := low + (n-low)/2; accept(middle) {
			n = middle
		} else {
			low = middle
		}
	}
	return n
}

// fewer removes ever shorter runs of items, as long as accept takes what is left.
func fewer[T any](items []T, accept func([]T) bool) []T {
	for size := len(items); size > 0; size = min(size-1, (size+1)/2) {
		for end := len(items); end > 0; end -= size {
			if rest := append(append([]T{}, items[:max(0, end-size)]...), items[end:]...); accept(rest) {
				items = rest
			}
		}
	}
	return items
}
