package sample

import (
	"math/rand/v2"
	"testing"

	"github.com/mcpconform/mcpconform/internal/mcp/spec"
	"github.com/mcpconform/mcpconform/internal/schema"
	"github.com/mcpconform/mcpconform/internal/text/jsonval"
)

func decode(t *testing.T, text string) any {
	t.Helper()
	v, err := jsonval.Decode([]byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return v
}

func withArgument(property string) string {
	return `{"type":"object","required":["x"],"properties":{"x":` + property + `,"optional":{"type":"string"}},
		"$defs":{"tree":{"type":"object","required":["kids"],"properties":{"kids":{"type":"array","items":{"$ref":"#/$defs/tree"}}}},"a/b":{"const":7}}}`
}

func TestPlainestArgumentsComeFirst(t *testing.T) {
	for property, want := range map[string]string{
		`{"type":"string"}`:                              `"test"`,
		`{"type":"string","default":"mine"}`:             `"mine"`,
		`{"type":"string","examples":["first","other"]}`: `"first"`,
		`{"type":"string","format":"uri"}`:               `"https://example.invalid/"`,
		`{"type":"string","minLength":6}`:                `"testxx"`,
		`{"type":"string","maxLength":2}`:                `"te"`,
		`{"type":"string","pattern":"^v\\d{2}-[A-Z]+$"}`: `"v11-A"`,
		`{"enum":["red","green"]}`:                       `"red"`,
		`{"type":"integer","minimum":10}`:                `10`,
		`{"type":"integer","minimum":7,"multipleOf":5}`:  `10`,
		`{"type":"number","minimum":0,"maximum":1}`:      `0.5`,
		`{"type":"boolean"}`:                             `false`,
		`{"type":"array","items":{"type":"integer"}}`:    `[1]`,
		`{"$ref":"#/$defs/a~1b"}`:                        `7`,
	} {
		got := For(decode(t, withArgument(property)), spec.NewestModern).Valid
		if jsonval.Key(got) != `{"x":`+want+`}` {
			t.Errorf("%s gives %s; want only x, as %s", property, jsonval.Key(got), want)
		}
	}
}

func TestEveryKindOfReferenceIsFollowed(t *testing.T) {
	for name, property := range map[string]string{
		"an anchor":             `{"$ref":"#seven","$defs":{"a":{"$anchor":"seven","const":7}}}`,
		"an identifier":         `{"$ref":"urn:seven","$defs":{"a":{"$id":"urn:seven","const":7}}}`,
		"a pointer from an $id": `{"$id":"inner","$ref":"#/$defs/a","$defs":{"a":{"const":7}}}`,
	} {
		doc := decode(t, withArgument(property))
		if got := jsonval.Key(For(doc, spec.NewestModern).Valid); got != `{"x":7}` {
			t.Errorf("%s: the arguments are %s; want x to be 7", name, got)
		}
		series, err := NewSeries(doc, spec.NewestModern, rand.New(rand.NewPCG(1, 2)))
		if err != nil {
			t.Errorf("%s: %v", name, err)
		} else if got := jsonval.Key(series.Next()); got != `{"x":7}` {
			t.Errorf("%s: the series begins with %s; want x to be 7", name, got)
		}
	}
}

func TestHardSchemasAreMetAndBroken(t *testing.T) {
	for _, text := range []string{
		withArgument(`{"type":"integer","exclusiveMinimum":1,"exclusiveMaximum":3}`),
		withArgument(`{"type":"integer","maximum":-5}`),
		withArgument(`{"type":"integer","default":"not a number"}`),
		withArgument(`{"type":"string","pattern":"^[a-f0-9]+$","minLength":40}`),
		withArgument(`{"type":"array","items":{"type":"string"},"minItems":3,"uniqueItems":true}`),
		withArgument(`{"type":"array","prefixItems":[{"type":"number"},{"type":"boolean"}],"minItems":2}`),
		withArgument(`{"type":"object","minProperties":2,"additionalProperties":{"type":"integer"}}`),
		withArgument(`{"$ref":"#/$defs/tree"}`),
		withArgument(`{"allOf":[{"type":"integer"},{"minimum":4}]}`),
		withArgument(`{"oneOf":[{"type":"number"},{"type":"integer"},{"type":"boolean"}]}`),
		`{"type":"object","properties":{"a":{"type":"string"},"b":{"type":"string"}},"if":{"required":["a"]},"else":{"required":["b"]}}`,
		`{"type":"object","properties":{"only":{"type":"object"}}}`,
	} {
		doc := decode(t, text)
		compiled, unusable := schema.Compile(doc, spec.NewestModern)
		if unusable != nil {
			t.Fatal(unusable)
		}
		args := For(doc, spec.NewestModern)
		if args.Valid == nil || compiled.Validate(args.Valid) != nil {
			t.Errorf("%s: the valid arguments are %s", text, jsonval.Key(args.Valid))
		}
		if args.Invalid == nil || compiled.Validate(args.Invalid) == nil {
			t.Errorf("%s: the invalid arguments are %s", text, jsonval.Key(args.Invalid))
		}
	}
}

func TestNothingIsMadeUp(t *testing.T) {
	for _, text := range []string{
		withArgument(`{"type":"integer","minimum":2,"maximum":1}`),
		withArgument(`{"type":"array","minItems":1000000000}`),
		withArgument(`{"$ref":"https://example.invalid/schema"}`),
		`{"type":"object","required":["x"],"properties":{"x":{"$ref":"#"}}}`,
	} {
		if args := For(decode(t, text), spec.NewestModern); args.Valid != nil || args.Invalid != nil {
			t.Errorf("%s gives %+v; want none", text, args)
		}
	}
	if args := For(decode(t, `{"type":"object"}`), spec.NewestModern); args.Valid == nil || args.Invalid != nil {
		t.Errorf("a schema that takes anything gives %+v; want valid arguments only", args)
	}
}

// The array of items makes this draft-07, where an $id does not affect the $ref beside it.
func TestReferencesAreFollowedInTheDialectThatCompiled(t *testing.T) {
	doc, err := jsonval.Decode([]byte(`{"type": "object", "required": ["a", "t"], "definitions": {"n": {"type": "integer", "minimum": 5}},
		"properties": {"a": {"$id": "A", "$ref": "#/definitions/n"}, "t": {"type": "array", "items": [{"type": "string"}]}}}`))
	if err != nil {
		t.Fatal(err)
	}
	if For(doc, spec.V20250618).Valid == nil {
		t.Error("no arguments were made")
	}
}
