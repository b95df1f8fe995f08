package schema

import (
	"encoding/json"
	"fmt"
	"math"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	"github.com/mcpconform/mcpconform/internal/mcp/spec"
)

// Limits on a schema. The first two apply to a value too.
const (
	maxDepth      = 128     // Levels of JSON nesting.
	maxDigits     = 1000    // A number's length, and the size of its exponent.
	maxSubschemas = 10_000  // Objects and booleans; compiling is quadratic in them.
	maxValues     = 200_000 // JSON values of any type.
	maxPathBytes  = 4096    // The keys that lead to one place; every subschema holds its path.
	maxExpansion  = 100_000 // Subschemas applied along one path into a value, with $refs written out.
)

// Limits on one validation.
const (
	baseSteps         = 250_000
	stepsPerValue     = 100 // Added for each JSON value, so that sheer size is no obstacle.
	enumValuesPerStep = 64
	maxDuration       = 5 * time.Second
	maxMatchTime      = time.Second // For one match of a pattern that needs backtracking.
)

type limits struct {
	name                          string
	subschemas, values, pathBytes int
}

func schemaLimits() limits { return limits{"the schema", maxSubschemas, maxValues, maxPathBytes} }
func valueLimits() limits  { return limits{"the value", math.MaxInt, math.MaxInt, math.MaxInt} }

// measure counts the JSON values in doc, and refuses a doc beyond the limits.
func measure(doc any, l limits) (int, *Error) {
	t := tally{limits: l}
	if excess := t.add(doc, 1, 0); excess != "" {
		return 0, &Error{TooComplex, l.name + " " + excess}
	}
	return t.values, nil
}

// A Budget bounds the work on all the large schemas of one server, of which each
// may be within the limits. Its zero value is full, and it is safe for concurrent use.
type Budget struct{ spent atomic.Int64 }

const (
	largeSubschemas = 500
	maxEffort       = 10 * maxSubschemas * maxSubschemas
)

// Compile is the package's Compile, but refuses a large schema once the budget is spent.
func (b *Budget) Compile(doc any, rev spec.Revision) (*Schema, *Error) {
	t := tally{limits: schemaLimits()}
	withinLimits := t.add(doc, 1, 0) == ""
	n := int64(t.subschemas)
	if !withinLimits || n <= largeSubschemas {
		return Compile(doc, rev)
	}
	if spent := b.spent.Add(n * n); spent > maxEffort {
		return nil, &Error{TooComplex, fmt.Sprintf("the schema holds %d objects and booleans, and follows too many such schemas to be checked", n)}
	}
	return Compile(doc, rev)
}

// A tally counts what a document holds, to compare it with the limits.
type tally struct {
	limits             limits
	subschemas, values int
}

// add counts v and says which limit it exceeds, if any.
func (t *tally) add(v any, depth, pathBytes int) string {
	t.values++
	switch {
	case depth > maxDepth:
		return fmt.Sprintf("is nested more than %d levels deep", maxDepth)
	case pathBytes > t.limits.pathBytes:
		return fmt.Sprintf("has a path of more than %d bytes", t.limits.pathBytes)
	case t.values > t.limits.values:
		return fmt.Sprintf("holds more than %d values", t.limits.values)
	}
	switch v := v.(type) {
	case json.Number:
		if isTooLong(string(v)) {
			return fmt.Sprintf("holds a number of more than %d digits", maxDigits)
		}
	case bool:
		t.subschemas++
	case []any:
		for _, item := range v {
			if excess := t.add(item, depth+1, pathBytes); excess != "" {
				return excess
			}
		}
	case map[string]any:
		t.subschemas++
		for key, member := range v {
			if excess := t.add(member, depth+1, pathBytes+len(key)); excess != "" {
				return excess
			}
		}
	}
	if t.subschemas > t.limits.subschemas {
		return fmt.Sprintf("holds more than %d objects and booleans", t.limits.subschemas)
	}
	return ""
}

// isTooLong guards the library's exact arithmetic, which writes a number out in
// full and panics on one like 1e9999999.
func isTooLong(number string) bool {
	exponent := 0
	if i := strings.IndexAny(number, "eE"); i >= 0 {
		exponent, _ = strconv.Atoi(number[i+1:]) // Clamped if huge.
	}
	return len(number) > maxDigits || exponent > maxDigits || exponent < -maxDigits
}
