package sdk

import (
	"testing"

	"github.com/mcpconform/mcpconform/internal/mcp/spec"
)

// A condition that does not compile would only be false, and so go unnoticed without the SDKs installed.
func TestTableIsWellFormed(t *testing.T) {
	for _, l := range Libraries() {
		compiles := func(what string, c condition) {
			if c.program == nil {
				t.Fatalf("%s: %s has no condition", l.ID, what)
			}
			if _, err := c.program(); err != nil {
				t.Errorf("%s: %s: %v", l.ID, what, err)
			}
		}
		if l.Name == "" || len(l.Signs) < 2 || l.Signs[0].Ask != "" {
			t.Errorf("%s needs a name and two signs, of which the first asks nothing", l.ID)
		}
		for _, s := range l.Signs {
			compiles("a sign", s.When)
			if _, known := questions[s.Ask]; s.Ask != "" && !known {
				t.Errorf("%s: there is no question %s", l.ID, s.Ask)
			}
		}
		for _, d := range l.Defaults {
			compiles(d.Rule, d.When)
			if spec.Builtin().Lookup(d.Rule) == nil || d.Does == "" {
				t.Errorf("%s: %s is no rule, or its entry does not say what the SDK does", l.ID, d.Rule)
			}
			if l.Default(d.Rule, d.Transport) != d {
				t.Errorf("%s: an earlier entry hides that for %s", l.ID, d.Rule)
			}
		}
	}
}
