package schema

import (
	"encoding/json"
	"fmt"
	"math/big"
	"strconv"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/santhosh-tekuri/jsonschema/v6/kind"

	"github.com/mcpconform/mcpconform/internal/mcp/spec/shape/phrase"
)

// keywordFaults words the failure of one keyword on the value at a place.
func keywordFaults(k jsonschema.ErrorKind, at []string) []fault {
	wants := func(want string) []fault { return []fault{{at: at, want: []string{want}}} }
	mismatch := func(want ...string) []fault { return []fault{{at: at, want: want, mismatch: true}} }
	count := func(got int, unit, bound string, want int) []fault {
		if got != 1 {
			unit += "s"
		}
		return []fault{{at: at, came: fmt.Sprintf("has %d %s", got, unit), want: []string{fmt.Sprintf("%s %d", bound, want)}}}
	}
	members := func(names []string, came string) []fault {
		return each(names, func(name string) fault { return fault{at: child(at, name), came: came} })
	}

	switch k := k.(type) {
	case *kind.Type:
		return mismatch(each(k.Want, typeName)...)
	case *kind.Enum:
		if len(k.Want) == 0 {
			return wants("nothing, since the enum is empty")
		}
		return mismatch(each(k.Want[:min(len(k.Want), 2*maxChoices)], constant)...)
	case *kind.Const:
		return mismatch(constant(k.Want))
	case *kind.Required:
		return members(k.Missing, "is missing")
	case *kind.Dependency:
		return members(k.Missing, "is missing, though "+phrase.Value(k.Prop)+" needs it")
	case *kind.DependentRequired:
		return members(k.Missing, "is missing, though "+phrase.Value(k.Prop)+" needs it")
	case *kind.AdditionalProperties:
		return members(k.Properties, "is not allowed")
	case *kind.FalseSchema:
		return []fault{{at: at, came: "is not allowed"}}
	case *kind.Minimum:
		return wants("at least " + decimal(k.Want))
	case *kind.Maximum:
		return wants("at most " + decimal(k.Want))
	case *kind.ExclusiveMinimum:
		return wants("more than " + decimal(k.Want))
	case *kind.ExclusiveMaximum:
		return wants("less than " + decimal(k.Want))
	case *kind.MultipleOf:
		return wants("a multiple of " + decimal(k.Want))
	case *kind.MinLength:
		return count(k.Got, "character", "at least", k.Want)
	case *kind.MaxLength:
		return count(k.Got, "character", "at most", k.Want)
	case *kind.MinItems:
		return count(k.Got, "item", "at least", k.Want)
	case *kind.MaxItems:
		return count(k.Got, "item", "at most", k.Want)
	case *kind.AdditionalItems:
		return count(k.Count, "extra item", "at most", 0)
	case *kind.MinProperties:
		return count(k.Got, "member", "at least", k.Want)
	case *kind.MaxProperties:
		return count(k.Got, "member", "at most", k.Want)
	case *kind.Contains:
		return count(0, "matching item", "at least", 1)
	case *kind.MinContains:
		return count(len(k.Got), "matching item", "at least", k.Want)
	case *kind.MaxContains:
		return count(len(k.Got), "matching item", "at most", k.Want)
	case *kind.UniqueItems:
		return []fault{{
			at:   child(at, strconv.Itoa(k.Duplicates[1])),
			came: fmt.Sprintf("repeats item %d", k.Duplicates[0]),
			want: []string{"unique items"},
		}}
	case *kind.Pattern:
		return wants("a match for " + phrase.Value(k.Want))
	case *kind.Format: // Only meta-schemas assert formats.
		if k.Want == "regex" {
			return wants(wantPattern(k.Err))
		}
		return wants("a " + k.Want)
	case *kind.OneOf:
		return []fault{{at: at, came: "fits more than one alternative of oneOf", want: []string{"exactly one"}}}
	case *kind.Not:
		return []fault{{at: at, came: `fits the schema under "not"`}}
	case *kind.RefCycle:
		return []fault{{at: at, came: "meets a $ref that leads back to itself"}}
	case *kind.InvalidJsonValue:
		return wants("a JSON value")
	}
	return []fault{{at: at, came: "does not satisfy " + phrase.Value(strings.Join(k.KeywordPath(), "/"))}}
}

func each[In, Out any](in []In, f func(In) Out) []Out {
	out := make([]Out, len(in))
	for i, v := range in {
		out[i] = f(v)
	}
	return out
}

func typeName(name string) string {
	switch name {
	case "null":
		return name
	case "array", "integer", "object":
		return "an " + name
	}
	return "a " + name
}

func constant(v any) string {
	switch v.(type) {
	case []any:
		return "the array that the schema gives"
	case map[string]any:
		return "the object that the schema gives"
	}
	return phrase.Value(v)
}

func decimal(r *big.Rat) string {
	digits, _ := r.FloatPrec()
	return phrase.Value(json.Number(r.FloatString(digits)))
}

func wantPattern(reason error) string { return "a regular expression (" + reason.Error() + ")" }
