package mcpconform_test

import (
	"testing"

	"github.com/mcpconform/mcpconform"
	"github.com/mcpconform/mcpconform/internal/testkit"
	"github.com/mcpconform/mcpconform/internal/testkit/product"
)

func TestFuzzingFindsNothingInTheReferenceServer(t *testing.T) {
	t.Parallel()
	t.Run("short", func(t *testing.T) { fuzzReferenceServer(t, 15) })
	t.Run("long", func(t *testing.T) {
		testkit.SkipUnlessFull(t)
		fuzzReferenceServer(t, 250)
	})
}

func fuzzReferenceServer(t *testing.T, callsPerTool int) {
	cfg := mcpconform.Config{Command: []string{product.Build(t, product.Server)}, CallReadOnly: true, Strict: true}
	rep, err := mcpconform.Fuzz(t.Context(), cfg, mcpconform.FuzzOptions{Seed: 1, Count: callsPerTool, Dir: t.TempDir()})
	if err != nil {
		t.Fatal(err)
	}
	if rep.Summary.Pass < 5 || rep.Summary.Pass != len(rep.Results) {
		t.Errorf("want every read-only tool to pass; got %+v", rep.Results)
	}
}
