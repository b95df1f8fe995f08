package mcpconform_test

import (
	"context"
	"slices"
	"strings"
	"testing"

	"github.com/mcpconform/mcpconform"
	"github.com/mcpconform/mcpconform/internal/testkit"
	"github.com/mcpconform/mcpconform/internal/testkit/fake"
)

// A fault added to the fake server proves something only if the rest of it conforms.
func TestFakeServerConforms(t *testing.T) {
	t.Parallel()
	quick := []string{"stdio-modern", "mcp-legacy"}
	for name, cfg := range map[string]mcpconform.Config{
		"stdio":         {Command: fake.Command(t), Revision: "all"},
		"stdio-legacy":  {Command: fake.Command(t, "legacy")},
		"stdio-modern":  {Command: fake.Command(t, "modern")},
		"mcp":           {URL: fake.Listen(t.Cleanup) + "/mcp", Revision: "all"},
		"mcp-legacy":    {URL: fake.Listen(t.Cleanup, fake.Legacy) + "/mcp"},
		"mcp-modern":    {URL: fake.Listen(t.Cleanup, fake.Modern) + "/mcp"},
		"mcp-streaming": {URL: fake.Listen(t.Cleanup, fake.Streaming) + "/mcp"},
		"sse":           {URL: fake.Listen(t.Cleanup) + "/sse"},
	} {
		t.Run(name, func(t *testing.T) {
			if !slices.Contains(quick, name) {
				testkit.SkipUnlessFull(t)
			}
			t.Parallel()
			cfg.Strict = true
			cfg.Suites = []string{"protocol"}
			mcpconform.Test(t, cfg)
		})
	}
}

func TestRunReportsAFaultWithoutAnError(t *testing.T) {
	rep, err := mcpconform.Run(t.Context(), mcpconform.Config{Command: fake.Command(t, "modern", "wrong-code"), Run: "jsonrpc/unknown-method$"})
	if err != nil {
		t.Fatal(err)
	}
	if rep.ExitCode() != 1 || len(rep.Results) != 1 || len(rep.Results[0].Findings) != 1 || rep.Results[0].Findings[0].Rule != "jsonrpc.unknown-method" {
		t.Errorf("got %+v; want status 1 and one finding of jsonrpc.unknown-method", rep)
	}
}

func TestRunGivesNoReportForABadConfig(t *testing.T) {
	rep, err := mcpconform.Run(t.Context(), mcpconform.Config{Command: fake.Command(t), Revision: "latest"})
	if rep != nil || err == nil || !strings.Contains(err.Error(), `unknown revision "latest"`) {
		t.Errorf("got %+v, %v; want only an error that names the revision", rep, err)
	}
}

func TestRunEndsWithItsContext(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	origin := fake.Listen(t.Cleanup, fake.On("mcpconform/unknown", func(*fake.Reply) { cancel() }))
	rep, err := mcpconform.Run(ctx, mcpconform.Config{URL: origin + "/mcp"})
	if err == nil || !strings.Contains(err.Error(), "interrupted") || rep.ExitCode() != 2 {
		t.Errorf("got %v and %+v; want an interruption, which is no fault of the server's", err, rep.Summary)
	}
}

func TestListDescribesEveryBuiltInScenario(t *testing.T) {
	scenarios, err := mcpconform.List(mcpconform.Config{})
	if err != nil {
		t.Fatal(err)
	}
	for _, s := range scenarios {
		if s.Summary == "" || !strings.HasPrefix(s.Name, s.Suite+"/") {
			t.Errorf("%+v lacks a summary or a suite", s)
		}
	}
	if !slices.ContainsFunc(scenarios, func(s mcpconform.Scenario) bool { return slices.Contains(s.Rules, "jsonrpc.id-echo") }) {
		t.Error("no scenario names the rule jsonrpc.id-echo")
	}
}

// A run takes it on trust that their jq compiles, so here they are read as a user's would be.
func TestBuiltInScenariosPassTheWholeLint(t *testing.T) {
	if _, err := mcpconform.List(mcpconform.Config{Paths: []string{"testdata/scripts", "fixtures/proofs"}}); err != nil {
		t.Error(err)
	}
}
