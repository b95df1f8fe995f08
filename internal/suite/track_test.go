package suite

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/mcpconform/mcpconform/internal/mcp/spec"
	"github.com/mcpconform/mcpconform/internal/script"
	"github.com/mcpconform/mcpconform/internal/target"
)

func TestOnlyIndependentScenariosOverlap(t *testing.T) {
	const (
		plain    = "jsonrpc/not-json|lifecycle/ping|logging/set-level|tools/order"
		fixtures = plain + "|logging/level|progress/tokens|tools/list-changed"
		inTurn   = "not-json ping level set-level tokens list-changed order"
	)
	sessions := script.Facts{Transport: spec.HTTP, Revision: spec.NewestLegacy, Sessions: true}
	for _, c := range []struct {
		name, run string
		facts     script.Facts
		parallel  int
		want      string
	}{
		{"sessions", fixtures, sessions, 0, "tokens | list-changed order | level set-level | ping; not-json"},
		{"modern", fixtures, script.Facts{Transport: spec.HTTP, Revision: spec.NewestModern}, 0, "level | tokens | list-changed order | ping set-level; not-json"},
		{"no sessions", fixtures, script.Facts{Transport: spec.HTTP, Revision: spec.NewestLegacy}, 0, inTurn},
		{"stdio", fixtures, script.Facts{Transport: spec.Stdio, Revision: spec.NewestModern}, 0, inTurn},
		{"--parallel 1", fixtures, sessions, 1, inTurn},
		{"no test tools", plain, sessions, 0, "not-json ping set-level order"},
	} {
		plan, err := Load(os.DirFS("../.."), Config{Run: "^protocol/(" + c.run + ")$", Parallel: c.parallel})
		if err != nil {
			t.Fatal(err)
		}
		l := &lane{run: &run{Plan: plan, target: &target.Target{}}, facts: &c.facts}
		var todo []*attempt
		for _, s := range plan.Selected {
			todo = append(todo, l.newAttempt(s))
		}
		if got := showStages(l.stages(todo)); got != c.want {
			t.Errorf("%s: got %s; want %s", c.name, got, c.want)
		}
	}
}

func showStages(stages [][]track) string {
	var shown []string
	for _, stage := range stages {
		var tracks []string
		for _, t := range slices.DeleteFunc(stage, func(t track) bool { return len(t) == 0 }) {
			var names []string
			for _, a := range t {
				names = append(names, a.scenario.Name[strings.LastIndex(a.scenario.Name, "/")+1:])
			}
			tracks = append(tracks, strings.Join(names, " "))
		}
		shown = append(shown, strings.Join(tracks, " | "))
	}
	return strings.Join(shown, "; ")
}
