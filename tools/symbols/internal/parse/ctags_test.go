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

	"github.com/mcpconform/mcpconform/internal/testkit"
)

type tag struct {
	Name, Path, Kind, Language string
	Line                       int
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

func TestFindsWhatCtagsFindsInPackages(t *testing.T) {
	peers := os.Getenv("MCPCONFORM_TEST_PEERS")
	if peers == "" {
		t.Skip("MCPCONFORM_TEST_PEERS is not set; see .ci/install")
	}
	for _, language := range []string{"Ruby", "PHP", "Kotlin"} {
		t.Run(language, func(t *testing.T) {
			folder := filepath.Join(peers, "sources", strings.ToLower(language))
			_, err := os.Stat(folder)
			if err != nil {
				t.Skipf("needs the sources that .ci/install takes from Debian and npm: %v", err)
			}
			compareWithCtags(t, "--languages="+language, "-R", folder)
		})
	}
}

func TestFindsWhatCtagsFindsInC(t *testing.T) {
	compareWithCtags(t, "--languages=C,C++", "-R", testkit.GoSource(t))
}

func TestFindsWhatCtagsFindsInHeaders(t *testing.T) {
	for language, pattern := range map[string]string{"C": "/usr/include/[s-w]*.h", "C++": "/usr/include/c++/*/bits/stl_[l-v]*.h"} {
		t.Run(language, func(t *testing.T) {
			files, _ := filepath.Glob(pattern)
			if len(files) == 0 {
				t.Skipf("needs %s", pattern)
			}
			compareWithCtags(t, append([]string{"--kinds-C++=+p", "-I", "__THROW,__THROWNL,__wur,__nonnull+,_GLIBCXX_NOEXCEPT"}, files...)...)
		})
	}
}

func compareWithCtags(t *testing.T, arguments ...string) {
	if features, _ := exec.Command("ctags", "--list-features").Output(); !bytes.Contains(features, []byte("json")) {
		t.Skip("needs universal-ctags with JSON output")
	}
	out, err := exec.Command("ctags", append([]string{"--options=NONE", "--output-format=json", "--fields=+nl", "--sort=no", "-f", "-"}, arguments...)...).Output()
	if err != nil {
		t.Fatal(err)
	}
	tags := map[string][]tag{}
	for line := range bytes.Lines(out) {
		var g tag
		if err := json.Unmarshal(line, &g); err != nil {
			t.Fatal(err)
		}
		kinds := []string{"class", "function", "generator", "method", "struct", "prototype", "module", "singletonMethod", "trait", "object"}
		language, _ := Language(g.Path)
		// Only in Python is a member a method. ctags makes up names for what has none.
		wanted := slices.Contains(kinds, g.Kind) || g.Kind == "member" && g.Language == "Python"
		if wanted && language != "" && !strings.HasPrefix(g.Name, "__anon") && g.Name != "<lambda>" {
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
				named := strings.HasSuffix("."+strings.ReplaceAll(s.Name, " ", ""), "."+strings.ReplaceAll(g.Name, " ", ""))
				return named && (s.StartLine <= g.Line && g.Line <= s.EndLine || g.Kind == "prototype")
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
		body := n.ChildByFieldName("body")
		if n.Type() == "function_body" { // Kotlin's grammar has no fields
			body = n
		}
		if body != nil && (strings.Contains(n.Type(), "function") || strings.Contains(n.Type(), "method")) {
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
