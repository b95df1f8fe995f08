package reply

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/mcpconform/mcpconform/internal/text/jsonval"
)

const (
	// maxFieldDepth is how deep in nested objects a field may lie.
	maxFieldDepth = 4
	// proseEnds is how many bytes at each end of prose are searched for fields. Between them are the results.
	proseEnds = 2000
)

var (
	notAlphanumeric = regexp.MustCompile(`[^a-z0-9]+`)
	proseField      = regexp.MustCompile("((?:[A-Za-z_]+ ){0,2}[A-Za-z_]+)[*`\"]*\\s?[:=][ *]*[\"'`]?([^\\s\"'`,;()\\[\\]]+)")
)

// Plain returns a name in lower case and without separators, so that next_cursor and nextCursor are one.
func Plain(name string) string { return notAlphanumeric.ReplaceAllString(strings.ToLower(name), "") }

// addJSONFields notes the members that lie outside all arrays, where they would belong to an item. The outermost wins.
func (r *Reply) addJSONFields(data, meta any, result jsonval.Object) {
	level := []any{data, meta}
	for range maxFieldDepth {
		var deeper []any
		for _, object := range level {
			members := jsonval.Map(object)
			for _, name := range jsonval.SortedKeys(members) {
				if jsonval.Map(members[name]) != nil {
					deeper = append(deeper, members[name])
				} else {
					r.addField(name, members[name])
				}
			}
		}
		level = deeper
	}
	if cursor := result["nextCursor"]; cursor != nil {
		r.addField("nextCursor", cursor)
	}
}

// addProseFields notes phrases such as "Next cursor: abc", under their last one, two and three words.
func (r *Reply) addProseFields() {
	for _, match := range proseField.FindAllStringSubmatch(r.proseEnds(), -1) {
		text := strings.TrimRight(match[2], ".")
		var value any = text
		switch lower := strings.ToLower(text); lower {
		case "true", "yes", "false", "no":
			value = lower == "true" || lower == "yes"
		case "null", "none":
			value = nil
		}
		words := strings.Fields(match[1])
		for i := range words {
			r.addField(strings.Join(words[i:], ""), value)
		}
	}
}

func (r *Reply) proseEnds() string {
	if len(r.prose) <= 2*proseEnds {
		return r.prose
	}
	return r.prose[:proseEnds] + "\n" + r.prose[len(r.prose)-proseEnds:]
}

func (r *Reply) addField(name string, value any) {
	if !jsonval.Has(r.fields, Plain(name)) {
		r.fields[Plain(name)] = value
	}
}

// Field returns the first of these fields that the reply has, even as null. The names are separated by spaces, and [Plain].
func (r *Reply) Field(names string) (value any, found bool) {
	for name := range strings.FieldsSeq(names) {
		if value, found := r.fields[name]; found {
			return value, true
		}
	}
	return nil, false
}

// Number returns the first of these fields that is a whole number, which may be written as text.
func (r *Reply) Number(names string) (n int, found bool) {
	for name := range strings.FieldsSeq(names) {
		if n, found := Int(r.fields[name]); found {
			return n, true
		}
	}
	return 0, false
}

// Int returns a whole number, which may be written as text.
func Int(v any) (int, bool) {
	if n, isNumber := jsonval.Int(v); isNumber {
		return int(n), true
	}
	n, err := strconv.Atoi(jsonval.String(v))
	return n, err == nil
}

// Flag returns the first of these fields that is true or false.
func (r *Reply) Flag(names string) (value, found bool) {
	for name := range strings.FieldsSeq(names) {
		if value, found := r.fields[name].(bool); found {
			return value, true
		}
	}
	return false, false
}

// Arrays returns the paths of the arrays in the reply's JSON that are in no other array, the likeliest to hold its results first.
func (r *Reply) Arrays() (paths [][]string) {
	var find func(path []string)
	find = func(path []string) {
		value := jsonval.Get(r.Data, path...)
		if jsonval.Array(value) != nil {
			paths = append(paths, path)
		}
		for _, name := range jsonval.SortedKeys(jsonval.Map(value)) {
			if len(path) < maxFieldDepth {
				find(append(slices.Clone(path), name))
			}
		}
	}
	find(nil)
	slices.SortStableFunc(paths, func(a, b []string) int { return len(jsonval.Array(r.Data, b...)) - len(jsonval.Array(r.Data, a...)) })
	return paths
}
