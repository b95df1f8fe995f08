package starter

import (
	"os"
	"path/filepath"
	"slices"
	"testing"
)

func TestPathsFromWindowsWorkOnLinux(t *testing.T) {
	dir := t.TempDir()
	if err := os.Mkdir(filepath.Join(dir, "dist"), 0o700); err != nil {
		t.Fatal(err)
	}
	got := Server{
		Command: []string{`bin\my server.EXE`, `dist\lib\index.js`, `--root=..\notes`, `C:\data`, `CORP\ada`, `\d+`, `tool.exe`},
		Env:     []string{`DB=$DATA\test.db`, `PATTERN=a\.b`},
	}.Portable(dir)
	want := []string{
		`bin/my server`, `dist/lib/index.js`, `--root=../notes`, `C:/data`, `CORP\ada`, `\d+`, `tool.exe`,
		`DB=$DATA/test.db`, `PATTERN=a\.b`,
	}
	if words := slices.Concat(got.Command, got.Env); !slices.Equal(words, want) {
		t.Errorf("got %q; want %q", words, want)
	}
	if left, want := got.Backslashed(), []string{`CORP\ada`, `\d+`, `PATTERN=a\.b`}; !slices.Equal(left, want) {
		t.Errorf("%q are said to have a backslash; want %q", left, want)
	}
}
