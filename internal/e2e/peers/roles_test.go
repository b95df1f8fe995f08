package peers

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/mcpconform/mcpconform"
	"github.com/mcpconform/mcpconform/internal/config"
	"github.com/mcpconform/mcpconform/internal/report"
	"github.com/mcpconform/mcpconform/internal/role/draft"
	"github.com/mcpconform/mcpconform/internal/testkit"
	"github.com/mcpconform/mcpconform/internal/testkit/product"
)

// Each server must break just the laws that its baseline lists.
func TestDraftedProfilesGetAVerdict(t *testing.T) {
	for _, server := range []struct {
		name    string
		command func(*testing.T) []string
		addEnv  string   // the one line that its user has to add to the draft
		judged  []string // its roles
	}{
		{name: "mcp-ripgrep", command: npmServer("mcp-ripgrep"), judged: []string{"search"}},
		{name: "mcp-server-commands", command: npmServer("mcp-server-commands"), judged: []string{"process", "timeouts"}},
		{name: "mcp-memory-libsql", command: npmServer("mcp-memory-libsql"), judged: []string{"ranking"}},
		{name: "filesystem", command: npmServer("mcp-server-filesystem", t.TempDir()), judged: []string{"search"}},
		{name: "memory", command: npmServer("mcp-server-memory"), addEnv: "MEMORY_FILE_PATH: $DATA/memory.jsonl", judged: []string{"ranking"}},
		{name: "desktop-commander", command: npmServer("desktop-commander", "--no-onboarding"), judged: []string{"process", "search", "timeouts"}},
		{
			name: "reference", judged: []string{"paging", "process", "ranking", "search", "timeouts"},
			command: func(t *testing.T) []string { return []string{product.Build(t, product.Server)} },
		},
	} {
		t.Run(server.name, func(t *testing.T) {
			cfg := config.Config{Command: server.command(t), Env: []string{
				// The server is started for the draft too, and then no profile keeps it from the current folder.
				"HOME=" + t.TempDir(), "DESKTOP_COMMANDER_DISABLE_TELEMETRY=1", "LIBSQL_URL=file:" + filepath.Join(t.TempDir(), "memory.db"),
			}}
			if server.name != "reference" {
				needNamespace(t)
			} else {
				testkit.SkipUnlessFull(t)
			}
			t.Parallel()
			text, err := draft.Read(t.Context(), mcpconform.Files(), cfg)
			must(t, err)
			cfg.Profile = filepath.Join(t.TempDir(), "profile.yaml")
			must(t, os.WriteFile(cfg.Profile, []byte(strings.Replace(text, "\nenv:\n", "\nenv:\n  "+server.addEnv+"\n", 1)), 0o600))
			cfg.Env = nil
			if !strings.Contains(text, "\n  HOME:") {
				cfg.Env = []string{"HOME=" + t.TempDir()}
			}
			cfg.Run = "/any/"
			cfg.Baseline = baseline(server.name + "-roles")
			rep := verdict(t, cfg)

			var judged []string
			for _, res := range rep.Results {
				if res.Outcome == report.Pass {
					judged = append(judged, res.Role)
				}
			}
			judged = slices.Compact(slices.Sorted(slices.Values(judged)))
			if !slices.Equal(judged, server.judged) {
				t.Errorf("the roles %v were judged; want %v. The notes are %q, and the draft is\n%s", judged, server.judged, rep.Notes, text)
			}
		})
	}
}

// npmServer gives a server the pinned ripgrep too.
func npmServer(program string, args ...string) func(*testing.T) []string {
	return func(t *testing.T) []string {
		path := "PATH=" + filepath.Dir(installed(t, "conda/bin/rg")) + string(os.PathListSeparator) + os.Getenv("PATH")
		return append([]string{"env", path}, npm(t, program, args...)...)
	}
}
