package schema

import (
	"errors"
	"regexp"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/dlclark/regexp2"

	"github.com/mcpconform/mcpconform/internal/mcp/spec"
	"github.com/mcpconform/mcpconform/internal/text/jsonval"
)

// FuzzTranslate holds the translator to its promise that both engines read its output alike.
func FuzzTranslate(f *testing.F) {
	f.Add(`^[a-z\d_-]{1,3}(?:\.\w+)*$`, "a1.b")
	f.Add(`(?<n>\u{1F600}|\p{L})\s[^\W]?`, "é a")
	f.Add(`[]|[^]\cA\x41{2,}?`, "\n\x01AA")
	f.Fuzz(func(t *testing.T, source, text string) {
		if len(source) > 100 || !utf8.ValidString(source) || !utf8.ValidString(text) {
			return
		}
		if quoted, faithful, err := translate("^" + regexp.QuoteMeta(source) + "$"); err != nil || !faithful || !regexp.MustCompile(quoted).MatchString(source) {
			t.Fatalf("%q as a literal became %q, %v, %v", source, quoted, faithful, err)
		}
		expr, faithful, err := translate(source)
		if err != nil || !faithful || strings.Contains(strings.ToLower(expr), `\b`) { // Word boundaries are rewritten later, by build.
			return
		}
		linear, err := regexp.Compile(expr)
		backtracking, err2 := regexp2.Compile(expr, regexp2.None)
		if err != nil || err2 != nil {
			return
		}
		backtracking.MatchTimeout = maxMatchTime
		if got, err := backtracking.MatchString(text); err == nil && got != linear.MatchString(text) {
			t.Fatalf("%q became %q, on which the engines differ for %q", source, expr, text)
		}
	})
}

// FuzzCompile checks that a verdict is one line, and that "not" turns it round.
func FuzzCompile(f *testing.F) {
	f.Add(`{"type":"object","required":["a"],"properties":{"a":{"enum":[1,"x"],"multipleOf":0.5}}}`, `{"a":1.0}`)
	f.Add(`{"$defs":{"n":{"items":{"$ref":"#/$defs/n"},"maxItems":1}},"$ref":"#/$defs/n"}`, `[[[],[]]]`)
	f.Add(`{"anyOf":[{"minimum":1e3},{"const":null}],"if":true,"then":{"uniqueItems":true}}`, `[2,2]`)
	f.Add(`{"$schema":"http://json-schema.org/draft-07/schema#","$id":"a","pattern":"(","$ref":"b#c"}`, `"a"`)
	f.Fuzz(func(t *testing.T, schemaText, valueText string) {
		doc, err := jsonval.Decode([]byte(schemaText))
		value, err2 := jsonval.Decode([]byte(valueText))
		if err != nil || err2 != nil {
			return
		}
		s, unusable := Compile(doc, spec.V20251125)
		if unusable != nil {
			if unusable.Message == "" || strings.Contains(unusable.Message, "\n") {
				t.Fatalf("the reason is %q; want one line", unusable.Message)
			}
			return
		}
		verdict := s.Validate(value)
		if verdict != nil && strings.Contains(verdict.Error(), "\n") {
			t.Fatalf("the verdict is %q; want one line", verdict)
		}
		// References depend on their place, and a pattern that cannot be run fits either way.
		if whole := jsonval.Key(doc); strings.Contains(whole, "$") || strings.Contains(whole, "pattern") {
			return
		}
		opposite, unusable := Compile(jsonval.Object{"not": doc}, spec.V20251125)
		if _, unjudged := errors.AsType[*Error](verdict); unusable == nil && !unjudged && (verdict == nil) == (opposite.Validate(value) == nil) {
			t.Fatalf("%s has one verdict under %s and under its opposite", valueText, schemaText)
		}
	})
}
