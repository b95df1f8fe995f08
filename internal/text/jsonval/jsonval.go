// Package jsonval handles JSON whose shape cannot be trusted. A value is nil, bool, string,
// json.Number, []any or map[string]any. Decoding into structs would round large ids and reject members
// of the wrong type, and the judge has to see both.
package jsonval

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math/big"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/itchyny/gojq"
)

// Object is a JSON object.
type Object = map[string]any

// ErrTrailing reports text after the first value.
var ErrTrailing = errors.New("text follows the JSON value")

// Decode parses exactly one JSON value.
func Decode(data []byte) (any, error) {
	dec := json.NewDecoder(bytes.NewReader(data))
	dec.UseNumber()
	var v any
	if err := dec.Decode(&v); err != nil {
		return nil, err
	}
	if _, err := dec.Token(); !errors.Is(err, io.EOF) {
		return nil, ErrTrailing
	}
	return v, nil
}

// Encode returns v as one line with sorted keys. It also takes the numbers
// that jq makes: int, float64 and *big.Int.
func Encode(v any) []byte {
	data, _ := gojq.Marshal(v) // it has no failing case
	return data
}

// Get follows keys through nested objects, and gives nil where there is none.
func Get(v any, keys ...string) any {
	for _, key := range keys {
		obj, _ := v.(Object)
		v = obj[key]
	}
	return v
}

// Has reports whether v is an object with the key, even a null one.
func Has(v any, key string) bool {
	obj, _ := v.(Object)
	_, ok := obj[key]
	return ok
}

// String is Get for a string, and gives "" for anything else.
func String(v any, keys ...string) string {
	s, _ := Get(v, keys...).(string)
	return s
}

// Array is Get for an array, and gives nil for anything else.
func Array(v any, keys ...string) []any {
	a, _ := Get(v, keys...).([]any)
	return a
}

// Map is Get for an object, and gives nil for anything else.
func Map(v any, keys ...string) Object {
	obj, _ := Get(v, keys...).(Object)
	return obj
}

// Float is Get for a number.
func Float(v any, keys ...string) (float64, bool) {
	n, ok := canonicalLeaf(Get(v, keys...)).(json.Number)
	if !ok {
		return 0, false
	}
	f, err := n.Float64()
	return f, err == nil
}

// Int is Get for a whole number, which may be written as 1.0.
func Int(v any, keys ...string) (int64, bool) {
	n, ok := canonicalLeaf(Get(v, keys...)).(json.Number)
	if !ok {
		return 0, false
	}
	i, err := n.Int64()
	return i, err == nil
}

// Canonical returns a copy of v in which equal numbers are spelled alike.
func Canonical(v any) any { return Rewrite(v, canonicalLeaf) }

func canonicalLeaf(leaf any) any {
	switch n := leaf.(type) {
	case int, float64, *big.Int:
		return canonicalNumber(string(Encode(n)))
	case json.Number:
		return canonicalNumber(string(n))
	}
	return leaf
}

func canonicalNumber(s string) any {
	if s == "null" { // how jq writes NaN
		return nil
	}
	if !strings.ContainsAny(s, ".eE") && s != "-0" {
		return json.Number(s)
	}
	f, err := strconv.ParseFloat(s, 64)
	if err != nil {
		return json.Number(s)
	}
	if f == 0 {
		return json.Number("0")
	}
	return json.Number(Encode(f))
}

// Rewrite returns a copy of v with f applied to every scalar.
func Rewrite(v any, f func(leaf any) any) any {
	switch v := v.(type) {
	case []any:
		out := make([]any, len(v))
		for i, item := range v {
			out[i] = Rewrite(item, f)
		}
		return out
	case Object:
		out := make(Object, len(v))
		for key, item := range v {
			out[key] = Rewrite(item, f)
		}
		return out
	}
	return f(v)
}

// Key returns a string that is the same for equal values.
func Key(v any) string { return string(Encode(Canonical(v))) }

// Show returns v as JSON, short enough for a sentence.
func Show(v any) string { return Clip(string(Encode(v)), 200) }

// Clip cuts s to about n bytes, between characters, and marks the cut.
func Clip(s string, n int) string { return ClipStart(s, n, len(s)) }

// ClipStart is Clip for the start of a text that has total bytes.
func ClipStart(s string, n, total int) string {
	if len(s) <= n {
		return s
	}
	for n > 0 && !utf8.RuneStart(s[n]) {
		n--
	}
	return fmt.Sprintf("%s… (%d bytes)", s[:n], total)
}
