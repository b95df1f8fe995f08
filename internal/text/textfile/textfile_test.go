package textfile

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"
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
		{"a\x00b\x00", "", "UTF-16 without a byte order mark, or is not text; save it as UTF-8"},
		{"\x00a\x00b", "", "UTF-16 without a byte order mark"},
		{"ab\ufffd", "ab\ufffd", ""},
		{"\xff\xfe\xfd\xff", "\ufffd", ""},
		{"\xff\xfea\x00b", "", "cut short"},
		{"\ufeff\ufeffa\n\x1a", "a\n", ""},
		{"a\x00\x00\x00", "", "NUL"},
		{"ab\nc\x00d\x00", "", "NUL"},
		{"a\r\ncaf\xe9\r\n", "", "line 2 is not valid UTF-8"},
		{"\ufeffcaf\xe9", "", "line 1 is not valid UTF-8"},
	} {
		got, err := Clean([]byte(tc.input))
		wantError(t, tc.input, err, tc.err)
		if string(got) != tc.want {
			t.Errorf("%q: got %q; want %q", tc.input, got, tc.want)
		}
	}
}

func TestDecodeYAML(t *testing.T) {
	for input, want := range map[string]string{
		"":                              "",
		"---\nnames: [a]\n---\n":        "",
		`{"version": 1}`:                "",
		"version: 2\nnew: key":          "format version 2 is newer",
		"version: 1\nname: a":           `line 2: unknown key "name"`,
		"names: [a]\nnames: [b]":        "already defined",
		"names: [a]\n---\nnames: [b]":   "a second document",
		"names:\n\t- a":                 "this file has tabs",
		"version:\u00a01\nnames: [a]":   "no-break space",
		"version: one\nnames: a":        "line 1: found the text `one`; want a number; line 2: found the text `a`; want a list",
		"names: [2025-06-18, 1.10, no]": "",
		"names:\n- “a”":                 "line 2: typographic quotes",
		"names:\n- “a” is b":            "",
		"names:\n- a\u00a0":             "line 2: a no-break space",
		"names:\n\u00a0\u00a0- a":       "no-break space",
		"names:\n<<<<<<< HEAD\n- a\n":   "line 2: a merge conflict",
		"```yaml\nnames: [a]\n```":      "Markdown",
		"- a":                           "found a list; want a mapping",
	} {
		var v file
		wantError(t, input, DecodeYAML([]byte(input), 1, &v), want)
	}
}

func TestDecodeYAMLPlacesEveryMismatch(t *testing.T) {
	type entry struct {
		Name    string
		Wait    time.Duration `yaml:"timeout"`
		Enabled *bool
		Path    string `yaml:"-"`
	}
	type nested struct {
		file    `yaml:",inline"`
		Entries map[string]entry
		Extra   any
	}
	for input, want := range map[string]string{
		"names: hunter2":          "line 1: found text; want a list",
		"names: 12345678":         "line 1: found a single value; want a list",
		"names:\n- [a]\n- {a: b}": "line 2: found a list; want text; line 3: found a mapping; want text",
		"extra: {any: [thing]}\nentries:\n  a:\n    path: x":  `line 4: unknown key "path"`,
		"entries:\n  a: {timeout: 5, enabled: 2, name: }":     "line 2: found the value `5`; want a duration, such as 30s; line 2: found the value `2`; want true or false",
		"extra: &x {nam: a}\nentries: {a: *x, b: {<<: [*x]}}": `line 1: unknown key "nam"; did you mean name?`,
		"entries: {a: &x {<<: *x, nam: a, nam: b}}":           `line 1: unknown key "nam"; did you mean name?; line 1: unknown key "nam"; did you mean name?`,
		"[a]: b": "line 1: found a list; want a key",
	} {
		var v nested
		if err := DecodeYAML([]byte(input), 1, &v); err == nil || err.Error() != want {
			t.Errorf("%q: got the error %v; want %q", input, err, want)
		}
	}
}

func TestDecodeJSON(t *testing.T) {
	for input, want := range map[string]string{
		`{"a": "//", /* b */ "c": [1,],} // end`:   "a comment, or a comma",
		`[{"a": 1}, {"a": {"a": 2}}]`:              "",
		" \n":                                      "the file is empty",
		"{\"a\": 1,\n \"\\u0061\": 2}":             `line 2, column 2: the key "a" comes twice`,
		"{\n<<<<<<< HEAD\n}":                       "line 2, column 1: a merge conflict",
		`{"é": “hunter2”}`:                         "line 1, column 7: a typographic quote",
		`{'a': 1}`:                                 "a single quote",
		"{\u00a0}":                                 "no-break space",
		"{\u200b}":                                 "U+200B",
		`{"a": hunter2}`:                           "need double quotes",
		`{"a": "C:\Users\hunter2"}`:                "Windows path",
		"{\"a\": \"hunter2”,\n\"b\": 1}":           "to close it",
		"[\"hunter2\t\"]":                          "a tab",
		"{\"a\": 1\n\"b\": 2}":                     "line 2, column 1: a comma",
		`{"a": "hunter2`:                           "ends too soon",
		"```json\n{}\n```":                         "Markdown",
		"// \"é\n{\"a\": [1,], /* , */\n \"b\" 2}": "line 3, column 6: a colon is missing",
		`{"a//": "/*", "b": tru}`:                  "line 1, column 20: not a JSON value",
		`{a: 1}`:                                   "line 1, column 2: not a JSON value",
		`[,]`:                                      "line 1, column 2: unexpected text where a value",
		`[1,,]`:                                    "line 1, column 4: unexpected text where a value",
		`{1: 2}`:                                   "line 1, column 2: unexpected text where a key",
		"[1 /* open\n]":                            "line 1, column 4: the file ends too soon",
		"[1,\n\n":                                  "line 1, column 4: the file ends too soon",
		"[\"hunter2\\n\t\"]":                       "a tab",
		"[] // a\u2028":                            "U+2028",
		`{} {}`:                                    "unexpected text after",
		strings.Repeat("[", maxBrackets+1):         "depth",
	} {
		_, err := DecodeJSON([]byte(input))
		wantError(t, input[:min(len(input), 80)], err, want)
		if err != nil && strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%v quotes a value", err)
		}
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
	target := filepath.Join(dir, "new", "folder", "a.json")
	link := filepath.Join(dir, "link")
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
