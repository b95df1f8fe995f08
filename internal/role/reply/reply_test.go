package reply

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/mcpconform/mcpconform/internal/text/jsonval"
)

func saying(blocks ...string) *Reply {
	var content []any
	for _, text := range blocks {
		content = append(content, jsonval.Object{"type": "text", "text": text})
	}
	return New(jsonval.Object{"content": content})
}

func TestJSONIsFoundWhereverItIs(t *testing.T) {
	tests := []struct {
		blocks []string
		want   string
	}{
		{[]string{`{"a": 1}`}, `{"a":1}`},
		{[]string{"Results:\n```json\n[1, 2]\n```"}, `[1,2]`},
		{[]string{`Found 1: {"a": 1}`}, `{"a":1}`},
		{[]string{`{"a": 1}`, `{"a": 2}`}, `[{"a":1},{"a":2}]`},
		{[]string{"[1] the first row\n[2] the second"}, `null`},
		{[]string{`{"a": `}, `null`},
	}
	for _, test := range tests {
		if got := string(jsonval.Encode(saying(test.blocks...).Data)); got != test.want {
			t.Errorf("%q: got %s; want %s", test.blocks, got, test.want)
		}
	}
}

func TestMarkers(t *testing.T) {
	tests := map[string]string{
		"zqbqz.txt:1:zqbqz\nzqaqz":                    "b a",
		`{"z": "one\nzqbqz", "a": "zqaqz"}`:           "b a",
		"\x1b[31mzqaqz\x1b[0m ZQBQZ":                  "a b",
		`{"items": ["zqaqz"], "nextCursor": "zqbqz"}`: "a",
		`echo "zq${name}qz"`:                          "",
	}
	for text, want := range tests {
		if got := strings.Join(saying(text).Markers(), " "); got != want {
			t.Errorf("%q: got %q; want %q", text, got, want)
		}
	}
}

func TestRunning(t *testing.T) {
	tests := map[string]string{
		`{"status": "running", "exit_code": null}`: "running",
		`{"job": {"isComplete": false}}`:           "running",
		"Status: IN PROGRESS":                      "running",
		"The search has not finished.":             "running",
		"[process 1 still running]":                "running",
		`{"exitCode": 0}`:                          "ended",
		`{"isComplete": false, "stopped": true}`:   "ended",
		`{"done": false, "state": "cancelled"}`:    "ended",
		"The search was stopped, and not finished": "ended",
		"Process exited with code 3":               "ended",
		"exit code 0":                              "ended",
		"Exit code: none":                          "unknown",
		`{"items": [{"done": true}]}`:              "unknown",
		"zqaqz":                                    "unknown",
	}
	for text, want := range tests {
		got := "unknown"
		switch running, known := saying(text).Running(); {
		case running:
			got = "running"
		case known:
			got = "ended"
		}
		if got != want {
			t.Errorf("%q: got %s; want %s", text, got, want)
		}
	}
}

func TestHandle(t *testing.T) {
	tests := []struct{ text, argument, want string }{
		{`{"pid": 12, "session_id": "s1"}`, "sessionId", "s1"},
		{`{"pid": 12, "session_id": "s1"}`, "pid", "12"},
		{`{"job": {"id": "abc"}}`, "job_id", "abc"},
		{`{"runId": "abc"}`, "", "abc"},
		{"Session ID: abc", "session_id", "abc"},
		{"Process started with PID 4711 (shell: sh)", "pid", "4711"},
		{"Started session s1 (pid: 12).", "session_id", "s1"},
		{"Started session s1 (pid 12).", "pid", "12"},
		{"Started process 3.", "id", "3"},
		{"Started search s-abcdef. Call read_search.", "search_id", "s-abcdef"},
		{"Opened the terminal `quiet`", "id", "quiet"},
		{"Ran the command sleep5 as job 7", "id", "7"},
		{"The process has started.", "id", "<nil>"},
		{`{"items": [{"id": 1}]}`, "id", "<nil>"},
	}
	for _, test := range tests {
		if got := fmt.Sprint(saying(test.text).Handle(test.argument, []string{"sleep5"})); got != test.want {
			t.Errorf("%q for %s: got %s; want %s", test.text, test.argument, got, test.want)
		}
	}
}

