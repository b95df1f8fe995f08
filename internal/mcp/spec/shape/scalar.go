package shape

import (
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/mcpconform/mcpconform/internal/mcp/spec"
	"github.com/mcpconform/mcpconform/internal/mcp/spec/shape/phrase"
)

var (
	anything    = scalar{"any JSON value", func(any) bool { return true }}
	str         = scalar{"a string", is[string]}
	boolean     = scalar{"a boolean", is[bool]}
	number      = scalar{"a number", is[json.Number]}
	fraction    = scalar{"a number from 0 to 1", between(0, 1)}
	numberOrNil = scalar{"a number or null", func(v any) bool { return v == nil || is[json.Number](v) }}

	// schema.ts has no integer type. These are integers because the prose says so.
	identifier   = scalar{"a string or an integer", func(v any) bool { return is[string](v) || isInteger(v) }}
	milliseconds = scalar{"an integer, 0 or more", func(v any) bool { return isInteger(v) && between(0, math.Inf(1))(v) }}
)

// A scalar is a type that is judged whole.
type scalar struct {
	name    string
	accepts func(any) bool
}

func (s scalar) want(spec.Revision) string { return s.name }

func (s scalar) check(c *checker, v any) {
	if !s.accepts(v) {
		c.mismatch(v, s)
	}
}

func is[T any](v any) bool {
	_, ok := v.(T)
	return ok
}

func between(low, high float64) func(any) bool {
	return func(v any) bool {
		n, ok := v.(json.Number)
		f, _ := n.Float64() // An overflow gives an infinity, which compares as it should.
		return ok && low <= f && f <= high
	}
}

// isInteger goes by value, so 1.0 and 1e3 count. It reads the digits because a
// float would round and a big.Rat would expand 1e999999999.
func isInteger(v any) bool {
	n, ok := v.(json.Number)
	if !ok {
		return false
	}
	mantissa, exponent, _ := strings.Cut(strings.ToLower(string(n)), "e")
	whole, decimals, _ := strings.Cut(strings.TrimPrefix(mantissa, "-"), ".")
	significant := strings.TrimRight(whole+decimals, "0")
	shift, _ := strconv.ParseInt(exponent, 10, 64) // Zero if absent, clamped if huge.
	return significant == "" || shift >= int64(len(significant)-len(whole))
}

// An enum is one of a few strings.
type enum []string

func (e enum) want(spec.Revision) string {
	quoted := make([]string, len(e))
	for i, s := range e {
		quoted[i] = strconv.Quote(s)
	}
	return phrase.Or(quoted)
}

func (e enum) check(c *checker, v any) {
	if s, ok := v.(string); !ok || !slices.Contains(e, s) {
		c.mismatch(v, e)
	}
}

// base64Text is padded base64 in the standard alphabet. Line breaks pass, as
// they do in common decoders.
type base64Text struct{}

func (base64Text) want(spec.Revision) string { return "a base64 string" }

func (b base64Text) check(c *checker, v any) {
	s, ok := v.(string)
	if !ok {
		c.mismatch(v, b)
		return
	}
	_, err := base64.StdEncoding.DecodeString(s)
	if at, ok := errors.AsType[base64.CorruptInputError](err); ok {
		c.report(fmt.Sprintf("is %s, which does not decode at byte %d", phrase.Value(s), int64(at)),
			"base64 in the standard alphabet, with padding")
	}
}
