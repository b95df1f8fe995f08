package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestIndexShowsProgressAndFillsTheDataFolder(t *testing.T) {
	clearEnv(t)
	root := t.TempDir()
	data := t.TempDir()
	if err := os.WriteFile(filepath.Join(root, "a.go"), []byte("package p\nfunc A() {}\nfunc B() {}\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	t.Setenv("MCPCONFORM_DATA", data)
	var out strings.Builder
	cmd := newCommand()
	cmd.SetArgs([]string{"index", root})
	cmd.SetOut(&out)
	cmd.SetErr(&out)
	if err := cmd.Execute(); err != nil || !strings.HasPrefix(out.String(), "[====================] 1/1 files\nIndexed 2 symbols in 1 file (") {
		t.Errorf("got %q, %v", &out, err)
	}
	if files, _ := filepath.Glob(filepath.Join(data, "symbols", "*.db")); len(files) != 1 {
		t.Errorf("the data folder holds %v", files)
	}
	if _, err := execute("", "index", "--root", "no/such"); err == nil || !strings.Contains(err.Error(), "root no/such") {
		t.Errorf("got %v", err)
	}
}
