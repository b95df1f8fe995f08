package sample

import (
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/mcpconform/mcpconform/internal/mcp/spec"
	"github.com/mcpconform/mcpconform/internal/text/jsonval"
)

func draw(t *testing.T, schema string, n int) (s *Series, calls []string, valid int) {
	t.Helper()
	s, err := NewSeries(decode(t, schema), spec.NewestModern, rand.New(rand.NewPCG(1, 2)))
	if err != nil {
		t.Fatalf("%s: %v", schema, err)
	}
	for range n {
		args := s.Next()
		calls = append(calls, jsonval.Key(args))
		if s.Valid(args) {
			valid++
		}
	}
	return s, calls, valid
}

func TestSweepReachesTheEdges(t *testing.T) {
	for property, wanted := range map[string][]string{
		`{"type":"integer","minimum":3,"maximum":9}`:                  {"3", "9", "2", "10", "null", `"test"`},
		`{"type":"number"}`:                                           {"0", "-1", "0.5", "2147483648", "9007199254740992"},
		`{"type":"string","maxLength":3,"examples":["b","c"]}`:        {`""`, `"aaa"`, `"aaaa"`, `"c"`, `"a\nb"`},
		`{"enum":["a","b","c"]}`:                                      {`"a"`, `"b"`, `"c"`, `"unlisted"`},
		`{"type":["boolean","integer"]}`:                              {"true", "-1"},
		`{"anyOf":[{"type":"null"},{"items":{"type":"integer"}}]}`:    {"null", "[]", "[-1]"},
		`{"type":"object","additionalProperties":{"type":"integer"}}`: {"{}", `{"key":0}`},
		`{"$ref":"#/$defs/tree"}`:                                     {`{"kids":[]}`, `{"kids":[{}]}`},
	} {
		_, calls, valid := draw(t, withArgument(property), 100)
		for _, want := range wanted {
			if !slices.Contains(calls, `{"x":`+want+"}") {
				t.Errorf("%s: x is never %s alone", property, want)
			}
		}
		if !slices.Contains(calls, "{}") || valid < 30 {
			t.Errorf("%s: %d of 100 are valid; want many, and one call without x", property, valid)
		}
	}
}

func TestEverydayValuesComeWithinTheDefaultCount(t *testing.T) {
	const text, number = `{"type":"string"}`, `{"type":"integer"}`
	_, calls, _ := draw(t, `{"type":"object","required":["query"],"properties":{"query":`+text+`,"title":`+text+`,
		"limit":`+number+`,"offset":`+number+`,"ratio":{"type":"number"},"flag":{"type":"boolean"},
		"mode":{"enum":["a","b","c","d","e","f","g","h","i","j","k","l"]},"note":{"anyOf":[`+text+`,{"type":"null"}]},
		"ids":{"type":"array","items":`+number+`},"tags":{"type":"array","items":`+text+`},
		"filter":{"type":"object","properties":{"field":`+text+`,"n":`+number+`,"op":{"enum":["eq","ne","lt","gt","in"]}}}}}`, 100)
	for _, want := range []string{
		`"mode":"l"`, `"query":null`, `"query":""`, `"query":" "`, `"note":null`, `"note":"é`, `"title":"aaaa`, `"limit":0`, `"offset":-1`,
		`"flag":true`, `"ids":[]`, `"ids":[-1]`, `"tags":["é`, `"op":"in"`, `"field":"é`, `"n":-1`,
	} {
		if !strings.Contains(strings.Join(calls, ""), want) {
			t.Errorf("no call has %s", want)
		}
	}
}

func TestSeriesDoesNoHarm(t *testing.T) {
	_, calls, _ := draw(t, `{"type":"object","required":["link"],"properties":{
		"link":{"type":"string","pattern":"^https://.+"}, "where":{"type":"string","default":"/etc/hosts","examples":["~"]},
		"site":{"type":"string","examples":["example.com"]}, "shellCommand":{"type":"string","default":"reboot"},
		"pid":{"type":"integer"}, "far":{"$ref":"#/components/far"}, "named":{"$ref":"#named"}},
		"components":{"far":{"type":"string","default":"/etc/far"}}, "$defs":{"a":{"$anchor":"named","default":"/etc/named"}}}`, 1000)
	harmful := regexp.MustCompile(`/etc|"[~/]|\.com|reboot|://[^e]|"pid":(-|\d{1,9}\b)`)
	for _, call := range calls {
		if found := harmful.FindString(call); found != "" {
			t.Fatalf("%s is in %.300s", found, call)
		}
	}
}

func TestHurryShortensOnlyWaits(t *testing.T) {
	s, _, _ := draw(t, `{"properties":{"n":{"description":"In seconds.","minimum":1},"waitMs":{},"limit":{}}}`, 0)
	got, longest := s.Hurry(jsonval.Map(decode(t, `{"n":60,"waitMs":9000,"limit":99999}`)), 5)
	if want := `{"limit":99999,"n":1,"waitMs":1}`; jsonval.Key(got) != want || longest != 9000 {
		t.Errorf("got %s and %v; want %s and 9000", jsonval.Key(got), longest, want)
	}
}
