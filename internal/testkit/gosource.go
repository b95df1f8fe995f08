package testkit

import (
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// GoSource returns the folder of Go's own source, a large tree that every machine with Go has.
// It asks the go command, since a test built with -trimpath does not know where Go is.
func GoSource(tb testing.TB) string {
	tb.Helper()
	out, err := exec.Command("go", "env", "GOROOT").Output()
	if err != nil {
		tb.Fatal(err)
	}
	folder, err := filepath.EvalSymlinks(filepath.Join(strings.TrimSpace(string(out)), "src"))
	if err != nil {
		tb.Fatal(err)
	}
	return folder
}
