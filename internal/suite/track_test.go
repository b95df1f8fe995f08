package suite

import (
	"os"
	"strings"
	"testing"

	"github.com/mcpconform/mcpconform/internal/config"
	"github.com/mcpconform/mcpconform/internal/mcp/spec"
	"github.com/mcpconform/mcpconform/internal/target/session"
)

func TestOnlyIndependentScenariosOverlap(t *testing.T) {
	const (
		plain    = "jsonrpc/not-json|lifecycle/ping|logging/set-level|tools/order"
		fixtures = plain + "|logging/level|progress/tokens|tools/list-changed"
		inTurn   = "not-json ping level set-level tokens list-changed order"
	)
	sessions := session.Facts{Transport: spec.HTTP, Revision: spec.NewestLegacy, Sessions: true}
	for _, c := range []struct {
		name, run string
		facts     session.Facts
		parallel  int
		want      string
	}{
		{"sessions", fixtures, sessions, 0, "tokens | list-changed order | level set-level | ping; not-json"},
		{"modern", fixtures, session.Facts{Transport: spec.HTTP, Revision: spec.NewestModern}, 0, "tokens | list-changed order | level set-level | ping; not-json"},
		{"no sessions", fixtures, session.Facts{Transport: spec.HTTP, Revision: spec.NewestLegacy}, 0, inTurn},
		{"stdio", fixtures, session.Facts{Transport: spec.Stdio, Revision: spec.NewestModern}, 0, inTurn},
		{"--parallel 1", fixtures, sessions, 1, inTurn},
		{"no test tools", plain, sessions, 0, "not-json ping set-level order"},
	} {
		plan, err := Load(os.DirFS("../.."), config.Config{Run: "^protocol/(" + c.run + ")$", Parallel: c.parallel})
		if err != nil {
			t.Fatal(err)
		}
		var todo []*job
		for _, s := range plan.Selected {
			todo = append(todo, &job{scenario: s})
		}
		if got := showStages(stages(todo, canOverlap(plan.settings.Config, &c.facts))); got != c.want {
			t.Errorf("%s: got %s; want %s", c.name, got, c.want)
		}
	}
}

func showStages(stages [][]track) string {
	var shown []string
	for _, stage := range stages {
		var tracks []string
		for _, t := range stage {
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
