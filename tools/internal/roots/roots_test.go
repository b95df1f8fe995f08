package roots

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestResolve(t *testing.T) {
	top, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	t.Chdir(top)
	t.Setenv("HOME", top)
	t.Setenv("USERPROFILE", top)
	for _, dir := range []string{"root/sub", "root2"} {
		if err := os.MkdirAll(dir, 0o700); err != nil {
			t.Fatal(err)
		}
	}
	for link, target := range map[string]string{"root/out": "../root2", "root/in": "sub", "alias": "root"} {
		if err := os.Symlink(filepath.FromSlash(target), link); err != nil {
			t.Skipf("no symlinks here: %v", err)
		}
	}
	set, err := New([]string{"alias"})
	if err != nil {
		t.Fatal(err)
	}
	sub := filepath.Join(top, "root", "sub")
	for _, path := range []string{sub, "root/sub", `root\sub`, "~/root/sub", `~\root\sub`, "root/in", "alias/sub", "root2/../root/sub"} {
		if got, err := set.Resolve(path); got != sub {
			t.Errorf("%s: got %q, %v", path, got, err)
		}
	}
	for path, want := range map[string]string{
		"root2": "not allowed", "root/..": "not allowed", `root\..\root2`: "not allowed", "~": "not allowed",
		"root/out": "not allowed", "root/out/missing": "not allowed", "missing": "not allowed",
		"root/missing/deeper": "does not exist",
	} {
		if _, err := set.Resolve(path); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", path, err, want)
		}
	}
}
