// Package reply reads a tool's result without knowing its format, which may be prose, JSON or both.
package reply

import (
	"encoding/json"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/mcpconform/mcpconform/internal/text/jsonval"
)

// Reply is the result of one call.
type Reply struct {
	Result jsonval.Object // as a profile's jq sees it, with .text and .data
	Failed bool
	Data   any    // its JSON, wherever that was; nil if it has none
	Text   string // all that it says, with JSON's escapes undone

	raw    string // all that it says, in the order in which it was sent
	prose  string // the blocks that are not JSON
	fields map[string]any
}

// New reads a result that has the members text and data, as the call command gives it.
func New(result jsonval.Object) *Reply {
	r := &Reply{Result: maps.Clone(result), Failed: result["isError"] == true, fields: map[string]any{}}
	blocks := texts(result)
	r.Data = payload(result["data"], blocks)
	if result["data"] == nil {
		r.Result["data"] = r.Data
	}
	r.raw = strings.Join(blocks, "\n")
	var prose, decoded []string
	for _, block := range blocks {
		if value, err := jsonval.Decode([]byte(block)); err == nil && isComposite(value) {
			decoded = append(decoded, leaves(value)...)
		} else {
			prose = append(prose, block)
		}
	}
	if r.Data != nil {
		r.raw += "\n" + string(jsonval.Encode(r.Data))
	}
	if decoded == nil || result["structuredContent"] != nil {
		decoded = append(decoded, leaves(r.Data)...)
	}
	r.Text = strings.Join(slices.Concat(prose, decoded), "\n")
	r.addJSONFields(r.Data, result["_meta"], result)
	r.prose = strings.Join(prose, "\n")
	r.addProseFields()
	return r
}

// texts returns what each block of a result says, or else its error.
func texts(result jsonval.Object) (all []string) {
	for _, block := range jsonval.Array(result, "content") {
		parts := []string{jsonval.String(block, "text"), jsonval.String(block, "uri"), jsonval.String(block, "name")}
		if jsonval.String(block, "type") == "text" {
			parts = parts[:1]
		}
		parts = append(parts, jsonval.String(block, "resource", "uri"), jsonval.String(block, "resource", "text"))
		all = append(all, strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), " "))
	}
	if all == nil {
		return []string{jsonval.String(result, "text")}
	}
	return all
}

// jsonStart finds where JSON may begin after a heading or inside a code fence.
var jsonStart = regexp.MustCompile(`(?m)(?:^|: )([\[{])`)

// maxJSONStarts is how many such places are tried in a text.
const maxJSONStarts = 4

// payload finds the JSON in a result. Some SDKs wrap a tool's JSON text in
// a member, and some give each item of an array a block of its own.
func payload(data any, blocks []string) any {
	if wrapper := jsonval.Map(data); len(wrapper) == 1 {
		for _, member := range wrapper {
			if inner := embeddedJSON(jsonval.String(member)); inner != nil {
				return inner
			}
		}
	}
	var values []any
	for _, block := range blocks {
		if value := embeddedJSON(block); value != nil {
			values = append(values, value)
		}
	}
	switch {
	case isComposite(data) && (len(values) < 2 || !jsonval.Equal(data, values[len(values)-1]) || jsonval.Equal(data, values[0])):
		return data
	case len(values) == 1:
		return values[0]
	case len(values) > 1:
		return values
	}
	return nil
}

func embeddedJSON(text string) any {
	for _, at := range jsonStart.FindAllStringSubmatchIndex(text, maxJSONStarts) {
		var raw json.RawMessage
		if json.NewDecoder(strings.NewReader(text[at[2]:])).Decode(&raw) != nil {
			continue
		}
		// A number in brackets at the start of a line is more likely a numbered row.
		rest := text[at[2]+len(raw):]
		if line, _, _ := strings.Cut(rest, "\n"); strings.Trim(line, " \r`") == "" {
			value, _ := jsonval.Decode(raw) // it has been decoded once already
			return value
		}
	}
	return nil
}

func isComposite(v any) bool { return jsonval.Map(v) != nil || jsonval.Array(v) != nil }

// leaves returns the strings and numbers in a value, as text.
func leaves(v any) (all []string) {
	Visit(v, func(_ string, leaf any) {
		if text, isText := leaf.(string); isText {
			all = append(all, text)
		} else if _, isNumber := jsonval.Float(leaf); isNumber {
			all = append(all, jsonval.Key(leaf))
		}
	})
	return all
}

// Visit calls f for each value that is neither an object nor an array, with the name of the member that holds it.
func Visit(v any, f func(name string, leaf any)) { visit("", v, f) }

func visit(name string, v any, f func(name string, leaf any)) {
	switch v := v.(type) {
	case jsonval.Object:
		for _, key := range jsonval.SortedKeys(v) {
			visit(key, v[key], f)
		}
	case []any:
		for _, item := range v {
			visit(name, item, f)
		}
	default:
		f(name, v)
	}
}
