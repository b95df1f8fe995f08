package reference_test

import (
	"testing"

	"github.com/mcpconform/mcpconform"
	"github.com/mcpconform/mcpconform/internal/testkit"
	"github.com/mcpconform/mcpconform/internal/testkit/product"
)

const (
	protocolSuite = "protocol"
	token         = "token-for-this-test"

	defaultTools  = "--tools="
	exerciseTools = "--tools=search,exercise"
)

// A setup is a way to start the reference server and to reach it.
type setup struct {
	name   string
	tools  string
	path   string // "" for stdio
	token  string
	suites []string // nil for all
	quick  bool     // a quick run includes it
}

func setups() []setup {
	return []setup{
		// TestBehaviourScenariosPass runs the other suites in this setup.
		{name: "default-stdio", tools: defaultTools, suites: []string{protocolSuite}, quick: true},
		{name: "default-mcp", tools: defaultTools, path: "/mcp"},
		{name: "default-sse", tools: defaultTools, path: "/sse"},
		{name: "default-mcp-token", tools: defaultTools, path: "/mcp", token: token},
		{name: "default-sse-token", tools: defaultTools, path: "/sse", token: token},
		{name: "exercise-stdio", tools: exerciseTools},
		{name: "exercise-mcp", tools: exerciseTools, path: "/mcp"},
		{name: "exercise-sse", tools: exerciseTools, path: "/sse"},
		{name: "exercise-mcp-token", tools: exerciseTools, path: "/mcp", token: token, quick: true},
		{name: "exercise-sse-token", tools: exerciseTools, path: "/sse", token: token},
	}
}

func TestReferenceServer(t *testing.T) {
	t.Parallel()
	server := product.Build(t, product.Server)
	for _, s := range setups() {
		t.Run(s.name, func(t *testing.T) {
			if !s.quick {
				testkit.SkipUnlessFull(t)
			}
			t.Parallel()
			cfg := mcpconform.Config{Strict: true, Revision: "all", CallReadOnly: true, Suites: s.suites}
			if s.path == "" {
				cfg.Command = []string{server, s.tools}
			} else {
				// Each setup has a server of its own, since a scenario changes the server's lists.
				cfg.URL = product.Listen(t, s.token, server, s.tools) + s.path
			}
			if s.token != "" {
				cfg.Header = []string{"Authorization: Bearer " + s.token}
			}
			mcpconform.Test(t, cfg)
		})
	}
}

// TestReferenceServer would also pass if these scenarios were all skipped.
func TestTasksAreJudged(t *testing.T) {
	t.Parallel()
	const atLeast = 10
	rep, err := mcpconform.Run(t.Context(), mcpconform.Config{
		Command: []string{product.Build(t, product.Server), exerciseTools}, Run: "^protocol/tasks-extension/", Revision: "2026-07-28", Strict: true,
	})
	if err != nil {
		t.Fatal(err)
	}
	if rep.ExitCode() != 0 || rep.Summary.Pass < atLeast {
		t.Errorf("want no failure, and %d passes or more; got %+v", atLeast, rep.Results)
	}
}

func TestEveryToolWorksInEveryClient(t *testing.T) {
	t.Parallel()
	const everyFamily = "--tools=exercise,memory,process,search,symbols,websearch"
	rep, err := mcpconform.Run(t.Context(), mcpconform.Config{
		Command: []string{product.Build(t, product.Server), everyFamily}, Run: "tools/client-limits", Strict: true,
	})
	if err != nil {
		t.Fatal(err)
	}
	if rep.ExitCode() != 0 || rep.Summary.Pass != 2 || len(rep.Clients) != 5 {
		t.Errorf("want a pass in each era, and a verdict for five clients; got %+v and %+v", rep.Results, rep.Clients)
	}
	for _, verdict := range rep.Clients {
		if len(verdict.Problems) > 0 {
			t.Errorf("%s: %+v", verdict.Client, verdict.Problems)
		}
	}
}
