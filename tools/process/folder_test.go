package process

import (
	"os"
	"path/filepath"
	"testing"
)

func TestWhereACommandRuns(t *testing.T) {
	top, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	at := func(path string) string { return filepath.Join(top, path) }
	for _, dir := range []string{"one/sub/deep", "two/only", "outside/sub"} {
		err := os.MkdirAll(at(dir), 0o700)
		if err != nil {
			t.Fatal(err)
		}
	}
	t.Setenv("HOME", at("outside"))
	t.Setenv("USERPROFILE", at("outside"))
	for _, c := range []struct{ working, cwd, want string }{
		{"outside", "", "one"},
		{"outside", "sub", "one/sub"},
		{"outside", "only", "two/only"},
		{"outside", "~/sub", "outside/sub"},
		{"one/sub", "", "one/sub"},
		{"one/sub", "deep", "one/sub/deep"},
		{"two", at("outside"), "outside"},
	} {
		t.Chdir(at(c.working))
		got, err := folderFor(c.cwd, []string{at("removed"), at("one"), at("two")})
		if got != at(c.want) || err != nil {
			t.Errorf("%+v: got %s, %v", c, got, err)
		}
	}
}
