package peers

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/mcpconform/mcpconform/internal/testkit/product"
)

const replays = 10

// TestRecordingsReplay records the official TypeScript client, and replays each time against a new folder.
func TestRecordingsReplay(t *testing.T) {
	installed(t, "node_modules/@modelcontextprotocol/sdk")
	conformance, server := product.Build(t, product.Runner), product.Build(t, product.Server)
	reference := func(dir string) []string {
		return []string{server, "--tools", "search,memory,process", "--root", dir, "--data", filepath.Join(dir, ".data")}
	}
	for _, c := range []struct {
		name          string
		command       func(dir string) []string
		holds         string // what the scenario must say
		file, changed string // a change that the replay must notice
	}{
		{"filesystem", func(dir string) []string { return npm(t, "mcp-server-filesystem", dir) }, "! call read_text_file", "notes.txt", "TODO: ether\n"},
		{"memory", func(string) []string { return npm(t, "mcp-server-memory") }, "call read_graph",
			"memory.jsonl", `{"type":"entity","name":"Heron","entityType":"bird","observations":[]}`},
		{"search", reference, "collect -until", "rows.txt", strings.Repeat("TODO: row\n", 59) + "TODO: new\n"},
		{"process", reference, "{input: \"otter\", pid: $pid}", "notes.txt", "TODO: ether\n"},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			recordings := t.TempDir()
			fresh := func() string {
				dir := t.TempDir()
				must(t, os.WriteFile(filepath.Join(dir, "notes.txt"), []byte("TODO: otter\n"), 0o644))
				must(t, os.WriteFile(filepath.Join(dir, "rows.txt"), []byte(strings.Repeat("TODO: row\n", 60)), 0o644))
				return dir
			}
			run := func(dir string, command ...string) (int, string) {
				cmd := exec.CommandContext(t.Context(), command[0], command[1:]...)
				cmd.Env = append(cmd.Environ(), "CLAUDE_CLI_PATH=/bin/false", "MEMORY_FILE_PATH="+filepath.Join(dir, "memory.jsonl"))
				out, _ := cmd.CombinedOutput() // the status tells
				return cmd.ProcessState.ExitCode(), string(out)
			}
			dir := fresh()
			proxy, err := json.Marshal(slices.Concat([]string{conformance, "record", recordings, "--"}, c.command(dir)))
			must(t, err)
			if status, out := run(dir, installed(t, "conda/bin/node"), "testdata/record_client.cjs", c.name, dir, string(proxy)); status != 0 {
				t.Fatalf("the client exited with %d: %s", status, out)
			}
			files, err := filepath.Glob(filepath.Join(recordings, "*.txtar"))
			if err != nil || len(files) != 1 {
				t.Fatalf("recorded %v, %v; want one scenario", files, err)
			}
			scenario, err := os.ReadFile(files[0])
			must(t, err)
			t.Logf("%s", scenario)
			if !strings.Contains(string(scenario), c.holds) || strings.Contains(string(scenario), dir) {
				t.Errorf("the scenario must hold %q, and not %s", c.holds, dir)
			}
			replay := func(dir string) (int, string) {
				return run(dir, slices.Concat([]string{conformance, "run", recordings, "--"}, c.command(dir))...)
			}
			for i := range replays {
				if status, out := replay(fresh()); status != 0 {
					t.Fatalf("replay %d exited with %d: %s", i+1, status, out)
				}
			}
			dir = fresh()
			must(t, os.WriteFile(filepath.Join(dir, c.file), []byte(c.changed), 0o644))
			if status, out := replay(dir); status != 1 || !strings.Contains(out, "the result differs from") {
				t.Errorf("after a change, the replay exited with %d: %s", status, out)
			}
		})
	}
}
