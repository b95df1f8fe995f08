package clientfile

import (
	"bytes"
	"encoding/json"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/mcpconform/mcpconform/internal/text/jsonval"
	"github.com/mcpconform/mcpconform/internal/text/textfile"
)

func FuzzEntryGivesOneServer(f *testing.F) {
	f.Add(`{"command": "x", "args": ["${GIVEN}", 1], "env": {"A": "${UNSET:-${GIVEN}}", "B": null}}`)
	f.Add(`{"type": "http", "url": "http://127.0.0.1/${/}", "headers": {"A": "Bearer ${env:GIVEN}"}}`)
	f.Setenv("GIVEN", "hunter2-given")
	path := filepath.Join(f.TempDir(), "a.json")
	f.Fuzz(func(t *testing.T, entry string) {
		if _, err := jsonval.Decode([]byte(entry)); err != nil || readsFiles(entry) {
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

// readsFiles reports whether a text might make the fuzzer open any file of this machine.
func readsFiles(text string) bool {
	return strings.Contains(text, "envFile") || strings.Contains(text, "file:")
}

func FuzzEachClientsFileGivesAServerOrAnError(f *testing.F) {
	names := []string{
		".codex/config.toml", ".gemini/settings.json", ".zed/settings.json", "opencode.json", "windsurf/mcp_config.json",
		".mcp.json", "claude_desktop_config.json", ".cursor/mcp.json", ".vscode/mcp.json",
	}
	for i, seed := range []string{
		"[mcp_servers.s]\nurl = 'http://h'\nbearer_token_env_var = 'GIVEN'\nenv_http_headers = {A = 'GIVEN'}\nargs = [1979-05-27]",
		`{"mcp": {"excluded": ["s"]}, "mcpServers": {"s": {"command": "x", "args": ["$GIVEN", "~"], /* a, */ "env": {"A": 1,}}}}`,
		`{"context_servers": {"s": {"command": {"path": "x", "args": ["./a"], "env": {"A": "${GIVEN}"}}, "enabled": false}}}`,
		`{"mcp": {"s": {"type": "local", "command": ["sh", "-c", "{env:GIVEN}"], "environment": {"A": "${env:GIVEN:-a}"}}}}`,
		`{"mcpServers": {"s": {"serverUrl": "http://h", "headers": {"A": "Bearer ${GIVEN}"}}}} // end`,
	} {
		f.Add(uint8(i), seed)
	}
	f.Setenv("GIVEN", "hunter2-given")
	dir := f.TempDir()
	f.Fuzz(func(t *testing.T, client uint8, text string) {
		if readsFiles(text) || strings.Contains(text, "hunter2") || strings.Contains(text, "cwd") {
			return
		}
		s, err := load([]byte(text), filepath.Join(dir, names[int(client)%len(names)]), "", Overrides{})
		if err != nil {
			if strings.Contains(err.Error(), "hunter2") {
				t.Errorf("%v shows a variable's value", err)
			}
			return
		}
		if (s.URL == "") == (s.Command == nil) || strings.ContainsAny(strings.Join(s.Header, ""), "\r\n\x00") {
			t.Errorf("%+v cannot be used", s)
		}
		if strings.Contains(strings.Join(s.Notes, ""), "hunter2") {
			t.Errorf("%q show a variable's value", s.Notes)
		}
	})
}

func FuzzTOMLErrorsQuoteNothing(f *testing.F) {
	for _, seed := range []string{"a = @", "@ = 1\n@ = 2", "[@]\n[@]", "a = 1e999@", "a = \"\\@\"", "@.b = 1\n[[@]]", "a = {@ = 1, @ = 2}"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, secret := range []string{"hunter2", "90210"} {
			_, err := decodeTOML([]byte(strings.ReplaceAll(text, "@", secret)))
			if err != nil && strings.Contains(err.Error(), secret) {
				t.Errorf("%v quotes the file", err)
			}
		}
	})
}

func FuzzHabitsAreFoundIfJSONIsNotPlain(f *testing.F) {
	for _, seed := range []string{`[1,]`, "// a,\n[1]", `[1/*/,*/,/**/]`, `["//",","]`, "[1,// a\n]"} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		plain, err := textfile.StandardJSON(data)
		if err != nil {
			return
		}
		lines := firstHabits(data, plain)
		if json.Valid(data) != (len(lines) == 0) || lines[comment] > 0 && !bytes.ContainsRune(data, '/') || lines[lastComma] > 0 && !bytes.ContainsRune(data, ',') {
			t.Errorf("found %v", lines)
		}
	})
}
