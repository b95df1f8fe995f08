package record

import (
	"encoding/json"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/mcpconform/mcpconform/internal/golden"
	"github.com/mcpconform/mcpconform/internal/script"
	"github.com/mcpconform/mcpconform/internal/text/jsonval"
)

// expression returns jq that produces v, with variables in the place of ids and folders. Step s sends
// v, in a member whose name is key.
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
		if len(v) < golden.ShortID && !golden.IDKey(key) {
			break
		}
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
	for _, m := range golden.LongestFirst(r.folders) {
		spelled := script.Literal(m.Value)
		replaced := golden.ReplacePath(literal, spelled[1:len(spelled)-1], opening+m.Name+closing)
		if replaced != literal {
			r.useFolder(m.Name)
		}
		literal = replaced
	}
	literal = inTemp.ReplaceAllStringFunc(literal, func(path string) string {
		match := inTemp.FindStringSubmatch(path)
		if name := r.variable(s, match[2]); name != "" {
			return match[1] + opening + name + closing
		}
		return path
	})
	literal = wordOrEscape.ReplaceAllStringFunc(literal, func(word string) string {
		if word[0] == '\\' || word[0] == opening[0] || len(word) < golden.ShortID || r.ids[word] == nil && !hasDigit(word) && !golden.Random(word) {
			return word
		}
		if name := r.variable(s, word); name != "" {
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
	wordOrEscape  = regexp.MustCompile(`\x01[^\x02]*|\\u....|\\.|` + golden.Token.String())
	inTemp        = regexp.MustCompile(`(\x01\$TMP\x02(?:/|\\\\))(` + golden.FileName + `)`)
	wholeVariable = regexp.MustCompile(`^"\x01(\$\w+)\x02"$`)
)

// useFolder has the scenario define a folder's variable.
func (r *recorder) useFolder(variable string) {
	isPreset := variable == "$WORK" || variable == "$DATA"
	if name := variable[1:]; !isPreset && !slices.Contains(r.usedFolders, name) {
		r.usedFolders = append(r.usedFolders, name)
	}
}
