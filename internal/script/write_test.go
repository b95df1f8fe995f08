package script

import (
	"archive/zip"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/mcpconform/mcpconform/internal/text/jq"
)

// runWrite runs the command with flags and src, and returns its PATH.
func runWrite(t *testing.T, flags, src string) (string, error) {
	t.Helper()
	words, err := splitWords(flags + " out .")
	if err != nil {
		t.Fatal(err)
	}
	in, err := writeCommand().bind(false, words)
	if err != nil {
		t.Fatal(err)
	}
	p, err := jq.Compile("", src, nil)
	if err != nil {
		t.Fatal(err)
	}
	value, err := p.One(t.Context(), nil, nil)
	if err != nil {
		t.Fatal(err)
	}
	path := filepath.Join(t.TempDir(), "new", "out")
	return path, write(path, value, in)
}

func TestWriteMakesExactBytes(t *testing.T) {
	for _, c := range []struct{ flags, src, name, want string }{
		{"", `"é\r\n\u0000"`, "", "\xc3\xa9\r\n\x00"},
		{"", `"/+k=" | @base64d`, "", "\xff\xe9"},
		{"-encoding latin-1", `"é"`, "", "\xe9"},
		{"-encoding utf-16le", `"\ufeffé"`, "", "\xff\xfe\xe9\x00"},
		{"-encoding utf-16be -repeat 2", `"é"`, "", "\x00\xe9\x00\xe9"},
		{"-repeat 3", `{a: "1", "b/c": "2"}`, "b/c", "222"},
	} {
		path, err := runWrite(t, c.flags, c.src)
		got, _ := os.ReadFile(filepath.Join(path, c.name))
		if err != nil || string(got) != c.want {
			t.Errorf("write %s %s made %q (%v); want %q", c.flags, c.src, got, err, c.want)
		}
	}
}

func TestWriteMakesAZip(t *testing.T) {
	path, err := runWrite(t, "-zip", `{a: "1", "b/c": "2"}`)
	if err != nil {
		t.Fatal(err)
	}
	archive, err := zip.OpenReader(path)
	if err != nil {
		t.Fatal(err)
	}
	defer archive.Close()
	if got, err := fs.ReadFile(archive, "b/c"); string(got) != "2" || len(archive.File) != 2 {
		t.Errorf("b/c holds %q (%v) among %d members; want 2 among 2", got, err, len(archive.File))
	}
}

func TestWriteRefusesBeforeItMakesAnything(t *testing.T) {
	for _, c := range []struct{ flags, src, want string }{
		{"", `1`, "JQ gave 1"},
		{"-zip", `"text"`, "want an object"},
		{"", `{a: "", b: null}`, `"b" holds null`},
		{"", `{"../a": ""}`, "not a name inside"},
		{"-encoding latin-1", `"€"`, "cannot be written as latin-1"},
		{"-repeat " + strconv.Itoa(maxWriteBytes), `"ab"`, "256 MiB"},
		{"", `[range(10001) | {key: tostring, value: ""}] | from_entries`, "10001 files"},
	} {
		path, err := runWrite(t, c.flags, c.src)
		if err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("write %s %s: %v; want %s", c.flags, c.src, err, c.want)
		}
		if _, err := os.Stat(filepath.Dir(path)); err == nil {
			t.Errorf("write %s %s left files", c.flags, c.src)
		}
	}
}
