package roots

import (
	"os"
	"path/filepath"
	"slices"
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
		if got, err := set.Resolve(path); !slices.Equal(got, []string{sub}) {
			t.Errorf("%s: got %q, %v", path, got, err)
		}
	}
	for path, want := range map[string]string{
		"../root2": "not allowed", "..": "not allowed", `sub\..\..\root2`: "not allowed", "~": "not allowed",
		"out": "not allowed", "out/missing": "not allowed", "../missing": "not allowed", "~/root/out": "not allowed",
		"root2": "does not exist in", "root/out": "does not exist in", "missing": "does not exist in",
		"~/root/missing/deeper": "does not exist",
	} {
		if _, err := set.Resolve(path); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", path, err, want)
		}
	}
}

func TestWhereRelativePathsStart(t *testing.T) {
	top, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	for _, dir := range []string{"a/src/lib", "a/lib", "b/src", "b/only", "b/\u00e9/e\u0301", "elsewhere/src"} {
		if err := os.MkdirAll(filepath.Join(top, dir), 0o700); err != nil {
			t.Fatal(err)
		}
	}
	set, err := New([]string{filepath.Join(top, "b", "only"), filepath.Join(top, "a"), filepath.Join(top, "b")})
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct{ from, path, want string }{
		{"elsewhere", ".", "a b"},
		{"elsewhere", "src", "a/src b/src"},
		{"elsewhere", `src\lib`, "a/src/lib"},
		{"elsewhere", "only", "b/only"},
		{"a", ".", "a"},
		{"a", "src", "a/src"},
		{"a", "only", "b/only"},
		{"a/src", "lib", "a/src/lib"},
		{"a/src", "src/lib", "a/src/lib"},
	} {
		t.Chdir(filepath.Join(top, c.from))
		found, err := set.Resolve(c.path)
		got := filepath.ToSlash(strings.ReplaceAll(strings.Join(found, " "), top+string(filepath.Separator), ""))
		if got != c.want {
			t.Errorf("%s from %s: got %q, %v; want %s", c.path, c.from, got, err, c.want)
		}
	}
	if _, err := set.Resolve("e\u0301/\u00e9"); err != nil {
		t.Errorf("with accents in the other form: %v", err)
	}
}
