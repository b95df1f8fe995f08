package schema_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/mcpconform/mcpconform/internal/mcp/spec"
	"github.com/mcpconform/mcpconform/internal/schema"
	"github.com/mcpconform/mcpconform/internal/text/jsonval"
)

func TestWalkKnowsTheKeywordsOfEveryDraft(t *testing.T) {
	const sub = `{"title":"sub"}`
	for form, keywords := range map[string]string{
		sub:                       "not if then else items additionalItems unevaluatedItems contains additionalProperties unevaluatedProperties propertyNames",
		`[true,` + sub + `]`:      "allOf anyOf oneOf items prefixItems",
		`{"default":` + sub + `}`: "properties patternProperties dependentSchemas dependencies $defs definitions",
	} {
		for keyword := range strings.FieldsSeq(keywords) {
			found := schema.Walk(decode(t, fmt.Sprintf(`{%q:%s}`, keyword, form)), schema.InSchema)
			if len(found) != 2 || found[1].Object["title"] != "sub" || found[1].Keyword != keyword || found[1].Parent != found[0] {
				t.Errorf("%s: got %d subschemas; want the root and then the one inside", keyword, len(found))
			}
		}
	}
}

func TestWalkStopsAtThePositionAsked(t *testing.T) {
	doc := decode(t, `{"title":"a","not":{"title":"b"},"contentSchema":{"title":"c"},
		"x-mine":{"title":"d","properties":{"title":"e"}},"default":{"title":"f","not":{"title":"g"}}}`)
	for last, want := range map[schema.Position]string{
		schema.InSchema: "ab", schema.InContent: "acb", schema.InUnknown: "acbde", schema.InData: "acfgbde",
	} {
		got := ""
		for _, s := range schema.Walk(doc, last) {
			got += jsonval.String(s.Object, "title")
		}
		if got != want {
			t.Errorf("up to position %d: got %s; want %s", last, got, want)
		}
	}
}

// resolveOnly follows the one $ref that doc has.
func resolveOnly(t *testing.T, doc any) (any, error) {
	t.Helper()
	for _, s := range schema.Walk(doc, schema.InUnknown) {
		if ref, ok := s.Object["$ref"].(string); ok {
			return schema.NewDocument(doc).Resolve(s.Object, ref)
		}
	}
	t.Fatal("the schema has no $ref")
	return nil, nil
}

func TestResolveAgreesWithTheValidator(t *testing.T) {
	const draft4 = `"$schema":"http://json-schema.org/draft-04/schema#"`
	// In each schema the $ref applies to the root's value, and HIT marks its target.
	for name, text := range map[string]string{
		"a pointer":              `{"$ref":"#/$defs/a~1b%20c/anyOf/1","$defs":{"a/b c":{"anyOf":[{},{HIT}]}}}`,
		"an unknown keyword":     `{"$ref":"#/components/a","components":{"a":{HIT}}}`,
		"an anchor":              `{"$ref":"#a","$defs":{"x":{"$anchor":"a",HIT}},"default":{"$anchor":"a"}}`,
		"a dynamic anchor":       `{"$ref":"#a","$defs":{"x":{"$anchor":"a","$dynamicAnchor":"a",HIT}}}`,
		"an anchor in its scope": `{"$ref":"#a","$defs":{"x":{"$id":"x","$anchor":"a"},"y":{"$anchor":"a",HIT}}}`,
		"a draft-07 anchor":      `{` + draft7 + `,"allOf":[{"$ref":"#a"}],"dependencies":{"x":{"$id":"#a",HIT}}}`,
		"a draft-04 identifier":  `{` + draft4 + `,"allOf":[{"$ref":"x"}],"definitions":{"x":{"id":"x",HIT}}}`,
		"the root's identifier":  `{"$id":"https://example.com/a","$ref":"https://example.com/a#/$defs/x","$defs":{"x":{HIT}}}`,
		"a relative identifier":  `{"$id":"https://example.com/a/b","$ref":"../c#d","$defs":{"x":{"$id":"/c","not":{"$anchor":"d",HIT}}}}`,
		"a pointer from an $id":  `{"allOf":[{"$id":"urn:x","$ref":"#/$defs/a","$defs":{"a":{HIT}}}],"$defs":{"a":{}}}`,
		"an ignored $id":         `{` + draft7 + `,"allOf":[{"$id":"x","$ref":"#/definitions/a","definitions":{"a":{}}}],"definitions":{"a":{HIT}}}`,
	} {
		doc := decode(t, strings.ReplaceAll(text, "HIT", `"enum":["hit"]`))
		target, err := resolveOnly(t, doc)
		if err != nil || !jsonval.Has(target, "enum") {
			t.Errorf("%s: got %s, %v", name, jsonval.Show(target), err)
		}
		compiled, unusable := schema.Compile(doc, spec.NewestModern)
		if unusable != nil || compiled.Validate("hit") != nil || compiled.Validate("miss") == nil {
			t.Errorf("%s: the validator finds another target (%v)", name, unusable)
		}
	}
}

func TestResolveSaysWhyItCannot(t *testing.T) {
	tooLong := strings.Repeat("a", 5000)
	for text, want := range map[string]error{
		`{"$ref":"#/$defs/a"}`:                                          schema.ErrDangling,
		`{"$ref":"#a","default":{"$anchor":"a"}}`:                       schema.ErrDangling,
		`{"$ref":"#a","allOf":[{"$anchor":"a"},{"$anchor":"a"}]}`:       schema.ErrDangling,
		`{"$ref":"urn:a","allOf":[{"$id":"urn:a"},{"$id":"urn:a"}]}`:    schema.ErrDangling,
		`{"$ref":"urn:a#/b","not":{"$id":"urn:a"},"b":{}}`:              schema.ErrDangling,
		`{"$ref":"urn:a","not":{"$id":"` + tooLong + `"}}`:              schema.ErrDangling,
		`{"$ref":"other.json#/a","a":{}}`:                               schema.ErrExternal,
		`{"$id":"https://example.com/a","$ref":"https://example.com/"}`: schema.ErrExternal,
	} {
		if _, err := resolveOnly(t, decode(t, text)); !errors.Is(err, want) {
			t.Errorf("%.100s: got %v; want %v", text, err, want)
		}
	}
}
