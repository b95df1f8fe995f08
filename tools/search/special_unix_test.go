//go:build linux || darwin

package search

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

func TestAFIFODoesNotBlock(t *testing.T) {
	tr := newTree(t, map[string]string{"z": "x"})
	if err := syscall.Mkfifo("pipe", 0o600); err != nil {
		t.Skipf("no FIFOs here: %v", err)
	}
	if got := tr.search(`"pattern":"x","searchType":"content"`, 9); got != "z:1:x pipe: not a regular file" {
		t.Errorf("got %s", got)
	}
	if prose, _, isError := tr.call("start_search", `"path":"pipe","pattern":"x"`); !isError || !strings.Contains(prose, "regular file") {
		t.Errorf("got %s", prose)
	}
}

func TestAnUnreadableFolderIsReported(t *testing.T) {
	tr := newTree(t, map[string]string{"z": "x"})
	if err := os.Mkdir("locked", 0); err != nil {
		t.Fatal(err)
	}
	if os.Geteuid() == 0 { // root reads any folder
		const nobody = 65534
		here, err := os.Getwd()
		if err := errors.Join(err, os.Chmod(filepath.Dir(here), 0o755), os.Chmod("z", 0o644), syscall.Seteuid(nobody)); err != nil {
			t.Fatal(err)
		}
		defer func() {
			if err := syscall.Seteuid(0); err != nil {
				t.Fatal(err)
			}
		}()
	}
	if got := tr.search(`"pattern":"x","searchType":"content"`, 9); got != "z:1:x locked: permission denied" {
		t.Errorf("got %s", got)
	}
}

func TestLatin1NamesAreEscaped(t *testing.T) {
	tr := newTree(t, nil)
	if err := os.WriteFile("caf\xe9.txt", []byte("caf"), 0o600); err != nil {
		t.Skipf("no such names here: %v", err)
	}
	for args, want := range map[string]string{
		`"pattern":"^caf.*txt$"`: `caf\xe9.txt`, `"pattern":"caf","searchType":"content"`: `caf\xe9.txt:1:caf`,
	} {
		if got := tr.search(args, 9); got != want {
			t.Errorf("%s: got %s", args, got)
		}
	}
}
