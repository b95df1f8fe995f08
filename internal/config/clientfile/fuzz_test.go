package clientfile

import (
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/mcpconform/mcpconform/internal/text/jsonval"
)

func FuzzEntryGivesOneServer(f *testing.F) {
	f.Add(`{"command": "x", "args": ["${GIVEN}", 1], "env": {"A": "${UNSET:-${GIVEN}}", "B": null}}`)
	f.Add(`{"type": "http", "url": "http://127.0.0.1/${/}", "headers": {"A": "Bearer ${env:GIVEN}"}}`)
	f.Setenv("GIVEN", "hunter2-given")
	path := filepath.Join(f.TempDir(), ".mcp.json")
	f.Fuzz(func(t *testing.T, entry string) {
		if _, err := jsonval.Decode([]byte(entry)); err != nil || strings.Contains(entry, "envFile") {
			return
		}
		s, err := load([]byte(`{"mcpServers": {"s": `+entry+`}}`), path, "", Overrides{})
		other, otherErr := load([]byte(`{"servers": {/* note */ "s": `+entry+`,},} // end`), path, "s", Overrides{})
		if !reflect.DeepEqual(s, other) || (err == nil) != (otherErr == nil) {
			t.Fatalf("one file gives %+v (%v), the other %+v (%v)", s, err, other, otherErr)
		}
		if err != nil {
			return
		}
		if (s.URL == "") == (s.Command == nil) || strings.ContainsAny(strings.Join(s.Header, ""), "\r\n\x00") {
			t.Errorf("%+v cannot be used", s)
		}
	})
}

func FuzzReferenceIsFilledOnceAndHidden(f *testing.F) {
	for _, seed := range []string{"Bearer ${GIVEN}", "$GIVEN", "a=${env:GIVEN}; ${UNSET:-${GIVEN}}", "${input:a}", "${1} $a ${"} {
		f.Add(seed)
	}
	const value = "hunter2${/}given"
	f.Setenv("GIVEN", value)
	f.Fuzz(func(t *testing.T, text string) {
		got, used, err := ExpandHeader(text)
		switch {
		case strings.Contains(text, "hunter2"):
		case err != nil:
			if strings.Contains(err.Error(), "hunter2") {
				t.Errorf("%v shows the value", err)
			}
		case !strings.Contains(text, "$") && got != strings.TrimSpace(text):
			t.Errorf("plain text became %q", got)
		case strings.Count(got, "hunter2") != strings.Count(got, value):
			t.Errorf("the value was expanded again in %q", got)
		case strings.Contains(got, value) && !strings.Contains(strings.Join(used, " "), value):
			t.Errorf("the value is in %q, but not among the secrets %q", got, used)
		}
	})
}
