package symbols

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"testing"

	"github.com/mcpconform/mcpconform/tools/internal/store"
)

func TestEveryChangeIsSeenAtOnce(t *testing.T) {
	p := newProject(t, map[string]string{"a.go": "func A() {}", ".git/HEAD": ""})
	p.holds("at first", "A")
	before, err := os.Stat(p.path("a.go"))
	p.must(err)
	for _, name := range []string{"X", "Y", "B"} {
		p.write("a.go", "func "+name+"() {}")
		p.must(os.Chtimes(p.path("a.go"), before.ModTime(), before.ModTime()))
		p.holds("with the same size and time", name)
		p.another().holds("in a new server", name)
	}
	if a := p.ask(query{pattern: "A", ranked: true, filePattern: "none"}); a.Metrics.Candidates != 1 {
		t.Errorf("A should match only by its path: %+v", a)
	}
	p.write("new/deep/c.go", "func C() {}")
	p.holds("with a new folder", "B", "C")
	p.must(os.Rename(p.path("new"), p.path("0")))
	p.holds("after a rename", "C", "B")
	p.write("0/deep/c.go", "func D() {}")
	p.holds("after an edit in the renamed folder", "D", "B")
	p.write("0/.gitignore", "deep")
	p.holds("with an ignore file", "B")
	p.write("0/.gitignore", "")
	p.holds("with an empty one", "D", "B")
	p.write(".git/info/exclude", "a.go")
	p.holds("with an exclude file", "D")
	p.must(os.RemoveAll(p.path("")))
	p.write("e.go", "func E() {}")
	p.holds("with a new root", "E")
	p.must(os.Remove(p.path("e.go")))
	p.holds("after a deletion")
}

func TestAnEditIsSeenAfterTheEventQueueOverflows(t *testing.T) {
	p := newProject(t, map[string]string{"a.go": "func A() {}", "0.txt": "", "1.txt": ""}).settle()
	p.holds("at first", "A")
	for i := range 17000 { // Linux queues 16,384 by default, and merges repeats
		p.must(os.Chmod(p.path(fmt.Sprintf("%d.txt", i%2)), 0o600))
	}
	p.write("a.go", "func B() {}")
	p.holds("after the flood", "B")
}

// settle searches until the files are old enough for their stamps to be trusted.
func (p *project) settle() *project {
	for {
		next := p.another()
		next.ask(query{pattern: "."})
		next.close()
		if next.parsed == 0 {
			return next
		}
	}
}

func TestAnUnusableIndexIsRebuilt(t *testing.T) {
	p := newProject(t, map[string]string{"a.go": "func Alpha() {}"}).settle()
	paths, err := filepath.Glob(filepath.Join(p.config.Data, "symbols", "*.db"))
	p.must(err)
	if len(paths) != 1 {
		t.Fatalf("got %v", paths)
	}
	path := paths[0]
	rewrite := func(old, with string) error {
		data, err := os.ReadFile(path)
		return errors.Join(err, os.WriteFile(path, bytes.ReplaceAll(data, []byte(old), []byte(with)), 0o600))
	}
	for name, damage := range map[string]func() error{
		"deleted":   func() error { return os.RemoveAll(p.config.Data) },
		"truncated": func() error { return os.Truncate(path, 5000) },
		"garbage":   func() error { return os.WriteFile(path, bytes.Repeat([]byte("x"), 9000), 0o600) },
		"one name":  func() error { return rewrite("Alpha", "Omega") },
		"schema":    func() error { return rewrite("record BLOB", "wrecks BLOB") },
		"outdated": func() error {
			conn, err := store.Open(filepath.Dir(path), filepath.Base(path), nil)
			p.must(err)
			return errors.Join(conn.Exec("PRAGMA user_version = 2"), conn.Close())
		},
	} {
		p.must(damage())
		p.holds(name+", in mid-life", "Alpha")
		next := p.another()
		next.holds(name+", after the repair", "Alpha")
		if next.parsed != 0 {
			t.Errorf("%s: the running server did not rebuild it", name)
		}
		p.must(damage())
		p.another().holds(name+", at the start", "Alpha")
	}
}

func TestCancellingKeepsTheWorkDone(t *testing.T) {
	const files = 700
	p := newProject(t, nil)
	for i := range files {
		p.write(fmt.Sprintf("f%d.go", i), "func F() {}")
	}
	p = p.settle()
	p.must(os.RemoveAll(p.config.Data))
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	done := 0
	if _, err := Index(ctx, p.config, func(string, int, int) { done++; cancel() }); !errors.Is(err, context.Canceled) {
		t.Fatal(err)
	}
	next := p.another()
	if a := next.ask(query{pattern: "F"}); a.TotalMatches != files || done+next.parsed != files || next.parsed == 0 {
		t.Errorf("%d matches, with %d files parsed before and %d after", a.TotalMatches, done, next.parsed)
	}
}

func TestServersAndCallsShareAnIndex(t *testing.T) {
	first := newProject(t, nil)
	var group sync.WaitGroup
	for i, p := range []*project{first, first, first.another(), first.another()} {
		group.Go(func() {
			for round := range 10 {
				name := fmt.Sprintf("F%dx%d", i, round)
				err := os.WriteFile(p.path(fmt.Sprintf("f%d.go", i)), []byte("package p\nfunc "+name+"() {}"), 0o600)
				a, searchErr := p.search(t.Context(), query{pattern: name, limit: 1}, func(string, int, int) {})
				if err != nil || searchErr != nil || a.TotalMatches != 1 || len(a.Notes) > 0 {
					t.Errorf("%s: got %+v, %v, %v", name, a, err, searchErr)
				}
			}
		})
	}
	group.Wait()
}

func TestFilesThatComeAndGoKeepTheOrderAndRulesOfAWalk(t *testing.T) {
	p := newProject(t, map[string]string{"a/a.go": "func A() {}", "z.go": "func Z() {}", ".git/HEAD": "", ".gitignore": "/a/out*\n"})
	p = p.settle()
	p.holds("at first", "A", "Z")
	for name, function := range map[string]string{"a.go": "D", "a-b/c/c.go": "C", "a/b.go": "B", "a/out.go": "X", "a/out/x.go": "X", "a/.x.go": "X"} {
		p.write(name, "func "+function+"() {}")
	}
	p.holds("with new files", "A", "B", "C", "D", "Z")
	p.write("a-b/c/d.go", "func E() {}")
	p.must(os.Rename(p.path("a/a.go"), p.path("y.go")))
	p.must(os.Remove(p.path("a.go")))
	p.holds("after more changes", "B", "C", "E", "A", "Z")
	p.another().holds("in a new server", "B", "C", "E", "A", "Z")
}
