package textfile

import (
	"bytes"
	"encoding/json"
	"errors"
	"reflect"
	"strings"
	"testing"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/mcpconform/mcpconform/internal/text/jsonval"
)

func FuzzCleanReadsEverySavingAlike(f *testing.F) {
	f.Add("a: é\n😀\n")
	f.Add("\ufeff\ufeffa\r\r\nb\x1a")
	f.Add("\xff\xfea\x00")
	f.Fuzz(func(t *testing.T, text string) {
		clean, err := Clean([]byte(text))
		if err != nil {
			return
		}
		if !utf8.Valid(clean) || bytes.ContainsAny(clean, "\r\x00") || bytes.HasPrefix(clean, []byte("\ufeff")) {
			t.Fatalf("%q is not clean", clean)
		}
		windows := "\ufeff" + strings.ReplaceAll(string(clean), "\n", "\r\n") + "\x1a"
		var little, big []byte
		for _, unit := range utf16.Encode([]rune(windows)) {
			little = append(little, byte(unit), byte(unit>>8))
			big = append(big, byte(unit>>8), byte(unit))
		}
		for _, saved := range [][]byte{[]byte(windows), little, big} {
			if got, err := Clean(saved); err != nil || !bytes.Equal(got, clean) {
				t.Errorf("%q reads as %q (%v); want %q", saved, got, err, clean)
			}
		}
	})
}

func FuzzJSONIsReadOrItsFaultPlaced(f *testing.F) {
	for _, seed := range []string{`{"a":[1,"\u00e9"]}`, "{\"a\":1, // c\n}", `{"a":1,"\u0061":2}`, "{\n“a”:1}", `["C:\x"]`, "/*"} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		if standard, err := StandardJSON(data); err == nil && !json.Valid(standard) {
			t.Fatalf("%q is not JSON", standard)
		}
		got, err := DecodeJSON(data)
		want, wantErr := jsonval.Decode(data)
		bad, placed := errors.AsType[*JSONError](err)
		switch {
		case err == nil:
			if wantErr != nil || !reflect.DeepEqual(got, want) {
				t.Errorf("got %v; want %v (%v)", got, want, wantErr)
			}
		case !placed || bad.Line < 1 || bad.Line > 1+bytes.Count(data, []byte("\n")):
			t.Errorf("%v names no line of the file", err)
		case json.Valid(data) && !strings.Contains(bad.Cause, "comes twice"):
			t.Errorf("valid JSON is refused: %v", err)
		}
	})
}

func FuzzYAMLKeepsItsValues(f *testing.F) {
	for _, seed := range []string{"name: 2026-01-02\nlist: [a, 1]\n", "version: 2", "name: a\n---\nname: b", "list: &a [*a]", "nam: “a”"} {
		f.Add([]byte(seed))
	}
	type file struct {
		Version int
		Name    string
		List    []string
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		var first, second file
		if err := DecodeYAML(data, 1, &first); err != nil {
			return
		}
		if first.Version > 1 {
			t.Fatalf("version %d is accepted", first.Version)
		}
		if !bytes.HasSuffix(data, []byte("\n")) || !utf8.Valid(data) {
			return
		}
		if err := DecodeYAML(append(bytes.Clone(data), "# a comment\n"...), 1, &second); err != nil || !reflect.DeepEqual(first, second) {
			t.Errorf("with a comment, %+v reads as %+v (%v)", first, second, err)
		}
	})
}
