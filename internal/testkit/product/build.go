// Package product builds and starts this module's programs, for tests.
package product

import (
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/rogpeppe/go-internal/lockedfile"
)

// A Program is the folder of a main package, relative to the module's root.
type Program string

// The programs that tests run.
const (
	Runner Program = "cmd/conformance"
	Server Program = "cmd/server"
	Unruly Program = "internal/testkit/unruly"
)

// Build returns the path of the program, built from the source as it is now.
//
// The tests of all packages build into one folder of the user's cache, where Go
// links a program again only if it is out of date. Each test gets a hard link of
// its own, so a run from other source cannot replace the program under it.
func Build(tb testing.TB, program Program) string {
	tb.Helper()
	root := Source(tb)
	cache, err := os.UserCacheDir()
	must(tb, err)
	folder := filepath.Join(cache, "mcpconform-tests")
	must(tb, os.MkdirAll(folder, 0o700))

	name := path.Base(string(program))
	if runtime.GOOS == "windows" {
		name += ".exe"
	}
	shared := filepath.Join(folder, name)
	unlock, err := lockedfile.MutexAt(shared + ".lock").Lock()
	must(tb, err)
	defer unlock()

	build := exec.Command("go", "build", "-buildvcs=false", "-o", shared, "./"+string(program))
	build.Dir = root
	if program == Runner {
		build.Env = append(build.Environ(), "CGO_ENABLED=0") // as in a release
	}
	if out, err := build.CombinedOutput(); err != nil {
		tb.Fatalf("go build ./%s: %v\n%s", program, err, out)
	}

	// Not in tb.TempDir, since a hard link cannot cross file systems.
	own, err := os.MkdirTemp(folder, "in-use-")
	must(tb, err)
	tb.Cleanup(func() { must(tb, os.RemoveAll(own)) })
	link := filepath.Join(own, name)
	must(tb, os.Link(shared, link))
	return link
}

func must(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}
