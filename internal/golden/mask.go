package golden

import (
	"cmp"
	"encoding/json"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/mcpconform/mcpconform/internal/text/jsonval"
)

// Mask stands for a value that differs from run to run.
type Mask struct {
	Name  string // what the golden holds instead, such as $WORK
	Value any    // a string or a number
}

func (m Mask) text() string {
	if s, ok := m.Value.(string); ok {
		return s
	}
	return jsonval.Key(m.Value)
}

// LongestFirst returns masks in the order in which they apply, since one value may hold another.
func LongestFirst(masks []Mask) []Mask {
	return slices.SortedStableFunc(slices.Values(masks), func(a, b Mask) int { return cmp.Compare(len(b.text()), len(a.text())) })
}

// applyMasks replaces the masks' values in v with their names, longest value first.
func applyMasks(v any, masks []Mask) any {
	masks = LongestFirst(masks)
	return rewriteText(v, func(leaf any) any {
		for _, m := range masks {
			switch value := leaf.(type) {
			case string:
				if m.isFolder() {
					leaf = ReplacePath(value, m.text(), m.Name)
				} else {
					leaf = replaceWords(value, m.text(), m.Name)
				}
			case json.Number:
				if value.String() == m.text() {
					return m.Name
				}
			}
		}
		return leaf
	})
}

// rewriteText is jsonval.Rewrite for keys too, since an id or a path may be one.
func rewriteText(v any, f func(any) any) any {
	switch v := v.(type) {
	case []any:
		out := make([]any, len(v))
		for i, item := range v {
			out[i] = rewriteText(item, f)
		}
		return out
	case jsonval.Object:
		out := make(jsonval.Object, len(v))
		for key, item := range v {
			out[jsonval.String(f(key))] = rewriteText(item, f)
		}
		return out
	}
	return f(v)
}

// replaceWords replaces old where it is not part of a longer word or number, so
// that the id 12 leaves 120 alone.
func replaceWords(s, old, replacement string) string {
	first, _ := utf8.DecodeRuneInString(old)
	last, _ := utf8.DecodeLastRuneInString(old)
	return replaceWhere(s, old, replacement, func(before, after string) bool {
		previous, _ := utf8.DecodeLastRuneInString(before)
		next, _ := utf8.DecodeRuneInString(after)
		return !inOneWord(previous, first) && !inOneWord(last, next)
	})
}

var (
	endOfName   = regexp.MustCompile(`(^|[^\\])[\pL\d_.]$`) // but not of an escape, such as \n
	startOfName = regexp.MustCompile(`^([\pL\d_-]|\.[\pL\d])`)
)

// ReplacePath replaces a folder where it starts a path, so that /tmp leaves /tmp-old and /var/tmp alone.
func ReplacePath(s, folder, replacement string) string {
	open := strings.HasSuffix(folder, "/") || strings.HasSuffix(folder, `\`)
	return replaceWhere(s, folder, replacement, func(before, after string) bool {
		return !endOfName.MatchString(before[max(0, len(before)-2*utf8.UTFMax):]) && (open || !startOfName.MatchString(after))
	})
}

// replaceWhere replaces old wherever apart accepts the text around it.
func replaceWhere(s, old, replacement string, standsAlone func(before, after string) bool) string {
	if old == "" {
		return s
	}
	var out strings.Builder
	for from := 0; ; {
		i := strings.Index(s[from:], old)
		if i < 0 {
			return out.String() + s[from:]
		}
		start := from + i
		end := from + i + len(old)
		if standsAlone(s[:start], s[end:]) {
			out.WriteString(s[from:start] + replacement)
		} else {
			out.WriteString(s[from:end])
		}
		from = end
	}
}

func inOneWord(a, b rune) bool {
	word := func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }
	return word(a) && word(b)
}

// applyMasksLike is applyMasks, except that a value which the golden (want) has unmasked stays
// unmasked. A short id can equal a count or a line number by chance, and that must not fail the
// comparison.
func applyMasksLike(want, actual any, masks []Mask) any {
	switch actual := actual.(type) {
	case []any:
		wanted := jsonval.Array(want)
		out := make([]any, len(actual))
		for i, item := range actual {
			if i < len(wanted) {
				out[i] = applyMasksLike(wanted[i], item, masks)
			} else {
				out[i] = applyMasks(item, masks)
			}
		}
		return out
	case jsonval.Object:
		out := make(jsonval.Object, len(actual))
		for key, item := range actual {
			if !jsonval.Has(want, key) {
				key = jsonval.String(applyMasks(key, masks))
			}
			out[key] = applyMasksLike(jsonval.Get(want, key), item, masks)
		}
		return out
	case string:
		if text, ok := want.(string); ok && removeMasks(text, masks) == actual {
			return text
		}
	case json.Number:
		if want == actual {
			return actual
		}
	}
	return applyMasks(actual, masks)
}

func removeMasks(text string, masks []Mask) string {
	for _, m := range masks {
		text = replaceWords(text, m.Name, m.text())
	}
	return text
}
