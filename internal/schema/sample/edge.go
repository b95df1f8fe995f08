package sample

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/mcpconform/mcpconform/internal/text/jsonval"
)

// longText is the length of the longest generated string.
const longText = 10_000

// An edge is a value at which programs tend to go wrong.
type edge struct {
	value  any
	always bool // It is worth sending even if the schema refuses it.
	common bool // Clients send it every day, so the sweep begins with it.
}

// maxCommonValues keeps a long enum from crowding out all else.
const maxCommonValues = 20

// common marks edges as ones that clients send every day.
func common(edges []edge) []edge {
	for i := range min(len(edges), maxCommonValues) {
		edges[i].common = true
	}
	return edges
}

// ifValid makes edges that are sent only if the schema accepts them, and always makes ones that are sent regardless.
func ifValid(values ...any) []edge { return asEdges(values, false) }
func always(values ...any) []edge  { return asEdges(values, true) }

func asEdges(values []any, always bool) []edge {
	edges := make([]edge, len(values))
	for i, v := range values {
		edges[i] = edge{value: v, always: always}
	}
	return edges
}

// edges returns the edge values of a flat schema, the most telling first. plain is an ordinary one.
func (s *Series) edges(flat jsonval.Object, plain any, depth int) []edge {
	if depth == 0 {
		return always(plain, put(plain, []any{"unexpected"}, "test"), jsonval.Object{})
	}
	var own []edge
	wrong := always(nil, "test", jsonval.Object{}, []any{}, true)
	wrong[0].common = depth == 1 || flat["type"] == "null"
	switch plain := plain.(type) {
	case string:
		own = textEdges(flat, plain)
		wrong[1].value = json.Number("1")
	case json.Number:
		own = numberEdges(flat)
	case bool:
		own = common(ifValid(true, false))
	case []any:
		own = s.arrayEdges(flat, plain, depth)
	case jsonval.Object:
		own = append(common(always(plain, jsonval.Object{})), always(put(plain, []any{"unexpected"}, "test"))...)
	}
	if values := jsonval.Array(flat["enum"]); len(values) > 0 {
		own = append(common(ifValid(values...)), always("unlisted", "")...)
	}
	// null and one wrong type come early, but after the edges that a well-behaved client may send.
	early := min(len(own), 6)
	hints := ifValid(slices.Concat([]any{plain, flat["default"]}, jsonval.Array(flat["examples"]))...)
	return slices.Concat(own[:early], wrong[:2], own[early:], hints, wrong[2:])
}

// textEdges returns no text that a shell would run, and no path or address that leads anywhere.
func textEdges(flat jsonval.Object, plain string) []edge {
	letters := func(n int) string { return strings.Repeat("a", max(0, n)) }
	edges := slices.Concat(common(always("")), common(ifValid(letters(longText), "é漢😀")), ifValid("a\x00b", " ", "a\nb", `a'b"c\d`))
	if n, ok := jsonval.Int(flat["maxLength"]); ok && n >= 0 && n < maxBytes {
		edges = slices.Concat(edges, ifValid(letters(int(n)), strings.Repeat("😀", int(n))), always(letters(int(n)+1)))
	}
	if n := countOf(flat, "minLength", 0); n > 0 {
		edges = slices.Concat(edges, ifValid(letters(n)), always(letters(n-1)))
	}
	if flat["pattern"] != nil || flat["format"] != nil {
		edges = append(edges, always("not well formed", plain+"\n")...)
	}
	for _, text := range oddlyFormatted(jsonval.String(flat["format"])) {
		edges = append(edges, edge{value: text})
	}
	return append(edges, ifValid(
		"%s%n%d{0}{{a}}%", "([a+", "-1", "a", letters(300), " Two Words ", "a\r\n\tb", "__proto__", "null", "0",
		"\u202ea\u0301\u200b\ufeff\u2028İß", "\x1b[0m\x7f", "a/b.c", "a,b=c:d", "https://example.invalid/a?b=%zz#c",
	)...)
}

func oddlyFormatted(format string) []string {
	return map[string][]string{
		"date":      {"2024-02-29", "0001-01-01", "9999-12-31", "2026-02-30"},
		"date-time": {"1970-01-01T00:00:00Z", "9999-12-31T23:59:59.999999999-12:00", "2016-12-31T23:59:60Z", "2026-02-30T00:00:00Z"},
		"time":      {"00:00:00Z", "23:59:60Z"},
		"email":     {"a+b@example.invalid", "@example.invalid"},
		"uri":       {"https://example.invalid:65536/", "urn:example:a"},
		"uuid":      {"00000000-0000-0000-0000-000000000000", "FFFFFFFF-FFFF-FFFF-FFFF-FFFFFFFFFFFF"},
	}[format]
}

func numberEdges(flat jsonval.Object) []edge {
	number := func(v float64) any { return json.Number(jsonval.Key(v)) }
	edges := common(ifValid(number(0), number(-1)))
	var beyond []edge
	for _, b := range []struct {
		keyword string
		in, out float64
	}{{"maximum", 0, 1}, {"minimum", 0, -1}, {"exclusiveMaximum", -1, 0}, {"exclusiveMinimum", 1, 0}} {
		if v, ok := jsonval.Float(flat[b.keyword]); ok {
			edges = append(edges, common(ifValid(number(v+b.in)))...)
			beyond = append(beyond, always(number(v+b.out))...)
		}
	}
	edges = slices.Concat(edges, ifValid(json.Number("2147483648")), always(json.Number("0.5")), beyond)
	for _, text := range strings.Fields("9007199254740992 1e308 1000 -2147483649 2 100 65536 9223372036854775808 -1e308 -0.5 1e-9") {
		edges = append(edges, edge{value: json.Number(text)})
	}
	return edges
}

func (s *Series) arrayEdges(flat jsonval.Object, plain []any, depth int) []edge {
	sized := func(n int) any {
		items := make([]any, max(0, n))
		for i := range items {
			g := s.generator(s.random)
			g.budget = maxValues / max(1, n/20)
			items[i] = g.value(flat["items"], depth+1)
		}
		return items
	}
	edges := slices.Concat(common(always([]any{})), ifValid(plain, sized(3)), always(slices.Concat(plain, plain)))
	if n := countOf(flat, "maxItems", maxLength); n < maxLength {
		edges = slices.Concat(edges, ifValid(sized(n)), always(sized(n+1)))
	} else if depth < maxNesting/2 {
		edges = append(edges, ifValid(sized(maxLength), sized(maxLength/10))...)
	}
	if n := countOf(flat, "minItems", 0); n > 1 {
		edges = append(edges, always(sized(n-1))...)
	}
	return edges
}
