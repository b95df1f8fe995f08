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

// Steady returns the content of the golden file that Check would accept for Varying{value}.
func Steady(value any, masks []Mask, redact func(string) string) []byte {
	s := &Store{redact: redact}
	return format(maskVarying(nil, s.redactAll(jsonval.Canonical(value)), "", masks))
}

// maskVarying replaces the parts of actual that vary between runs. The golden is want, and key is the
// name of the member that holds actual. A random value does not always look random, so wherever the
// golden has a placeholder, any value of that kind is accepted.
func maskVarying(want, actual any, key string, masks []Mask) any {
	switch actual := actual.(type) {
	case []any:
		wanted := jsonval.Array(want)
		out := make([]any, len(actual))
		for i, item := range actual {
			var w any
			if i < len(wanted) {
				w = wanted[i]
			}
			out[i] = maskVarying(w, item, key, masks)
		}
		return out
	case jsonval.Object:
		out := make(jsonval.Object, len(actual))
		for _, name := range slices.Sorted(maps.Keys(actual)) {
			masked := name
			if !jsonval.Has(want, name) {
				masked = maskText(jsonval.String(applyMasks(name, masks)))
			}
			for jsonval.Has(out, masked) { // several random keys must stay several
				masked += "+"
			}
			out[masked] = maskVarying(jsonval.Get(want, masked), actual[name], name, masks)
		}
		return out
	case string:
		if inner := Unfold(actual); inner != nil {
			return jsonval.Object{jsonText: maskVarying(jsonval.Get(want, jsonText), inner, "", masks)}
		}
		if pattern, ok := want.(string); ok && (pattern == actual || matchesPattern(pattern, actual, masks)) {
			return want
		}
	case json.Number:
		pattern, _ := want.(string)
		if want == actual || pattern == timePlaceholder || pattern == durationPlaceholder || placeholder.FindString(pattern) == pattern && matchesPattern(pattern, actual.String(), masks) {
			return want
		}
	}
	return maskScalar(key, actual, masks)
}

// ShortID is the length below which an id often equals a count, or a part of a time, by chance.
const ShortID = 3

// maskScalar masks a string or a number. A short id can equal a count or a part of a time by chance.
// So it is masked after the times, and a number is taken for it only if key names an id.
func maskScalar(key string, leaf any, masks []Mask) any {
	long := slices.DeleteFunc(slices.Clone(masks), func(m Mask) bool { return len(m.text()) < ShortID })
	_, isText := leaf.(string)
	if IDKey(key) && len(jsonval.Key(leaf)) < ShortID {
		return maskByKind(key, applyMasks(leaf, masks))
	}
	leaf = maskByKind(key, applyMasks(leaf, long))
	if isText && len(long) < len(masks) {
		return applyMasks(leaf, masks)
	}
	return leaf
}

var placeholder = regexp.MustCompile(`\$[A-Za-z][A-Za-z0-9]*|` + regexp.QuoteMeta(secret.Hidden))

// matchesPattern reports whether text is pattern with its placeholders filled in.
func matchesPattern(pattern, text string, masks []Mask) bool {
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
		case timePlaceholder:
			forms = append(forms, timeForm)
		case durationPlaceholder:
			forms = append(forms, durationForm)
		case idPlaceholder:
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
