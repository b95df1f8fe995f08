package product

import (
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// Source returns the module's root, and makes the test's cached result depend on
// every file below it. A test must call it, or Build, before it has another
// process read the module, as the go command and the release script do.
//
// go test notes only the files and variables that the test's own process reads.
// For a folder it notes the name, size and time of each entry, so listing is enough.
func Source(tb testing.TB) string {
	tb.Helper()
	goMod, err := exec.Command("go", "env", "GOMOD").Output()
	must(tb, err)
	root := filepath.Dir(strings.TrimSpace(string(goMod)))
	must(tb, filepath.WalkDir(root, func(_ string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() && entry.Name() == ".git" {
			return filepath.SkipDir
		}
		return err
	}))
	for _, name := range []string{"CGO_ENABLED", "GOFLAGS"} {
		_ = os.Getenv(name) // these change what is built, too
	}
	return root
}
