package golden

import (
	"encoding/json"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/mcpconform/mcpconform/internal/text/jsonval"
	"github.com/mcpconform/mcpconform/internal/text/secret"
)

// Varying is a value for Check in which times, durations, random ids and secrets are masked too.
type Varying struct{ Value any }

// jsonText is the member under which a golden spreads out a string that holds JSON.
const jsonText = "$JSON"

// Steady returns the file that Check would accept for a Varying value.
func Steady(value any, masks []Mask, redact func(string) string) []byte {
	s := &Store{redact: redact}
	return format(fit(nil, s.scrub(jsonval.Canonical(value)), "", masks))
}

// fit masks actual, the member key of an object, in the light of the golden. Whether a value looks
// random is itself a matter of chance, so a placeholder in the golden takes any value of its kind.
func fit(want, actual any, key string, masks []Mask) any {
	switch actual := actual.(type) {
	case []any:
		wanted := jsonval.Array(want)
		out := make([]any, len(actual))
		for i, item := range actual {
			var w any
			if i < len(wanted) {
				w = wanted[i]
			}
			out[i] = fit(w, item, key, masks)
		}
		return out
	case jsonval.Object:
		out := make(jsonval.Object, len(actual))
		for _, name := range slices.Sorted(maps.Keys(actual)) {
			masked := name
			if !jsonval.Has(want, name) {
				masked = steadyText(jsonval.String(hide(name, masks)))
			}
			for jsonval.Has(out, masked) { // several random keys must stay several
				masked += "+"
			}
			out[masked] = fit(jsonval.Get(want, masked), actual[name], name, masks)
		}
		return out
	case string:
		if inner := Unfold(actual); inner != nil {
			return jsonval.Object{jsonText: fit(jsonval.Get(want, jsonText), inner, "", masks)}
		}
		if pattern, ok := want.(string); ok && (pattern == actual || fits(pattern, actual, masks)) {
			return want
		}
	case json.Number:
		pattern, _ := want.(string)
		if want == actual || pattern == someTime || pattern == someDuration || placeholder.FindString(pattern) == pattern && fits(pattern, actual.String(), masks) {
			return want
		}
	}
	return steadyLeaf(key, actual, masks)
}

// ShortID is the length below which an id often equals a count, or part of a time.
const ShortID = 3

// steadyLeaf masks a short id last, and as a number only in a member that is named as an id.
func steadyLeaf(key string, leaf any, masks []Mask) any {
	long := slices.DeleteFunc(slices.Clone(masks), func(m Mask) bool { return len(m.text()) < ShortID })
	_, isText := leaf.(string)
	if IDKey(key) && len(jsonval.Key(leaf)) < ShortID {
		return steady(key, hide(leaf, masks))
	}
	leaf = steady(key, hide(leaf, long))
	if isText && len(long) < len(masks) {
		return hide(leaf, masks)
	}
	return leaf
}

var placeholder = regexp.MustCompile(`\$[A-Za-z][A-Za-z0-9]*|` + regexp.QuoteMeta(secret.Hidden))

// fits reports whether text is pattern with its placeholders filled in.
func fits(pattern, text string, masks []Mask) bool {
	spans := placeholder.FindAllStringIndex(pattern, -1)
	if spans == nil {
		return false
	}
	var expr strings.Builder
	from := 0
	for _, span := range spans {
		name := pattern[span[0]:span[1]]
		forms := []string{regexp.QuoteMeta(name)}
		switch name {
		case someTime:
			forms = append(forms, timeForm)
		case someDuration:
			forms = append(forms, durationForm)
		case someID:
			forms = append(forms, `[\w.-]+`, `[A-Za-z0-9+/]{12,}={0,2}`)
		case secret.Hidden:
			forms = append(forms, `[^\n]+`)
		}
		for _, m := range masks {
			if m.Name == name {
				forms = append(forms, regexp.QuoteMeta(m.text()))
			}
		}
		expr.WriteString(regexp.QuoteMeta(pattern[from:span[0]]) + "(?:" + strings.Join(forms, "|") + ")")
		from = span[1]
	}
	re, err := regexp.Compile("^" + expr.String() + regexp.QuoteMeta(pattern[from:]) + "$")
	return err == nil && re.MatchString(text) // one too large to compile is compared after masking
}
