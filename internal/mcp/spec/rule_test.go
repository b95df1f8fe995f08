package spec

import (
	"regexp"
	"slices"
	"strings"
	"testing"
)

func TestIDsAreWellFormed(t *testing.T) {
	const words = `[a-z][a-z0-9]*(-[a-z0-9]+)*`
	form := regexp.MustCompile(`^` + words + `\.` + words + `$`)
	for _, r := range Builtin().Rules() {
		if !form.MatchString(r.ID) {
			t.Errorf("the id %q is not area.name in lower case", r.ID)
		}
	}
	for _, id := range []string{RuleExpect, RuleGolden, RuleTrouble, RuleResponse} {
		if Builtin().Lookup(id) == nil {
			t.Errorf("the runner needs the rule %s", id)
		}
	}
}

func TestRulesHaveTheFieldsOfTheirLevel(t *testing.T) {
	for _, r := range Builtin().Rules() {
		required := map[string]string{"asks": r.Asks}
		switch r.Level {
		case Must, Should, Robust, Client, Advice:
			required["why"] = r.Why
			if r.Link == "" {
				t.Errorf("%s has no link", r.ID)
			}
		case Doubt:
			required["why"] = r.Why
		case Expect, Trouble:
		default:
			t.Errorf("%s has the level %q", r.ID, r.Level)
		}
		if !slices.Contains(Harms(), r.Cost()) {
			t.Errorf("%s has the harm %q", r.ID, r.Harm)
		}
		if r.Unseen != "" {
			required["unseen"] = r.Unseen
			if r.Level != Must && r.Level != Should {
				t.Errorf("%s is neither required by the specification nor checked", r.ID)
			}
		}
		for field, text := range required {
			// An unquoted " #" starts a YAML comment, which cuts the text short.
			if !strings.HasSuffix(text, ".") || strings.Contains(text, "\n") {
				t.Errorf("%s: %s is %q; want one line that ends in a full stop", r.ID, field, text)
			}
		}
	}
}

func TestRulesNameRealRevisionsAndTransports(t *testing.T) {
	for _, r := range Builtin().Rules() {
		for _, rev := range []Revision{r.Since, r.Until} {
			if rev != "" && !rev.Known() {
				t.Errorf("%s names the revision %q", r.ID, rev)
			}
		}
		if len(r.Revisions()) == 0 {
			t.Errorf("%s holds in no revision", r.ID)
		}
		for rev := range r.Links {
			if !slices.Contains(r.Revisions(), rev) {
				t.Errorf("%s has a link for %s, in which it does not hold", r.ID, rev)
			}
		}
		if r.Over != nil && len(r.Over) == 0 {
			t.Errorf("%s holds over no transport", r.ID)
		}
		for _, over := range r.Over {
			if !slices.Contains([]Transport{Stdio, HTTP, SSE}, over) {
				t.Errorf("%s names the transport %q", r.ID, over)
			}
		}
	}
}

func TestURLLeadsToARevisionThatHasTheRule(t *testing.T) {
	const site = "https://modelcontextprotocol.io/specification/"
	moved := Rule{Since: V20250326, Until: V20251125, Link: "page#a", Links: map[Revision]string{V20251125: "other#b"}}
	for _, c := range []struct {
		rule Rule
		rev  Revision
		want string
	}{
		{moved, V20250618, site + "2025-06-18/page#a"},
		{moved, V20241105, site + "2025-03-26/page#a"},
		{moved, V20260728, site + "2025-11-25/other#b"},
		{moved, "", site + "2025-11-25/other#b"},
		{Rule{Link: "#a"}, V20250618, site + "2025-06-18#a"},
		{Rule{Link: "https://example.org/x"}, V20250618, "https://example.org/x"},
		{Rule{}, V20250618, ""},
	} {
		if got := c.rule.URL(c.rev); got != c.want {
			t.Errorf("the URL of %q in %q is %q; want %q", c.rule.Link, c.rev, got, c.want)
		}
	}
}

func TestBindsGoesByRevisionAndTransport(t *testing.T) {
	streamable := Rule{Since: V20250326, Until: V20251125, Over: []Transport{HTTP}}
	for _, c := range []struct {
		rule Rule
		rev  Revision
		over Transport
		want bool
	}{
		{streamable, V20251125, HTTP, true},
		{streamable, V20260728, HTTP, false},
		{streamable, V20251125, Stdio, false},
		{streamable, V20241105, HTTP, true},
		{Rule{Since: V20250326}, V20241105, HTTP, false},
	} {
		if got := c.rule.Binds(c.rev, c.over); got != c.want {
			t.Errorf("%+v binds %s over %s: %t; want %t", c.rule, c.rev, c.over, got, c.want)
		}
	}
}

func TestARuleOfAnExtensionBindsOnlyAServerThatDeclaresIt(t *testing.T) {
	rule := Rule{Since: V20260728, Extension: ExtensionTasks}
	declaring := func(id string) map[string]any {
		return map[string]any{"extensions": map[string]any{id: map[string]any{}}}
	}
	if !rule.BindsServer(V20260728, Stdio, declaring(ExtensionTasks)) {
		t.Error("it does not bind a server that declares the extension")
	}
	if rule.BindsServer(V20260728, Stdio, declaring("com.example/other")) || rule.BindsServer(V20260728, Stdio, nil) {
		t.Error("it binds a server that does not declare the extension")
	}
	if rule.BindsServer(V20251125, Stdio, declaring(ExtensionTasks)) {
		t.Error("it binds in a revision that lacks it")
	}
}