func TestTheNextPlace(t *testing.T) {
	cursors := map[string]any{
		`{"page": {"next_cursor": "b"}}`: "b",
		"Next cursor: b":                 "b",
		`{"next": "/rows?cursor=b"}`:     "b",
		`{"cursor": "a"}`:                nil,
		`{"nextCursor": ""}`:             nil,
	}
	for text, want := range cursors {
		if got, found := saying(text).Cursor("cursor", "a"); got != want || !found {
			t.Errorf("%q: got the cursor %v, %v; want %v", text, got, found, want)
		}
	}
	offsets := map[string]bool{`{"next_offset": 20}`: true, "Go on with offset=20": true, `{"offset": 10}`: false, `{"nextOffset": -1}`: false}
	for text, want := range offsets {
		if got, found := saying(text).Offset("offset", 10); found != want || found && got != 20 {
			t.Errorf("%q: got the offset %d, %v; want %v", text, got, found, want)
		}
	}
}

func TestWordsTellRepliesApart(t *testing.T) {
	tests := []struct {
		usual, other string
		saysMore     bool
	}{
		{"zqaqz", "zqaqz (gekürzt)", true},
		{"找到3条", "找到20条，仅显示前20条", true},
		{"zqaqz", "zqaqz ✂", true},
		{"zqaqz", "zqaqz [...]", true},
		{`{"cut": false}`, `{"cut": true}`, true},
		{`{"omitted": 0}`, `{"omitted": 7}`, true},
		{"找到3条", "找到20条", false},
		{"still searching", "still searching...", false},
		{"3 results in 12ms for id a1f", "20 results in 7ms for id 9bc", false},
		{`{"duration_ms": 0}`, `{"duration_ms": 7}`, false},
		{"zqaqz", "zqaqz zqbqz zqc", false},
		{"nothing for", "nothing for the pattern", false},
	}
	for _, test := range tests {
		usual, _ := saying(test.usual).Words(nil)
		other, _ := saying(test.other).Words([]string{"the pattern"})
		if got := slices.ContainsFunc(other, func(word string) bool { return !slices.Contains(usual, word) }); got != test.saysMore {
			t.Errorf("%q after %q: got the words %q after %q", test.other, test.usual, other, usual)
		}
	}
}

func TestNumbers(t *testing.T) {
	tests := map[string][]int{"exit code: 173.": {173}, "退出码173": {173}, `{"code": -9}`: {-9}, "lines 1-20": {1, 20}, "zq7qz 12ms": nil}
	for text, want := range tests {
		if _, got := saying(text).Words(nil); !slices.Equal(got, want) {
			t.Errorf("%q: got %v; want %v", text, got, want)
		}
	}
}

func FuzzReply(f *testing.F) {
	for _, text := range []string{`{"id": 1, "next": "zqaqz", "a": [{}]}`, "Status: running\npid 7 zqaqz", "x: [1,\n2]", "cursor: zqaqz\xff"} {
		f.Add(text, "session_id")
	}
	f.Fuzz(func(t *testing.T, text, argument string) {
		r := saying(strings.ToValidUTF8(text, "\uFFFD")) // as it is once decoded from the wire
		names := r.Markers()
		if len(slices.Compact(slices.Sorted(slices.Values(names)))) != len(names) {
			t.Errorf("the markers %q repeat", names)
		}
		if running, known := r.Running(); running && !known {
			t.Error("it runs, but that is not known")
		}
		if handle := r.Handle(argument, []string{argument}); isComposite(handle) {
			t.Errorf("the handle is %v", handle)
		}
		for _, path := range r.Arrays() {
			if jsonval.Array(r.Data, path...) == nil {
				t.Errorf("there is no array at %q", path)
			}
		}
		r.Words([]string{argument})
		r.Cursor(argument, text)
		r.Offset(argument, 0)
	})
}
