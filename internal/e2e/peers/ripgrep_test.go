package peers

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/rogpeppe/go-internal/txtar"
)

// A golden that only our own server had confirmed could enshrine its faults.
func TestSearchGoldensAgreeWithRipgrep(t *testing.T) {
	rg, tree := installed(t, "conda/bin/rg"), t.TempDir()
	archive, err := txtar.ParseFile("../../../fixtures/webapp.txtar")
	if err == nil {
		err = txtar.Write(archive, tree)
	}
	if err != nil {
		t.Fatal(err)
	}
	for name, args := range map[string][]string{
		"paging/todo":          {"--ignore-case", "--line-number", "--replace=", "^.*TODO.*$"},
		"file-names/substring": {"--files", "--iglob", "*auth*"},
		"file-names/glob":      {"--files", "--iglob", "*.js"},
	} {
		t.Run(name, func(t *testing.T) {
			out, err := exec.Command(rg, slices.Concat([]string{"--no-config"}, args, []string{tree})...).Output()
			if err != nil {
				t.Fatalf("rg %v: %v", args, err)
			}
			found := slices.Sorted(strings.Lines(strings.ReplaceAll(string(out), tree, "$WORK")))
			if diff := cmp.Diff(found, goldenLines(t, name)); diff != "" {
				t.Errorf("-ripgrep +golden:\n%s", diff)
			}
		})
	}
}

// goldenLines returns a golden's rows as ripgrep prints them, sorted.
func goldenLines(t *testing.T, name string) []string {
	t.Helper()
	var rows []struct {
		File string
		Line int
	}
	data, err := os.ReadFile(filepath.Join("..", "..", "..", "golden", "search", name+".json"))
	if err == nil {
		err = json.Unmarshal(data, &rows)
	}
	if err != nil {
		t.Fatal(err)
	}
	var lines []string
	for _, row := range rows {
		if row.Line > 0 {
			row.File += fmt.Sprintf(":%d:", row.Line)
		}
		lines = append(lines, row.File+"\n")
	}
	slices.Sort(lines)
	return lines
}
