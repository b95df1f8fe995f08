package walk

import (
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/mcpconform/mcpconform/internal/testkit"
)

func need(t testing.TB, program string) {
	t.Helper()
	if _, err := exec.LookPath(program); err != nil {
		t.Skipf("%s is not on PATH", program)
	}
}

// run takes status 1, which both peers use for "none", as success.
func run(t testing.TB, dir, input, program string, args ...string) string {
	t.Helper()
	cmd := exec.Command(program, args...)
	var stderr strings.Builder
	cmd.Dir = dir
	cmd.Stdin = strings.NewReader(input)
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); err != nil && (!ok || exit.ExitCode() != 1) {
		t.Fatalf("%s: %v\n%s", program, err, &stderr)
	}
	return string(out)
}

func splitPaths(out string) []string {
	return strings.FieldsFunc(filepath.ToSlash(out), func(r rune) bool { return r == 0 })
}

// A generator draws from few names, so that patterns often match.
type generator struct {
	*rand.Rand
	atoms  []string
	extras []string // ignore files and repository markers
}

func (g generator) pick(from ...string) string { return from[g.IntN(len(from))] }

func (g generator) rules() string {
	var text string
	for range 1 + g.IntN(4) {
		segments := make([]string, 1+g.IntN(2)*g.IntN(4))
		for i := range segments {
			segments[i] = g.pick(g.atoms...) + g.pick("", g.pick(g.atoms...))
			// Versions of git disagree on "a**/", so "**" stands alone.
			if g.IntN(5) == 0 || strings.Contains(segments[i], "**") {
				segments[i] = "**"
			}
		}
		text += g.pick("", "", "!") + g.pick("", "", "/") + strings.Join(segments, "/") +
			g.pick("", "", "", "/") + g.pick("\n", "\n", "\r\n", " \n")
	}
	return text
}

func (g generator) fill(files tree, dir string, depth int) {
	for _, extra := range g.extras {
		if g.IntN(2) == 0 {
			files[dir+extra] = g.rules()
		}
	}
	for _, name := range []string{"a", "b", "ab", "a.c", ".a", "-", "]", "1"} {
		switch n := g.IntN(6); {
		case n == 0 && depth < 3:
			g.fill(files, dir+name+"/", depth+1)
		case n < 3:
			files[dir+name] = ""
		}
	}
}

func (g generator) forest(trees int) tree {
	files := tree{}
	for i := range trees {
		g.fill(files, fmt.Sprintf("r/t%d/", i), 0)
	}
	return files
}

func commonAtoms() []string {
	return []string{"a", "a", "b", "*", "*", "*", "?", ".c", ".a", "[ab]", "[!a]b", "[0-9]"}
}

func compare(t *testing.T, got, want []string) {
	t.Helper()
	if slices.Equal(got, want) {
		return
	}
	for i := range min(len(got), len(want)) {
		if got[i] != want[i] {
			t.Fatalf("file %d is %q, the peer has %q", i, got[i], want[i])
		}
	}
	t.Fatalf("visited %d files, the peer has %d", len(got), len(want))
}

func TestRandomTreesAgreeWithGit(t *testing.T) {
	need(t, "git")
	atoms := append(commonAtoms(), "[^a]", "[]a]", "[a-]", "[b-a]", "[[:alpha:]]", "[[:punct:]1]", `[\]]`, `\a`, "[", "]", "-", `\`)
	files := generator{rand.New(rand.NewPCG(1, 2)), atoms, []string{".gitignore"}}.forest(200)
	root := filepath.Join(plant(t, files), "r")
	run(t, root, "", "git", "init", "-q")

	var all []string
	for _, path := range slices.SortedFunc(maps.Keys(files), pathOrder) {
		all = append(all, strings.TrimPrefix(path, "r/"))
	}
	left := splitPaths(run(t, root, strings.Join(all, "\x00"), "git", "-c", "core.ignoreCase=false", "check-ignore", "--stdin", "-z"))
	if len(left) < len(all)/10 || len(left) > len(all)*9/10 {
		t.Fatalf("git ignores %d of %d files, which tests too little", len(left), len(all))
	}
	want := slices.DeleteFunc(all, func(path string) bool { return slices.Contains(left, path) })
	got, _ := collect(root, Options{Hidden: true, Skip: func(rel string, _ bool) bool { return rel == ".git" }})
	compare(t, got, want)
}

func compareWithRipgrep(t *testing.T, root string, opts Options) {
	t.Helper()
	args := []string{"--no-config", "--files", "--null"}
	if opts.Hidden {
		args = append(args, "--hidden")
	}
	if opts.NoIgnore {
		args = append(args, "--no-ignore")
	}
	want := splitPaths(run(t, root, "", "rg", args...))
	slices.SortFunc(want, pathOrder)
	got, _ := collect(root, opts)
	compare(t, got, want)
}

func TestAgreesWithRipgrep(t *testing.T) {
	need(t, "rg")
	t.Run("Go's source", func(t *testing.T) { compareWithRipgrep(t, testkit.GoSource(t), Options{}) })
	t.Run("random trees", func(t *testing.T) {
		g := generator{rand.New(rand.NewPCG(3, 4)), commonAtoms(), []string{".gitignore", ".ignore", ".rgignore", ".git/info/exclude"}}
		root := filepath.Join(plant(t, g.forest(80)), "r")
		for _, opts := range []Options{{}, {Hidden: true}, {NoIgnore: true}} {
			compareWithRipgrep(t, root, opts)
		}
	})
	for _, c := range scopeCases() {
		t.Run(c.name, func(t *testing.T) { compareWithRipgrep(t, c.layout(t), c.opts) })
	}
}

// BenchmarkGoSource reports wall time as a ratio to that of rg --files, which
// includes starting the process.
func BenchmarkGoSource(b *testing.B) {
	need(b, "rg")
	root := testkit.GoSource(b)
	var ours, theirs time.Duration
	for b.Loop() {
		start := time.Now()
		Walk(b.Context(), root, Options{}, func(*File) bool { return true })
		ours += time.Since(start)

		b.StopTimer()
		start = time.Now()
		must(b, exec.Command("rg", "--no-config", "--files", root).Run())
		theirs += time.Since(start)
		b.StartTimer()
	}
	b.ReportMetric(float64(ours)/float64(theirs), "x-ripgrep")
}

func pathOrder(a, b string) int { return slices.Compare(strings.Split(a, "/"), strings.Split(b, "/")) }
