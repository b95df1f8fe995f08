package record

import (
	"cmp"
	"encoding/json"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/mcpconform/mcpconform/internal/golden"
	"github.com/mcpconform/mcpconform/internal/jsonval"
	"github.com/mcpconform/mcpconform/internal/script"
)

// expression returns jq for v, the member key of something that s sends, with variables for ids and folders.
func (r *recorder) expression(s *step, key string, v any) string {
	var parts []string
	switch v := v.(type) {
	case jsonval.Object:
		for _, name := range slices.Sorted(maps.Keys(v)) {
			label := strings.TrimSuffix(script.Literal(jsonval.Object{name: nil})[1:], "null}")
			parts = append(parts, label+r.expression(s, name, v[name]))
		}
		return "{" + strings.Join(parts, ", ") + "}"
	case []any:
		for _, item := range v {
			parts = append(parts, r.expression(s, key, item))
		}
		return "[" + strings.Join(parts, ", ") + "]"
	case json.Number:
		if !golden.IDKey(key) {
			break
		}
		if name := r.variable(s, v.String()); name != "" {
			if _, isText := r.ids[v.String()].value.(string); isText {
				return "(" + name + " | tonumber)"
			}
			return name
		}
	case string:
		return r.stringExpression(s, v)
	}
	return script.Literal(v)
}

func (r *recorder) stringExpression(s *step, text string) string {
	if name := r.variable(s, text); name != "" {
		if _, isText := r.ids[text].value.(string); isText {
			return name
		}
		return `"\(` + name + `)"`
	}
	// No JSON string holds a bare control character, so these can mark where the variables go.
	const opening, closing = "\x01", "\x02"
	literal := script.Literal(text)
	for _, m := range longestFirst(r.folders) {
		spelled := script.Literal(m.Value)
		replaced := replacePath(literal, spelled[1:len(spelled)-1], opening+m.Name+closing)
		if replaced != literal && !slices.Contains(r.usedFolders, m.Name[1:]) {
			r.usedFolders = append(r.usedFolders, m.Name[1:])
		}
		literal = replaced
	}
	literal = wordOrEscape.ReplaceAllStringFunc(literal, func(word string) string {
		if word[0] == '\\' || !hasDigit(word) && !golden.Random(word) {
			return word
		}
		if name := r.variable(s, word); name != "" && len(word) >= minNumberID {
			return opening + name + closing
		}
		return word
	})
	if whole := wholeVariable.FindStringSubmatch(literal); whole != nil {
		return whole[1]
	}
	return strings.NewReplacer(opening, `\(`, closing, ")").Replace(literal)
}

var (
	wordOrEscape  = regexp.MustCompile(`\\u....|\\.|` + golden.Token.String())
	wholeVariable = regexp.MustCompile(`^"\x01(\$\w+)\x02"$`)
)

func longestFirst(folders []golden.Mask) []golden.Mask {
	return slices.SortedStableFunc(slices.Values(folders), func(a, b golden.Mask) int {
		return cmp.Compare(len(jsonval.String(b.Value)), len(jsonval.String(a.Value)))
	})
}

// replacePath replaces a folder where it starts a path, so that /tmp leaves /tmp-old and /var/tmp alone.
func replacePath(text, folder, name string) string {
	if !strings.Contains(text, folder) {
		return text
	}
	re := regexp.MustCompile(`(^|[^\w.\x02-])` + regexp.QuoteMeta(folder) + `($|[^\w.-])`)
	return re.ReplaceAllString(text, "${1}"+strings.ReplaceAll(name, "$", "$$")+"${2}")
}
