package spec

import (
	"strings"
	"testing"
	"testing/fstest"
)

func TestAnUnknownRuleIsTheRunnersTrouble(t *testing.T) {
	c, err := ParseCatalogue(fstest.MapFS{"rules/a.yaml": {Data: []byte("- {id: a.known, level: MUST}")}})
	if err != nil {
		t.Fatal(err)
	}
	if got := c.Rule("a.known").Level; got != Must {
		t.Errorf("a.known has the level %s; want MUST", got)
	}
	if got := c.Lookup("a.typo"); got != nil {
		t.Errorf("Lookup found %+v", got)
	}
	if got := c.Rule("a.typo"); got.ID != "a.typo" || got.Level != Trouble || !got.Binds(NewestModern, Stdio) {
		t.Errorf("an unknown id gives %+v; want a rule that always binds, at the level %s", got, Trouble)
	}
}

func TestAFaultyCatalogueIsRefused(t *testing.T) {
	for text, want := range map[string]string{
		"- {id: a.b}\n- {id: a.b}":  "rules/a.yaml: two rules have the id a.b",
		"- {id: a.b, weight: MUST}": "weight",
	} {
		_, err := ParseCatalogue(fstest.MapFS{"rules/a.yaml": {Data: []byte(text)}})
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gives %v; want an error with %q", text, err, want)
		}
	}
}
