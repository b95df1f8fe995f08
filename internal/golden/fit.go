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
	paths, masks := newRespelling(masks)
	return format(s.steady(nil, s.redactAll(paths.value(jsonval.Canonical(value))), masks))
}

// steady returns actual without the parts that vary between runs, and as like the golden want as it can be.
func (s *Store) steady(want, actual any, masks []Mask) any {
	return s.maskVarying(want, actual, "", slices.Concat(masks, Echoes(actual)))
}

// maskVarying replaces the parts of actual that vary between runs. The golden is want, and key is the
// name of the member that holds actual. A random value does not always look random, so wherever the
// golden has a placeholder, any value of that kind is accepted.
func (s *Store) maskVarying(want, actual any, key string, masks []Mask) any {
	switch actual := actual.(type) {
	case []any:
		wanted := jsonval.Array(want)
		out := make([]any, len(actual))
		for i, item := range actual {
			var w any
			if i < len(wanted) {
				w = wanted[i]
			}
			out[i] = s.maskVarying(w, item, key, masks)
		}
		return out
	case jsonval.Object:
		out := make(jsonval.Object, len(actual))
		for _, name := range slices.Sorted(maps.Keys(actual)) {
			masked := name
			if !jsonval.Has(want, name) {
				masked = withoutFormats(maskText(jsonval.String(applyMasks(name, masks))))
			}
			for jsonval.Has(out, masked) { // several random keys must stay several
				masked += "+"
			}
			out[masked] = s.maskVarying(jsonval.Get(want, masked), actual[name], name, masks)
		}
		return out
	case string:
		if inner := Unfold(actual); inner != nil {
			return jsonval.Object{jsonText: s.maskVarying(jsonval.Get(want, jsonText), inner, "", masks)}
		}
		if pattern, ok := want.(string); ok && (pattern == actual || matchesPattern(pattern, actual, masks)) {
			return want
		}
	case json.Number:
		pattern, _ := want.(string)
		if want == actual || fitsNumber(pattern, actual.String(), masks) {
			return want
		}
	}
	masked := s.maskScalar(key, actual, masks)
	text, isText := masked.(string)
	if pattern := jsonval.String(want); isText && strings.Contains(pattern, timePlaceholder) && !formattedTime.MatchString(pattern) {
		return withoutFormats(text) // this golden leaves the format open
	}
	return masked
}

func fitsNumber(pattern, number string, masks []Mask) bool {
	switch pattern {
	case timePlaceholder, durationPlaceholder, anyNumber, numericTime(number):
		return true
	}
	return placeholder.FindString(pattern) == pattern && !formattedTime.MatchString(pattern) && matchesPattern(pattern, number, masks)
}

// ShortID is the length below which an id often equals a count, or a part of a time, by chance.
const ShortID = 3

// maskScalar masks a string or a number. A short id can equal a count or a part of a time by chance.
// So it is masked after the times, and a number is taken for it only if key names an id. An echo
// comes after the times too, and secrets come before them, or a part of one could be left.
func (s *Store) maskScalar(key string, leaf any, masks []Mask) any {
	if IDKey(key) && len(jsonval.Key(leaf)) < ShortID {
		return maskByKind(key, applyMasks(leaf, masks))
	}
	_, isText := leaf.(string)
	var early, late []Mask
	for _, m := range masks {
		switch short := len(m.text()) < ShortID; {
		case !short && m.Name != idPlaceholder:
			early = append(early, m)
		case !short || isText:
			late = append(late, m)
		}
	}
	return applyMasks(maskByKind(key, s.redactAll(applyMasks(leaf, early))), late)
}

var placeholder = regexp.MustCompile(formattedTime.String() + `|\$[A-Za-z][A-Za-z0-9]*|` + regexp.QuoteMeta(secret.Hidden))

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
		if form, isTime := timeForms[name]; isTime {
			forms = append(forms, form)
		}
		switch name {
		case durationPlaceholder:
			forms = append(forms, durationForm)
		case idPlaceholder:
			forms = append(forms, `[\w.-]+`, `[A-Za-z0-9+/]{12,}={0,2}`)
		case secret.Hidden:
			forms = append(forms, `[^\n]+`, secret.PrivateKey)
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

// differsOnlyInHiding reports whether a result is the same as its golden but for what counts as a
// secret. A golden may hold a value that is hidden today, or hide one that is shown today.
func (r result) differsOnlyInHiding(stored content) bool {
	if r.store.Blur == nil {
		return false
	}
	blurring := &Store{redact: r.store.Blur}
	r.store = &Store{redact: func(text string) string { return text }}
	c, err := r.compare(stored)
	if err != nil || !jsonval.Equal(blurring.redactAll(c.want), blurring.redactAll(c.actual)) {
		return false
	}
	// Where the golden spells a secret out, another secret is still a difference.
	rest := jsonval.Key(c.actual)
	for literal := range strings.SplitSeq(jsonval.Key(c.want), secret.Hidden) {
		_, after, found := strings.Cut(rest, literal)
		if !found {
			return false
		}
		rest = after
	}
	return true
}
