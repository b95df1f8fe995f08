package search

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"
	"github.com/santhosh-tekuri/jsonschema/v6"
	"go.uber.org/goleak"

	"github.com/mcpconform/mcpconform/tools"
	"github.com/mcpconform/mcpconform/tools/internal/tooltest"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// decoded is a page as a client reads it.
type decoded struct {
	page
	Rows []struct {
		File, Part, Kind string
		Line             int
		Text             *string
	}
}

// tree is a server rooted in a temporary working directory.
type tree struct {
	t      *testing.T
	root   string
	server *server.MCPServer
}

func newTree(t *testing.T, files map[string]string) tree {
	root, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	t.Chdir(root)
	for name, text := range files {
		if err := os.MkdirAll(filepath.Dir(name), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(name, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	s := tooltest.Serve(t, Register, tools.Config{Roots: []string{root}})
	return tree{t, root + string(filepath.Separator), s}
}

func (tr tree) call(tool, format string, args ...any) (prose string, p decoded, isError bool) {
	tr.t.Helper()
	result, err := tooltest.Call(tr.t.Context(), tr.server, tool, fmt.Sprintf(format, args...))
	if err != nil {
		tr.t.Fatal(err)
	}
	if data, ok := result.StructuredContent.(json.RawMessage); ok {
		if err := json.Unmarshal(data, &p); err != nil {
			tr.t.Fatal(err)
		}
	}
	return result.Content[0].(mcp.TextContent).Text, p, result.IsError
}

// search pages to the end, and returns rows as grep prints them, then any reason and warnings.
func (tr tree) search(args string, length int) string {
	tr.t.Helper()
	if !strings.Contains(args, `"path"`) {
		args += `,"path":"."`
	}
	var got []string
	prose, p, isError := tr.call("start_search", "%s", args)
	for !isError {
		for _, r := range p.Rows {
			switch r.Kind {
			case "file":
				got = append(got, tr.short(r.File))
			case "match":
				got = append(got, fmt.Sprintf("%s:%d:%s", tr.short(r.File), r.Line, *r.Text))
			case "context":
				got = append(got, fmt.Sprintf("%s-%d-%s", tr.short(r.File), r.Line, *r.Text))
			}
		}
		if p.NextOffset == nil {
			return strings.TrimSpace(strings.Join(got, " ") + " " + string(p.Reason) + tr.short(strings.Join(p.Warnings, "; ")))
		}
		prose, p, isError = tr.call("get_more_search_results", `"sessionId":%q,"offset":%d,"length":%d`, p.SessionID, *p.NextOffset, length)
	}
	tr.t.Fatalf("%s: %s", args, prose)
	return ""
}

func (tr tree) short(s string) string {
	return strings.ReplaceAll(strings.ReplaceAll(s, tr.root+"sub"+string(filepath.Separator), "sub/"), tr.root, "")
}

func TestFileSearch(t *testing.T) {
	tr := newTree(t, map[string]string{
		".auth": "", "[id].tsx": "", "auth.js": "", "auth.md": "", "oauth.js": "", "sub.txt": "", "sub/AUTH.JS": "", "sub/z (1).txt": "",
	})
	for args, want := range map[string]string{
		`"pattern":"auth"`:                                            "auth.js auth.md oauth.js sub/AUTH.JS",
		`"pattern":"auth","ignoreCase":false`:                         "auth.js auth.md oauth.js",
		`"pattern":".auth*","includeHidden":true`:                     ".auth",
		`"pattern":"auth","filePattern":"*.js | !o*"`:                 "auth.js sub/AUTH.JS",
		`"pattern":"auth","filePattern":"!sub|!*.md"`:                 "auth.js oauth.js",
		`"pattern":"auth","maxResults":2`:                             "auth.js auth.md maxResults",
		`"pattern":"auth","maxResults":4`:                             "auth.js auth.md oauth.js sub/AUTH.JS",
		`"pattern":"auth.js","timeout_ms":0`:                          "auth.js exactMatch",
		`"pattern":"auth.js","timeout_ms":0,"earlyTermination":false`: "auth.js sub/AUTH.JS",
		`"pattern":"^auth.*js"`:                                       "auth.js sub/AUTH.JS",
		`"pattern":"auth.*"`:                                          "auth.js auth.md oauth.js sub/AUTH.JS",
		`"pattern":"*.txt"`:                                           "sub/z (1).txt sub.txt",
		`"pattern":"*(1).txt"`:                                        "sub/z (1).txt",
		`"pattern":"sub/*.js"`:                                        "sub/AUTH.JS",
		`"pattern":"[id].tsx","literalSearch":true`:                   "[id].tsx",
		`"pattern":"sub","path":"sub"`:                                "",
	} {
		if got := tr.search(args, 100); got != want {
			t.Errorf("%s:\n got %s\nwant %s", args, got, want)
		}
	}
}

func TestContentSearch(t *testing.T) {
	tr := newTree(t, map[string]string{
		"a": "1\n2\n3\nx\n\nx\n7\n8\n9\nX", "bin": "x\n\x00", "crlf": "\uFEFFend\r\na.b\r\n", "latin": "caf\xe9\n",
		"long": strings.Repeat("é", 1000) + "pin" + strings.Repeat("é", 1000), "sub/u16": "\xff\xfex\x00",
	})
	for args, want := range map[string]string{
		`"pattern":"x","contextLines":1,"filePattern":"a|bin"`:         "a-3-3 a:4:x a-5- a:6:x a-7-7 a-9-9 a:10:X",
		`"pattern":"x","contextLines":1,"path":"a","maxResults":2`:     "a-3-3 a:4:x a-5- a:6:x a-7-7 maxResults",
		`"pattern":"X","contextLines":2,"path":"a","ignoreCase":false`: "a-8-8 a-9-9 a:10:X",
		`"pattern":"x","contextLines":0,"path":"bin"`:                  "bin:1:x",
		`"pattern":"^end$","contextLines":-1,"path":"crlf"`:            "crlf:1:end",
		`"pattern":".","literalSearch":true,"path":"crlf"`:             "crlf-1-end crlf:2:a.b",
		`"pattern":"caf","path":"latin"`:                               `latin:1:caf\xe9`,
		`"pattern":"pin","path":"long"`:                                "long:1:..." + strings.Repeat("é", 124) + "pin" + strings.Repeat("é", 125) + "...",
		`"pattern":"x","path":"sub"`:                                   "sub/u16:1:x",
	} {
		if got := tr.search(args+`,"searchType":"content"`, 100); got != want {
			t.Errorf("%s:\n got %s\nwant %s", args, got, want)
		}
	}
}

func TestSymlinksAreNotFollowed(t *testing.T) {
	tr := newTree(t, map[string]string{"sub/a": "x"})
	for link, target := range map[string]string{"loop": ".", "b": filepath.Join("sub", "a")} {
		if err := os.Symlink(target, link); err != nil {
			t.Skipf("no symlinks here: %v", err)
		}
	}
	if got := tr.search(`"pattern":"x","searchType":"content"`, 100); got != "sub/a:1:x" {
		t.Errorf("got %s", got)
	}
}

func TestPagesJoinUpAtAnySize(t *testing.T) {
	tr := newTree(t, map[string]string{"f": strings.Repeat("x\n", 31)})
	var want []string
	for i := range 31 {
		want = append(want, fmt.Sprintf("f:%d:x", i+1))
	}
	for _, length := range []int{1, 7, 21, 22, 1 << 30} {
		if got := tr.search(`"pattern":"x","searchType":"content"`, length); got != strings.Join(want, " ") {
			t.Errorf("length %d: got %s", length, got)
		}
	}
}

func TestBadCallsNameTheirCause(t *testing.T) {
	tr := newTree(t, nil)
	for _, tt := range []struct{ tool, args, want string }{
		{"start_search", `"path":"..","pattern":"x"`, "Error starting search session: Path not allowed: ..."},
		{"start_search", `"path":"no","pattern":"x"`, "no does not exist"},
		{"start_search", `"path":".","pattern":"foo(","searchType":"content"`, "missing closing )"},
		{"start_search", `"path":".","pattern":"a\nb","searchType":"content"`, "line break"},
		{"start_search", `"path":".","pattern":"foo("`, "missing closing )"},
		{"start_search", `"path":".","pattern":"[a"`, "invalid glob"},
		{"start_search", `"path":".","pattern":"` + strings.Repeat("{a,b}", 13) + `"`, "alternatives"},
		{"start_search", `"path":".","pattern":"x","filePattern":"{a"`, "filePattern: invalid glob"},
		{"start_search", `"path":".","pattern":"x","colour":true`, "colour"},
		{"get_more_search_results", `"sessionId":"s","length":0`, "length"},
		{"get_more_search_results", `"sessionId":"s"`, "Search session s not found"},
	} {
		if prose, _, isError := tr.call(tt.tool, "%s", tt.args); !isError || !strings.Contains(prose, tt.want) {
			t.Errorf("%s: got %q, want an error with %q", tt.args, prose, tt.want)
		}
	}
}

func TestProse(t *testing.T) {
	tr := newTree(t, map[string]string{"f": "a\x1b\nx\nx\nb\nb\nx\n"})
	var got []string
	say := func(tool, format string, args ...any) decoded {
		prose, p, _ := tr.call(tool, format, args...)
		got = append(got, tr.short(prose))
		return p
	}
	say("list_searches", "")
	_, p, _ := tr.call("start_search", `"path":".","pattern":"x","searchType":"content","contextLines":1,"maxResults":2`)
	tr.call("get_more_search_results", `"sessionId":%q,"wait_ms":60000`, p.SessionID)
	for _, args := range []string{`"length":2`, `"offset":-1`, `"offset":9`} {
		p = say("get_more_search_results", `"sessionId":%q,%s`, p.SessionID, args)
	}
	say("stop_search", `"sessionId":%q`, p.SessionID)
	say("stop_search", `"sessionId":"other"`)
	say("list_searches", "")
	got = append(got, startProse(page{
		path: ".", pattern: "f",
		status: status{SessionID: "ID", State: stateComplete, TotalMatches: 2, TotalRows: 2},
		blocks: []stored{{block: oneRow(kindFile, "/f\n", "")}}, count: 1,
	}, false))

	const head = "Search session: ID\nStatus: COMPLETED (partial: maxResults)\nRuntime: 0s\nTotal results found: 4 (2 matches)\n"
	const partial = "⚠️  Results are partial: there are more matches than maxResults."
	want := []string{
		"No active searches.",
		head + "Showing results 0-1\n\nResults:\n  📄 f:1 - a\\x1b\n📄 f:2 - x\n\n📖 More results available. Use get_more_search_results with offset: 2\n" + partial,
		head + "Showing last 1 results\n\nResults:\n  📄 f:4 - b\n\n" + partial,
		head + "\nNo results in this range.\n\n" + partial,
		"Search session ID terminated successfully.",
		"Search session other not found or already completed.",
		"Active Searches (1):\n\nSession: ID\n  Type: content\n  Pattern: \"x\"\n  Status: ✅ COMPLETED (partial: maxResults)\n  Runtime: 0s\n  Results: 4",
		"Started file search session: ID\nPattern: \"f\"\nPath: .\nStatus: COMPLETED\nRuntime: 0ms\nTotal results: 2\n\nInitial results:\n📁 /f\\x0a\n... and 1 more results\n\n✅ Search completed.",
	}
	seconds := regexp.MustCompile(`Runtime: \d+s`)
	for i := range got {
		got[i] = seconds.ReplaceAllString(strings.ReplaceAll(got[i], p.SessionID, "ID"), "Runtime: 0s")
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

// mcp-go skips validation, in silence, for a schema that does not compile.
func TestSchemasCompile(t *testing.T) {
	for name, tool := range newTree(t, nil).server.ListTools() {
		for _, schema := range []json.RawMessage{tool.Tool.RawInputSchema, tool.Tool.RawOutputSchema} {
			c := jsonschema.NewCompiler()
			doc, err := jsonschema.UnmarshalJSON(strings.NewReader(string(schema)))
			if err == nil {
				err = c.AddResource("mem:///s", doc)
			}
			if err == nil {
				_, err = c.Compile("mem:///s")
			}
			if err != nil {
				t.Errorf("%s: %v", name, err)
			}
		}
	}
}
