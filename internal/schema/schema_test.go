package schema_test

import (
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/mcpconform/mcpconform/internal/mcp/spec"
	"github.com/mcpconform/mcpconform/internal/schema"
)

const draft7 = `"$schema":"http://json-schema.org/draft-07/schema#"`

func decode(t testing.TB, s string) any {
	t.Helper()
	v, err := jsonschema.UnmarshalJSON(strings.NewReader(s))
	if err != nil {
		t.Fatalf("%s: %v", s, err)
	}
	return v
}

func compile(t testing.TB, doc string) *schema.Schema {
	t.Helper()
	s, err := schema.Compile(decode(t, doc), spec.NewestModern)
	if err != nil {
		t.Fatalf("%s: %v", doc, err)
	}
	return s
}

// chain makes definitions that each use the next as level says, where @ is a $ref to it.
func chain(levels int, level string) string {
	var defs strings.Builder
	for i := range levels {
		fmt.Fprintf(&defs, `"d%d":%s,`, i, strings.ReplaceAll(level, "@", fmt.Sprintf(`{"$ref":"#/$defs/d%d"}`, i+1)))
	}
	return fmt.Sprintf(`{"$ref":"#/$defs/d0","$defs":{%s"d%d":{"type":"string"}}}`, &defs, levels)
}

func TestCompileAccepts(t *testing.T) {
	for name, doc := range map[string]string{
		"boolean":               `true`,
		"unknown keywords":      `{"type":"object","x-a":{"$ref":"#/nothing"},"nullable":true,"format":"mine"}`,
		"data that looks wrong": `{"default":{"$ref":"#/nothing","$schema":"x","pattern":"("},"properties":{"$ref":{},"$schema":{},"id":{}}}`,
		"draft-07 tuple":        `{` + draft7 + `,"items":[{}]}`,
		"draft-07 with $defs":   `{` + draft7 + `,"items":{"$ref":"#/$defs/a"},"$defs":{"a":{}}}`,
		"draft-04":              `{"$schema":"http://json-schema.org/draft-04/schema#","minimum":0,"exclusiveMinimum":true}`,
		"2019-09":               `{"$schema":"https://json-schema.org/draft/2019-09/schema","$recursiveAnchor":true,"items":{"$recursiveRef":"#"}}`,
		"unnumbered dialect":    `{"$schema":"http://json-schema.org/schema#","items":[{}]}`,
		"recursion":             `{"properties":{"children":{"items":{"$ref":"#"}}}}`,
		"escaped pointers":      `{"allOf":[{"$ref":"#/$defs/a~1b%20c"},{"$ref":"#/$defs/List<é T>"}],"$defs":{"a/b c":{},"List<é T>":{}}}`,
		"anchor":                `{"$ref":"#a","$defs":{"x":{"$anchor":"a"}}}`,
		"bundled document":      `{"$ref":"https://example.com/a","$defs":{"x":{"$id":"https://example.com/a","$ref":"#/$defs/y","$defs":{"y":{}}}}}`,
		"own identifier":        `{"$id":"https://example.com/a","items":{"$ref":"https://example.com/a#/$defs/x"},"$defs":{"x":{}}}`,
		"a meta-schema":         `{"properties":{"a":{"$ref":"https://json-schema.org/draft/2020-12/schema"}}}`,
		"much reuse":            chain(40, `{"properties":{"a":@,"b":@,"c":@}}`),
		"expression grammar":    `{"oneOf":[` + strings.Repeat(`{"properties":{"left":{"$ref":"#"}}},`, 50) + `{}]}`,
	} {
		t.Run(name, func(t *testing.T) { compile(t, doc) })
	}
}

