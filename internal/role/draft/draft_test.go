package draft

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/mcpconform/mcpconform/internal/mcp/spec"
	"github.com/mcpconform/mcpconform/internal/target/profile"
	"github.com/mcpconform/mcpconform/internal/text/jsonval"
)

func draftOf(t testing.TB, tools string) string {
	t.Helper()
	list, _ := jsonval.Decode([]byte(tools)) // what is not JSON is a list without tools
	return New(jsonval.Array(list), spec.NewestLegacy).Profile(Server{Name: "a: b\n#", Command: []string{"node", "server.js"}})
}

const relativeSearch = `[{"name": "search_files", "description": "Search for a regex in files.", "inputSchema": {"type": "object",
	"properties": {"regex": {"type": "string"}, "path": {"type": "string", "description": "Relative path of the directory."}}}}]`

func TestARelativePathStartsFromTheWorkFolder(t *testing.T) {
	text := draftOf(t, relativeSearch)
	if !strings.Contains(text, "\ndir: $WORK\n") || !strings.Contains(text, "ltrimstr($WORK)") {
		t.Errorf("got\n%s", text)
	}
}

// Whatever a server calls its tools, the draft is a profile, and the server's words add no key to it.
func FuzzDraftLoads(f *testing.F) {
	f.Add(relativeSearch)
	f.Add(`[{"name": "list\nsetup: [rm]\n'", "inputSchema": {"required": ["a'b\n"], "properties": {"cursor": {}, "a'b\n": {"enum": ["\\(x)"]}}}}]`)
	f.Add(`[{"name": "run_command", "inputSchema": {"properties": {"command": {"type": "array"}, "timeout": {"$ref": "#"}}}}, 7]`)
	f.Fuzz(func(t *testing.T, tools string) {
		text := draftOf(t, tools)
		file := filepath.Join(t.TempDir(), "profile.yaml")
		if err := os.WriteFile(file, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		if p, err := profile.Load(os.DirFS("../../.."), file); err != nil || p.Setup != nil {
			t.Errorf("%v in\n%s", err, text)
		}
	})
}

func TestWhatCouldDoHarmIsOnlySuggested(t *testing.T) {
	tool := func(name, argument, extra string) string {
		return fmt.Sprintf(`{"name": %q, "description": "A shell command.", "inputSchema": {"properties": {%[2]q: {}}, "required": [%[2]q]}%s}`, name, argument, extra)
	}
	text := draftOf(t, "["+strings.Join([]string{
		tool("start_command", "command", ""), tool("read_output", "job_id", ""), tool("kill_process", "pid", ""),
		tool("mark_as_read", "offset", ""), tool("list_and_drop", "offset", `, "annotations": {"destructiveHint": true}`), tool("list_rows", "offset", ""),
	}, ",")+"]")
	for _, line := range []string{"read: ", "# stop: ", "# mark_as_read: ", "# list_and_drop: ", "list_rows: "} {
		if !strings.Contains(text, "\n    "+line) {
			t.Errorf("no line begins with %q in\n%s", line, text)
		}
	}
}

// listed writes a tool whose arguments are required strings.
func listed(name, description string, arguments ...string) string {
	properties := jsonval.Object{}
	var required []any
	for _, argument := range arguments {
		properties[argument] = jsonval.Object{"type": "string"}
		required = append(required, argument)
	}
	schema := jsonval.Object{"type": "object", "properties": properties, "required": required}
	return string(jsonval.Encode(jsonval.Object{"name": name, "description": description, "inputSchema": schema}))
}

func TestWhatADraftSays(t *testing.T) {
	tests := map[string]struct{ tools, lines []string }{
		"going through folders is no search of their text": {
			[]string{listed("search_files", "Search for files that fit a pattern. It searches through all subfolders.", "pattern", "path")},
			[]string{"    names: {tool: search_files"},
		},
		"nor is keeping within them": {
			[]string{listed("search_files", "Search for files that fit a pattern. It only searches within allowed directories.", "pattern", "path")},
			[]string{"    names: {tool: search_files"},
		},
		"going through files is": {
			[]string{listed("search_files", "Search for files. It searches through all the files of a folder.", "pattern", "path")},
			[]string{"    content: {tool: search_files"},
		},
		"so is a search in a folder that gives lines": {
			[]string{listed("search_files", "Search in a directory for a regex. Gives the file name and line of each match.", "pattern", "path")},
			[]string{"    content: {tool: search_files"},
		},
		"a store is preferred to a tool that writes files": {
			[]string{
				listed("save_document", "Save a document.", "content", "path"), listed("store_new_memory", "Store a memory.", "content"),
				listed("search_memory", "Search the memories.", "query"),
			},
			[]string{"    add: {tool: store_new_memory"},
		},
		"each note gets a file of its own": {
			[]string{
				listed("create_note", "Create a note.", "content", "path"), listed("search_notes", "Search the notes.", "query"),
				listed("delete_folder", "Delete a folder.", "path"), listed("remove_dirs", "Delete folders.", "paths"),
				listed("delete_directories", "Delete folders.", "paths"), listed("delete_note", "Delete a note.", "path"),
				listed("add_to_daily_note", "Add a text to today's note.", "content"),
			},
			[]string{
				`    add: {tool: create_note, args: '{path: ($id + ".md"), content: $text}'}`,
				`    remove: {tool: delete_note, args: '{path: ($id + ".md")}'}`,
			},
		},
		"nothing is deleted by a made-up value": {
			[]string{
				listed("create_note", "Create a note.", "content", "path", "vault"), listed("search_notes", "Search the notes.", "query"),
				listed("delete_note", "Delete a note.", "confirm_path", "path", "vault"),
			},
			[]string{"    # It would delete by a made-up confirm_path and vault.", `    # remove: {tool: delete_note, args: '{path: ($id + ".md"), `},
		},
		"a store that is only suggested comes with its isolation": {
			[]string{listed("context_save", "Save a context.", "value"), listed("context_search", "Search the contexts.", "query")},
			[]string{"# dir: $WORK", "# env:", "#   HOME: $DATA", "    # add: "},
		},
	}
	for name, test := range tests {
		text := draftOf(t, "["+strings.Join(test.tools, ",")+"]")
		for _, line := range test.lines {
			if !strings.Contains(text, "\n"+line) {
				t.Errorf("%s: no line begins with %q in\n%s", name, line, text)
			}
		}
	}
}
