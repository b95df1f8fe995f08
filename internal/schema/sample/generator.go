package sample

import (
	"encoding/json"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"

	"github.com/mcpconform/mcpconform/internal/schema"
	"github.com/mcpconform/mcpconform/internal/text/jsonval"
)

// Limits on one value.
const (
	maxDepth  = 16
	maxValues = 2000
	maxLength = 1000 // This bounds a string or an array.
)

// A generator guesses a value for a schema. It ignores keywords such as not and
// if; trying again with other choices covers those.
type generator struct {
	document *schema.Document
	random   *rand.Rand // If it is nil, the first of every choice is taken.
	budget   int

	harmless bool // Text that is made for a pattern must name no real file or host.
}

// pick chooses a number below n.
func (g *generator) pick(n int) int {
	if g.random == nil || n <= 1 {
		return 0
	}
	return g.random.IntN(n)
}

func (g *generator) value(doc any, depth int) any {
	g.budget--
	if g.budget < 0 || depth > maxDepth {
		return nil
	}
	s := g.flatten(doc, depth)
	if v, ok := s["const"]; ok {
		return v
	}
	// What the author suggests is the most likely to make the tool do its work.
	hints := slices.Clone(jsonval.Array(s["examples"]))
	if v := s["default"]; v != nil {
		hints = slices.Insert(hints, 0, v)
	}
	if len(hints) > 0 && depth > 0 && g.pick(3) == 0 {
		return hints[g.pick(len(hints))]
	}
	if values := jsonval.Array(s["enum"]); len(values) > 0 {
		return values[g.pick(len(values))]
	}
	switch g.chooseType(s, depth) {
	case "object":
		return g.object(s, depth)
	case "array":
		return g.array(s, depth)
	case "integer":
		return g.number(s, true)
	case "number":
		return g.number(s, false)
	case "boolean":
		return g.pick(2) == 1
	case "null":
		return nil
	}
	return g.text(s)
}

// flatten merges a schema with what it refers to, all of its allOf, and one
// branch of each choice.
func (g *generator) flatten(doc any, depth int) jsonval.Object {
	s := maps.Clone(jsonval.Map(doc))
	g.budget--
	if s == nil || depth > maxDepth || g.budget < 0 {
		return s
	}
	parts := slices.Clone(jsonval.Array(s["allOf"]))
	if ref, ok := s["$ref"].(string); ok {
		// Only a meta-schema is out of reach here. Any value is a fair guess for that.
		target, _ := g.document.Resolve(jsonval.Map(doc), ref)
		parts = append(parts, target)
	}
	for _, keyword := range []string{"anyOf", "oneOf"} {
		if branches := jsonval.Array(s[keyword]); len(branches) > 0 {
			parts = append(parts, branches[g.pick(len(branches))])
		}
	}
	for _, keyword := range []string{"allOf", "anyOf", "oneOf", "$ref"} {
		delete(s, keyword)
	}
	for _, part := range parts {
		merge(s, g.flatten(part, depth+1))
	}
	return s
}

// merge adds the keywords that into lacks, and joins the properties and required names of the two.
func merge(into, from jsonval.Object) {
	for keyword, v := range from {
		switch {
		case !jsonval.Has(into, keyword):
			into[keyword] = v
		case keyword == "required":
			into[keyword] = slices.Concat(jsonval.Array(into[keyword]), jsonval.Array(v))
		case keyword == "properties":
			properties := jsonval.Object{}
			maps.Copy(properties, jsonval.Map(into[keyword]))
			for name, property := range jsonval.Map(v) {
				if earlier, ok := properties[name]; ok {
					property = jsonval.Object{"allOf": []any{earlier, property}}
				}
				properties[name] = property
			}
			into[keyword] = properties
		}
	}
}

// chooseType returns a type that s allows or, if it names none, the one that its keywords suggest.
func (g *generator) chooseType(s jsonval.Object, depth int) string {
	kinds := jsonval.Array(s["type"])
	switch {
	case depth == 0:
		return "object"
	case len(kinds) > 0:
		return jsonval.String(kinds[g.pick(len(kinds))])
	case s["type"] != nil:
		return jsonval.String(s["type"])
	case s["properties"] != nil || s["required"] != nil:
		return "object"
	case s["items"] != nil:
		return "array"
	case s["minimum"] != nil || s["maximum"] != nil:
		return "number"
	}
	return "string"
}

func (g *generator) object(s jsonval.Object, depth int) any {
	properties := jsonval.Map(s["properties"])
	out := jsonval.Object{}
	for _, name := range jsonval.Array(s["required"]) {
		property, described := properties[jsonval.String(name)]
		if !described {
			property = s["additionalProperties"]
		}
		out[jsonval.String(name)] = g.value(property, depth+1)
	}
	least := countOf(s, "minProperties", 0)
	for _, name := range slices.Sorted(maps.Keys(properties)) {
		if !jsonval.Has(out, name) && (len(out) < least || g.pick(3+4*depth) == 1) {
			out[name] = g.value(properties[name], depth+1)
		}
	}
	for i := 0; len(out) < least; i++ {
		out["key"+strconv.Itoa(i)] = g.value(s["additionalProperties"], depth+1)
	}
	return out
}

func (g *generator) array(s jsonval.Object, depth int) any {
	prefix := slices.Concat(jsonval.Array(s["prefixItems"]), jsonval.Array(s["items"]))
	// One item exercises the tool better than none, except where the schema recurses.
	n := max(len(prefix), 1-g.pick(2)-depth/(maxDepth/4))
	out := make([]any, max(min(n, countOf(s, "maxItems", maxLength)), countOf(s, "minItems", 0)))
	for i := range out {
		item := s["items"]
		if i < len(prefix) {
			item = prefix[i]
		}
		out[i] = g.value(item, depth+1)
	}
	return out
}

func (g *generator) number(s jsonval.Object, whole bool) any {
	step, stepped := jsonval.Float(s["multipleOf"])
	if !stepped {
		step = 1
	}
	low, high := math.Inf(-1), math.Inf(1)
	for _, keyword := range []string{"minimum", "exclusiveMinimum"} {
		if v, ok := jsonval.Float(s[keyword]); ok {
			low = max(low, v)
		}
	}
	for _, keyword := range []string{"maximum", "exclusiveMaximum"} {
		if v, ok := jsonval.Float(s[keyword]); ok {
			high = min(high, v)
		}
	}
	v := math.Ceil(min(max(1, low), high)/step) * step
	v += step * []float64{0, 1, -1, 2, -2, 3, 4, 5}[g.pick(8)]
	if !whole && !stepped && (v <= low || v >= high) && !math.IsInf(high-low, 0) {
		v = low + (high-low)/2
	}
	return json.Number(jsonval.Key(v))
}

// countOf reads a keyword that counts something, within this package's limit.
func countOf(s jsonval.Object, keyword string, otherwise int) int {
	if n, ok := jsonval.Int(s[keyword]); ok {
		return int(min(n, maxLength))
	}
	return otherwise
}