func TestCompileRefuses(t *testing.T) {
	for kind, cases := range map[schema.Kind][]struct{ doc, want string }{
		schema.Invalid: {
			{`null`, `the schema is null; want a boolean or an object`},
			{`{"properties":{"a":{"required":true}}}`, `properties.a.required is true; want an array`},
			{`{` + draft7 + `,"properties":{"a":"string"}}`, `properties.a is "string"; want a boolean or an object`},
			{`{"type":"int"}`, `type is "int"; want "array", "boolean", "integer", "null", "number", "object", "string" or an array`},
			{`{"type":["null","null"]}`, `type[1] repeats item 0; want unique items`},
			{`{"items":[{}]}`, `items is an array; want a boolean or an object`},
			{`{"anyOf":[],"minLength":-1}`, `anyOf has 0 items; want at least 1; and minLength is -1; want at least 0`},
			{`{"$schema":7}`, `$schema is 7; want a string`},
			{`{"pattern":"("}`, `pattern is "("; want a regular expression (a group is not closed)`},
			{`{"properties":{"a":{"patternProperties":{"[":{}},"title":"t","type":"object"},"b":{"type":"object"}}}`,
				`properties.a.patternProperties["["] has a name that is not allowed; want a regular expression (a character class is not closed)`},
			{`{"$ref":"#/x/y","x":{"y":{"minimum":"1"}}}`, `x.y.minimum is "1"; want a number`},
			{`{"$defs":{"a":{"$anchor":"x"},"b":{"$anchor":"x"}}}`, `$defs.b repeats the anchor of $defs.a; want each to be unique`},
		},
		schema.DanglingRef: {
			{`{"properties":{"b":{"$ref":"#/$defs/B"},"a":{"$ref":"#/$defs/A"}}}`, `properties.a.$ref is "#/$defs/A", which leads to nothing in this schema`},
			{`{"$defs":{"unused":{"$ref":"#/x"}}}`, `$defs.unused.$ref is "#/x", which leads to nothing in this schema`},
			{`{"allOf":[{"$ref":"#name"}]}`, `allOf[0].$ref is "#name", which leads to nothing in this schema`},
			{`{"items":{"$id":"inner","$ref":"#/items"}}`, `items.$ref is "#/items", which leads to nothing in this schema`},
		},
		schema.ExternalRef: {
			{`{"properties":{"b":{"$ref":"b.json"},"a":{"$ref":"a.json#/x"}}}`, `properties.a.$ref is "a.json#/x", which is in another document`},
			{`{"$id":"https://example.invalid/a/b","items":{"$ref":"../c"}}`, `items.$ref is "../c", which is in another document`},
			{`{"$ref":"https://json-schema.org/draft"}`, `$ref is "https://json-schema.org/draft", which is in another document`},
		},
		schema.UnknownDialect: {
			{`{"$schema":"http://json-schema.org/draft-03/schema#"}`,
				`$schema is "http://json-schema.org/draft-03/schema#"; want the URI of JSON Schema 2020-12, 2019-09, draft-07, draft-06 or draft-04`},
			{`{"items":{"$id":"a","$schema":"urn:mine"}}`,
				`items.$schema is "urn:mine"; want the URI of JSON Schema 2020-12, 2019-09, draft-07, draft-06 or draft-04`},
		},
		schema.TooComplex: {
			{`{"$ref":"#"}`, `the schema leads back to itself through $ref, so no check against it can end`},
			{`{"items":{"$ref":"#/$defs/a"},"$defs":{"a":{"anyOf":[{"$ref":"#/$defs/b"}]},"b":{"$ref":"#/$defs/a"}}}`,
				`$defs.a leads back to itself through $ref, so no check against it can end`},
			{chain(70, `{"anyOf":[@,@]}`), `the schema expands through $ref to more than 100000 subschemas`},
			{chain(70, `{"allOf":[{"properties":{"a":@}},{"additionalProperties":@}]}`), `the schema expands through $ref to more than 100000 subschemas`},
			{strings.Repeat(`{"not":`, 200) + `{}` + strings.Repeat(`}`, 200), `the schema is nested more than 128 levels deep`},
			{`{"allOf":[{}` + strings.Repeat(`,{}`, 10_000) + `]}`, `the schema holds more than 10000 objects and booleans`},
			{`{"enum":[0` + strings.Repeat(`,0`, 200_000) + `]}`, `the schema holds more than 200000 values`},
			{`{"properties":{"` + strings.Repeat(`k`, 5000) + `":{}}}`, `the schema has a path of more than 4096 bytes`},
			{`{"multipleOf":1e9999999}`, `the schema holds a number of more than 1000 digits`},
		},
	} {
		for _, tt := range cases {
			doc := decode(t, tt.doc)
			for range 10 { // The library works in map order, which must not show.
				if s, err := schema.Compile(doc, spec.NewestModern); s != nil || err == nil || *err != (schema.Error{Kind: kind, Message: tt.want}) {
					t.Errorf("%.200s\n got %#v\nwant kind %d, %s", tt.doc, err, kind, tt.want)
					break
				}
			}
		}
	}
}

