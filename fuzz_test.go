package mcpconform_test

import (
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/mcpconform/mcpconform"
)

func TestFuzzingFindsNothingInTheReferenceServer(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	if out, err := exec.Command("go", "build", "-buildvcs=false", "-o", dir, "./cmd/server").CombinedOutput(); err != nil {
		t.Fatalf("go build: %v\n%s", err, out)
	}
	cfg := mcpconform.Config{Command: []string{filepath.Join(dir, "server")}, CallReadOnly: true, Strict: true}
	rep, err := mcpconform.Fuzz(t.Context(), cfg, mcpconform.FuzzOptions{Seed: 1, Count: 250, Dir: t.TempDir()})
	if err != nil {
		t.Fatal(err)
	}
	if rep.Summary.Pass < 5 || rep.Summary.Pass != len(rep.Results) {
		t.Errorf("want every read-only tool to pass; got %+v", rep.Results)
	}
}
