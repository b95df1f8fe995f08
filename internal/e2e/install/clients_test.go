package install

import (
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// trySnippets saves each client's configuration from the docs under its usual name, and runs the server from it.
func trySnippets(t *testing.T, bin string) {
	files := []string{"claude_desktop_config.json", ".mcp.json", ".cursor/mcp.json", ".vscode/mcp.json"}
	_, section, _ := strings.Cut(read(t, checkout(t, "docs/server/README.md")), "\n## Clients\n")
	section, _, _ = strings.Cut(section, "\n## ")
	snippets := regexp.MustCompile("(?s)```json\n(.*?)```").FindAllStringSubmatch(section, -1)
	if len(snippets) != len(files) {
		t.Fatalf("the docs have %d snippets; want one for each of %q", len(snippets), files)
	}
	for i, file := range files {
		sh := shell{t, t.TempDir(), []string{"MCPCONFORM_DATA=" + t.TempDir()}}
		write(t, filepath.Join(sh.dir, file), strings.NewReplacer("/path/to/mcpconform", bin, "/path/to/project", sh.dir).Replace(snippets[i][1]))
		sh.run(filepath.Join(bin, "conformance"), "run", "--config", file, "--server", "mcpconform", "--run", "protocol/jsonrpc/id-types", "--json", "report.json")
		if rep := readReport(t, sh.dir, "report.json"); rep.Server.Name != "mcpconform-reference" || rep.Summary.Pass == 0 {
			t.Errorf("%s reached %q, with %+v", file, rep.Server.Name, rep.Summary)
		}
	}
}