func TestDefaultDialect(t *testing.T) {
	for _, rev := range spec.Revisions() {
		for doc, want := range map[string]bool{
			`{"items":[{}]}`:                    rev < spec.V20251125,
			`{"prefixItems":[{}],"enum":[1,1]}`: true,
			`{"required":true}`:                 false,
			`{"$schema":"https://json-schema.org/draft/2020-12/schema","items":[{}]}`: false,
		} {
			if _, err := schema.Compile(decode(t, doc), rev); (err == nil) != want {
				t.Errorf("%s in %s: got %v", doc, rev, err)
			}
		}
	}
}

func TestNothingIsLoaded(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("a schema was fetched") }))
	defer server.Close()
	path := filepath.Join(t.TempDir(), "a.json")
	if err := os.WriteFile(path, []byte(`{}`), 0o600); err != nil {
		t.Fatal(err)
	}
	for _, uri := range []string{server.URL, "file:///" + strings.TrimPrefix(filepath.ToSlash(path), "/")} {
		for keyword, want := range map[string]schema.Kind{"$ref": schema.ExternalRef, "$schema": schema.UnknownDialect} {
			doc := map[string]any{"items": map[string]any{keyword: uri}}
			if _, err := schema.Compile(doc, spec.NewestModern); err == nil || err.Kind != want {
				t.Errorf("%s %s: got %#v", keyword, uri, err)
			}
		}
	}
}

func TestValidate(t *testing.T) {
	const pets = `{"oneOf":[{"properties":{"kind":{"const":"cat"}}},{"properties":{"kind":{"const":"dog"},"age":{"type":"integer"}}}]}`
	for _, tt := range []struct{ doc, value, want string }{
		{`{"type":"integer"}`, `1.0`, ``},
		{`{"type":"object"}`, `[]`, `the value is an array; want an object`},
		{`{"format":"email"}`, `"x"`, ``},
		{`{` + draft7 + `,"items":[{"format":"date"},{"format":"regex"}]}`, `["x","("]`, ``},
		{`{"required":["a"],"additionalProperties":false}`, `{"b\n":1}`, `a is missing; and ["b\n"] is not allowed`},
		{`{"items":{"maximum":0.5}}`, `[0,0,1,0,0,0,0,0,0,2,3,4]`,
			`[2] is 1; want at most 0.5; and [9] is 2; want at most 0.5; and [10] is 3; want at most 0.5; and 1 more`},
		{`{"anyOf":[{"type":"string"},{"type":"null"}]}`, `1`, `the value is 1; want a string or null`},
		{`{"anyOf":[{"type":"null"},{"required":["a"]}]}`, `{}`, `a is missing`},
		{pets, `{"kind":"dog","age":"3"}`, `age is "3"; want an integer`},
		{pets, `{"kind":"eel"}`, `kind is "eel"; want "cat" or "dog"`},
		{pets, `{}`, `the value fits more than one alternative of oneOf; want exactly one`},
		{`{"enum":[1,2,3,4,5,6,7,8,9,10]}`, `0`, `the value is 0; want 1, 2, 3, 4, 5, 6, 7, 8 or one of the others listed`},
		{`{"propertyNames":{"maxLength":1}}`, `{"ab":1}`, `ab has a name that is not allowed; want at most 1`},
		{`{"items":{"$ref":"#"},"maxItems":1}`, `[[[[],[]]]]`, `[0][0] has 2 items; want at most 1`},
		{`{"not":{"pattern":"(?i)a"}}`, `"b"`, ``},
		{`{"pattern":"(?i)a","minLength":2}`, `"A"`, `the value has 1 character; want at least 2`},
		{`{"items":{"type":"integer"}}`, `[0` + strings.Repeat(`,0`, 150_000) + `]`, ``},
	} {
		got := ""
		if err := compile(t, tt.doc).Validate(decode(t, tt.value)); err != nil {
			got = err.Error()
		}
		if got != tt.want {
			t.Errorf("%s on %.100s\n got %s\nwant %s", tt.doc, tt.value, got, tt.want)
		}
	}
}

