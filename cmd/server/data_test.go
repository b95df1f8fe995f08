package main

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestDataFlagOverridesEnvironmentAndCreatesNothing(t *testing.T) {
	clearEnv(t)
	t.Setenv("MCPCONFORM_DATA", "main.go")
	if _, err := execute(handshake); err == nil || !strings.Contains(err.Error(), "main.go is not a folder") {
		t.Errorf("got %v; want the variable's file refused", err)
	}
	dir := filepath.Join(t.TempDir(), "data")
	if _, err := execute(handshake, "--data", dir, "--tools", "search,exercise"); err != nil {
		t.Fatal(err)
	}
	if _, err := os.Stat(dir); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("looking for the folder gave %v; want it not to exist", err)
	}
}

func TestDefaultDataFolder(t *testing.T) {
	home := t.TempDir()
	other := t.TempDir()
	for _, c := range []struct{ goos, home, variable, want string }{
		{"linux", home, other, filepath.Join(other, "mcpconform")},
		{"linux", home, "relative", filepath.Join(home, ".local", "share", "mcpconform")},
		{"linux", "", "", ""},
		{"darwin", home, other, filepath.Join(home, "Library", "Application Support", "mcpconform")},
		{"windows", home, other, filepath.Join(other, "mcpconform")},
	} {
		for name, value := range map[string]string{"HOME": c.home, "USERPROFILE": c.home, "XDG_DATA_HOME": c.variable, "LOCALAPPDATA": c.variable} {
			t.Setenv(name, value)
		}
		if got := defaultDataFolder(c.goos); got != c.want {
			t.Errorf("%+v: got %q", c, got)
		}
	}
}
