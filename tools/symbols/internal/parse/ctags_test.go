//go:build cgo

package parse

import (
	"bytes"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	sitter "github.com/smacker/go-tree-sitter"
)

type tag struct {
	Name, Path, Kind string
	Line             int
}

func TestFindsWhatCtagsFindsInTypeScript(t *testing.T) {
	peers := os.Getenv("MCPCONFORM_TEST_PEERS")
	if peers == "" {
		t.Skip("MCPCONFORM_TEST_PEERS is not set; see .ci/install")
	}
	compareWithCtags(t, "--languages=TypeScript", "-R", filepath.Join(peers, "node_modules", "zod", "src"))
}

func TestFindsWhatCtagsFindsInPython(t *testing.T) {
	out, err := exec.Command("python3", "-c", "import os; print(os.path.dirname(os.__file__))").Output()
	if err != nil {
		t.Skipf("needs python3: %v", err)
	}
	files, _ := filepath.Glob(filepath.Join(strings.TrimSpace(string(out)), "*.py"))
	compareWithCtags(t, files...)
}

func compareWithCtags(t *testing.T, arguments ...string) {
	if features, _ := exec.Command("ctags", "--list-features").Output(); !bytes.Contains(features, []byte("json")) {
		t.Skip("needs universal-ctags with JSON output")
	}
	out, err := exec.Command("ctags", append([]string{"--options=NONE", "--output-format=json", "--fields=+n", "--sort=no", "-f", "-"}, arguments...)...).Output()
	if err != nil {
		t.Fatal(err)
	}
	tags := map[string][]tag{}
	for line := range bytes.Lines(out) {
		var g tag
		if err := json.Unmarshal(line, &g); err != nil {
			t.Fatal(err)
		}
		if slices.Contains([]string{"class", "function", "generator", "method", "member"}, g.Kind) {
			tags[g.Path] = append(tags[g.Path], g)
		}
	}
	var p Parser
	defer p.Close()
	found, total := 0, 0
	for path, tags := range tags {
		source, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		symbols, err := p.Parse(path, source)
		if err != nil {
			t.Fatal(err)
		}
		inBody := bodyLines(t, &p, path, source)
		for _, g := range tags {
			if inBody[g.Line] {
				continue
			}
			total++
			if slices.ContainsFunc(symbols, func(s Symbol) bool {
				return strings.HasSuffix("."+s.Name, "."+g.Name) && s.StartLine <= g.Line && g.Line <= s.EndLine
			}) {
				found++
			} else {
				t.Logf("missed %s %s at %s:%d", g.Kind, g.Name, path, g.Line)
			}
		}
	}
	t.Logf("found %d of %d", found, total)
	if total < 200 || found*100 < total*95 {
		t.Errorf("found %d of %d, want 95%% of at least 200", found, total)
	}
}

// bodyLines marks the lines within function bodies. It goes by the syntax tree, as ctags
// gives no scope to what an anonymous function declares.
func bodyLines(t *testing.T, p *Parser, path string, source []byte) map[int]bool {
	language, _ := Language(path)
	tree, err := p.trees.tree(grammarOf(language), source)
	if err != nil {
		t.Fatal(err)
	}
	defer tree.Close()
	lines := map[int]bool{}
	for queue := []*sitter.Node{tree.RootNode()}; len(queue) > 0; queue = queue[1:] {
		n := queue[0]
		if body := n.ChildByFieldName("body"); body != nil && (strings.Contains(n.Type(), "function") || strings.Contains(n.Type(), "method")) {
			for line := max(startLine(body), startLine(n)+1); line <= int(body.EndPoint().Row)+1; line++ {
				lines[line] = true
			}
			continue
		}
		for i := range int(n.NamedChildCount()) {
			queue = append(queue, n.NamedChild(i))
		}
	}
	return lines
}