func TestValidateGivesUpWithoutBlame(t *testing.T) {
	nested := func(depth int) string { return strings.Repeat("[", depth) + strings.Repeat("]", depth) }
	for name, tt := range map[string]struct{ doc, value string }{
		"doubling recursion": {`{"allOf":[{"items":{"$ref":"#"}},{"items":{"$ref":"#"}}]}`, nested(60)},
		"through a dynamic anchor": {`{"$ref":"inner","$defs":{
			"bomb":{"$dynamicAnchor":"a","allOf":[{"items":{"$ref":"#a"}},{"items":{"$ref":"#a"}}]},
			"inner":{"$id":"inner","$dynamicRef":"#a","$defs":{"x":{"$dynamicAnchor":"a"}}}}}`, nested(60)},
		"backtracking": {`{"pattern":"^(?=a)(a|aa)+$"}`, `"` + strings.Repeat("a", 100) + `!"`},
		"long enum":    {`{"items":{"enum":["a"` + strings.Repeat(`,"a"`, 100_000) + `]}}`, `["b"` + strings.Repeat(`,"b"`, 1000) + `]`},
		"deep value":   {`{}`, nested(200)},
		"huge number":  {`{"minimum":0}`, `1e9999999`},
	} {
		t.Run(name, func(t *testing.T) {
			s := compile(t, tt.doc)
			err := s.Validate(decode(t, tt.value))
			if e, ok := errors.AsType[*schema.Error](err); !ok || e.Kind != schema.TooComplex {
				t.Errorf("got %v, want TooComplex", err)
			}
			if err := s.Validate([]any{}); err != nil {
				t.Errorf("the next value: %v", err)
			}
		})
	}
}

const typicalTool = `{"type":"object","required":["path"],"additionalProperties":false,"properties":{
	"path":{"type":"string","description":"Where to look.","pattern":"^(?!\\.)[\\w./-]+$"},
	"limit":{"type":"integer","minimum":1,"default":10},
	"mode":{"enum":["files","content"]},
	"globs":{"anyOf":[{"type":"array","items":{"type":"string"}},{"type":"null"}]}}}`

func TestConcurrentUse(t *testing.T) {
	doc, shared := decode(t, typicalTool), compile(t, typicalTool)
	var wg sync.WaitGroup
	for range 8 {
		wg.Go(func() {
			own, err := schema.Compile(doc, spec.NewestModern)
			if err != nil {
				t.Error(err)
				return
			}
			for _, s := range []*schema.Schema{own, shared} {
				if s.Validate(map[string]any{"path": "a"}) != nil || s.Validate(map[string]any{"path": ".a"}) == nil {
					t.Error("wrong verdict")
				}
			}
		})
	}
	wg.Wait()
}

// The peer is the bare library, with patterns left unread.
func BenchmarkCompile(b *testing.B) {
	doc := decode(b, typicalTool)
	b.Run("schema", func(b *testing.B) {
		for b.Loop() {
			if _, err := schema.Compile(doc, spec.NewestModern); err != nil {
				b.Fatal(err)
			}
		}
	})
	b.Run("library", func(b *testing.B) {
		for b.Loop() {
			c := jsonschema.NewCompiler()
			c.UseRegexpEngine(func(string) (jsonschema.Regexp, error) { return nil, nil })
			if err := c.AddResource("urn:tool", doc); err != nil {
				b.Fatal(err)
			}
			c.MustCompile("urn:tool")
		}
	})
}
