package compat

import (
	"encoding/json"
	"maps"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/mcpconform/mcpconform/internal/mcp/spec"
	"github.com/mcpconform/mcpconform/internal/schema"
	"github.com/mcpconform/mcpconform/internal/text/jsonval"
)

// added is the one property that a mutation declares. No older schema has it,
// so by the stated assumption no client sends it or looks at it in a result.
const added = "new"

// dice makes random schemas and values.
type dice struct{ *rand.Rand }

func (d dice) of(values ...any) any { return values[d.IntN(len(values))] }

func (d dice) number() any {
	return json.Number(jsonval.String(d.of("-1", "0", "0.5", "1", "2", "3", "4")))
}

func (d dice) value(depth int, names ...string) any {
	switch n := d.IntN(8); {
	case n < 3 && depth > 0:
		obj := jsonval.Object{}
		for _, name := range names {
			if d.IntN(2) == 0 {
				obj[name] = d.value(depth-1, names...)
			}
		}
		return obj
	case n == 3 && depth > 0:
		return []any{d.value(depth-1, names...), d.value(depth-1, names...)}[:d.IntN(3)]
	}
	return d.of(nil, true, false, "", "a", "ab", "bbb", d.number(), d.number(), d.number(), d.number())
}

func (d dice) schema(depth int) any {
	s := jsonval.Object{}
	for range 1 + d.IntN(3) {
		d.set(s, depth)
	}
	return s
}

// set gives s one more keyword, or another value for one that it has.
func (d dice) set(s jsonval.Object, depth int) {
	choose := func(words string) string {
		all := strings.Fields(words)
		return all[d.IntN(len(all))]
	}
	sub := func() any { return d.schema(depth - 1) }
	switch d.IntN(9 + 10*min(depth, 1)) {
	case 0, 1:
		s["type"] = d.of(choose("object array string number integer"), []any{choose("null boolean object"), choose("string number integer")})
	case 2:
		s["enum"] = jsonval.SortedSet([]any{d.value(0), d.value(0), d.value(1, "a")})
	case 3, 4:
		s[choose("minimum maximum exclusiveMinimum exclusiveMaximum")] = d.number()
	case 5:
		s[choose("minLength maxLength minItems maxItems minProperties maxProperties multipleOf")] = json.Number(choose("1 2"))
	case 6:
		s["required"] = []any{choose("a b")}
	case 7:
		s["pattern"], s["uniqueItems"] = choose("a b"), d.of(true, false)
	case 8:
		s["items"] = jsonval.Object{"$ref": choose("# #/$defs/d")}
	case 9, 10, 11:
		s["properties"] = jsonval.Object{"a": sub(), "b": d.of(sub(), jsonval.Object{"$ref": choose("# #/$defs/d")})}
	case 12, 13:
		s[choose("items additionalProperties additionalProperties unevaluatedProperties")] = d.of(false, sub())
	case 14, 15, 16:
		s[choose("anyOf anyOf oneOf allOf prefixItems")] = []any{sub(), sub()}
	case 17:
		s[choose("not contains propertyNames")] = sub()
	case 18:
		maps.Copy(s, jsonval.Map(d.of(jsonval.Object{"if": sub(), "then": sub()}, jsonval.Object{"patternProperties": jsonval.Object{"a": sub()}})))
	}
}

func (d dice) mutate(root jsonval.Object) {
	var places []jsonval.Object
	for _, s := range schema.Walk(root, schema.InSchema) {
		places = append(places, s.Object)
	}
	places = jsonval.SortedBy(places, func(s jsonval.Object) string { return jsonval.Key(s) })
	s := places[d.IntN(len(places))]
	keys := jsonval.SortedKeys(s)
	switch {
	case jsonval.Has(s, "properties") && d.IntN(2) == 0:
		jsonval.Map(s, "properties")[added] = d.schema(0)
	case len(keys) > 0 && d.IntN(2) == 0:
		delete(s, keys[d.IntN(len(keys))])
	default:
		declared := jsonval.Has(s, "properties")
		d.set(s, d.IntN(2))
		if !declared && jsonval.Has(s, "properties") {
			s["properties"] = jsonval.Object{added: d.schema(0)}
		}
	}
}

func withoutAdded(v any) any {
	for _, item := range jsonval.Array(v) {
		withoutAdded(item)
	}
	delete(jsonval.Map(v), added)
	for _, item := range jsonval.Map(v) {
		withoutAdded(item)
	}
	return v
}

func TestAHarmlessChangeRefusesNoValue(t *testing.T) {
	const rounds = 800
	d := dice{rand.New(rand.NewPCG(1, 2))}
	compatible := map[side]int{}
	accepted := 0
	for range rounds {
		before := jsonval.Map(d.schema(2))
		before["properties"] = jsonval.Object{"a": d.schema(1), "b": d.schema(0)}
		before["$defs"] = jsonval.Object{"d": d.schema(1)}
		after := jsonval.Map(jsonval.Clone(before))
		for range 1 + d.IntN(2) {
			d.mutate(after)
		}
		was, errBefore := schema.Compile(before, spec.NewestModern)
		is, errAfter := schema.Compile(after, spec.NewestModern)
		if errBefore != nil || errAfter != nil {
			continue
		}
		for _, side := range []side{input, output} {
			verdict := worst(differences(side, before, after))
			if verdict == "b" {
				continue
			}
			if verdict == "c" {
				compatible[side]++
			}
			from, to := was, is
			names := []string{"a", "b", "other"}
			if side == output {
				from, to = is, was
				names = append(names, added)
			}
			for range 40 {
				v := d.value(3, names...)
				if from.Validate(v) != nil {
					continue
				}
				accepted++
				if to.Validate(v) != nil && to.Validate(withoutAdded(v)) != nil {
					t.Fatalf("%s is refused after a harmless change on side %d\nfrom %s\nto   %s", jsonval.Encode(v), side, jsonval.Encode(before), jsonval.Encode(after))
				}
			}
		}
	}
	t.Logf("compatible: %d inputs and %d outputs; values tried: %d", compatible[input], compatible[output], accepted)
	if min(compatible[input], compatible[output]) < rounds/8 || accepted < 10*rounds {
		t.Error("too little was called compatible for the test to mean much")
	}
}
