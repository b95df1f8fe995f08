package textfile

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

func wantError(t *testing.T, input string, err error, want string) {
	t.Helper()
	if want == "" && err != nil || want != "" && (err == nil || !strings.Contains(err.Error(), want)) {
		t.Errorf("%q: got the error %v; want %q", input, err, want)
	}
}

func TestClean(t *testing.T) {
	for _, tc := range []struct{ input, want, err string }{
		{"", "", ""},
		{"a\té\n", "a\té\n", ""},
		{"\ufeffa\r\nb\rc\n", "a\nb\nc\n", ""},
		{"\xff\xfe\xe9\x00\r\x00\n\x00", "é\n", ""},
		{"\xfe\xff\x00\xe9\x00\n", "é\n", ""},
		{"a\x00b\x00", "", "NUL"},
		{"a\r\ncaf\xe9\r\n", "", "line 2 is not valid UTF-8"},
		{"\ufeffcaf\xe9", "", "line 1 is not valid UTF-8"},
	} {
		got, err := Clean([]byte(tc.input))
		if wantError(t, tc.input, err, tc.err); string(got) != tc.want {
			t.Errorf("%q: got %q; want %q", tc.input, got, tc.want)
		}
	}
}

func TestDecodeYAML(t *testing.T) {
	for input, want := range map[string]string{
		"":                            "",
		"---\nnames: [a]\n---\n":      "",
		`{"version": 1}`:              "",
		"version: 2\nnew: key":        "format version 2 is newer",
		"version: 1\nname: a":         `line 2: unknown key "name"`,
		"names: [a]\nnames: [b]":      "already defined",
		"names: [a]\n---\nnames: [b]": "a second document",
		"names:\n\t- a":               "this file has tabs",
		"version:\u00a01\nnames: [a]": "no-break space",
		"version: one\nnames: a":      "line 1: found the text `one`; want a number; line 2: found the text `a`; want a list",
		"- a":                         "found a list; want a mapping",
	} {
		var v file
		wantError(t, input, DecodeYAML([]byte(input), 1, &v), want)
	}
}

type file struct {
	Version int
	Names   []string
}

func TestWriteReplacesTheFileBehindALink(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows has no permission bits, and links need a privilege")
	}
	dir := t.TempDir()
	target, link := filepath.Join(dir, "new", "folder", "a.json"), filepath.Join(dir, "link")
	for _, err := range []error{Write(target, []byte("old")), os.Chmod(target, 0o600), os.Symlink(target, link), Write(link, []byte("new"))} {
		if err != nil {
			t.Fatal(err)
		}
	}
	if got, err := Read(target); string(got) != "new" {
		t.Errorf("the file holds %q (%v); want new", got, err)
	}
	if info, err := os.Stat(target); err != nil || info.Mode().Perm() != 0o600 {
		t.Errorf("got %v (%v); want the mode kept", info, err)
	}
	if entries, _ := os.ReadDir(filepath.Dir(target)); len(entries) != 1 {
		t.Errorf("the folder holds %v; want no temporary file", entries)
	}
}
