package symbols

import (
	"encoding/json"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/mcpconform/mcpconform/tools/internal/tooltest"
)

// A listener is a client that keeps its notifications.
type listener chan mcp.JSONRPCNotification

func (listener) Initialize()       {}
func (listener) Initialized() bool { return true }
func (listener) SessionID() string { return "listener" }

func (l listener) NotificationChannel() chan<- mcp.JSONRPCNotification { return l }

func TestProgressRisesAcrossRootsWhenAskedFor(t *testing.T) {
	p := newProject(t, map[string]string{"a/a.go": "", "a/b.go": "", "b/c.go": ""})
	config := p.config
	config.Roots = []string{p.path("a"), p.path("b")}
	s := tooltest.Serve(t, Register, config)
	search := func(meta *mcp.Meta) (counts []int) {
		client := make(listener, 10)
		req := mcp.CallToolRequest{Params: mcp.CallToolParams{Arguments: map[string]any{"pattern": "x"}, Meta: meta}}
		_, err := s.GetTool("search_symbols").Handler(s.WithContext(t.Context(), client), req)
		p.must(err)
		for len(client) > 0 {
			fields := (<-client).Params.AdditionalFields
			done := fields["progress"].(int)
			if fields["progressToken"] != "token" || fields["total"].(int) < done {
				t.Errorf("got %v", fields)
			}
			counts = append(counts, done)
		}
		return counts
	}
	if counts := search(&mcp.Meta{ProgressToken: "token"}); !slices.Equal(counts, []int{1, 2, 3}) {
		t.Errorf("got %v, want the first file and the last of each root", counts)
	}
	p.write("a/d.go", "")
	if counts := search(nil); len(counts) > 0 {
		t.Errorf("got %v without a token", counts)
	}
}

func TestRepliesAreOneBlockThatFitsTheSchema(t *testing.T) {
	p := shop(t)
	s := tooltest.Serve(t, Register, p.config)
	if entries, _ := os.ReadDir(p.config.Data); len(entries) > 0 {
		t.Errorf("registering made %v", entries)
	}
	document, err := jsonschema.UnmarshalJSON(strings.NewReader(output))
	p.must(err)
	compiler := jsonschema.NewCompiler()
	p.must(compiler.AddResource("output.json", document))
	schema, err := compiler.Compile("output.json")
	p.must(err)
	for arguments, want := range map[string]string{
		`{"pattern": "user", "limit": 1, "offset": 1}`: `"returnedItems":1,"truncated":true`,
		`{"pattern": "("}`:                    "not a valid regex",
		`{"pattern": "grpah", "mode": "fts"}`: `"relevanceScore"`,
		`{"pattern": "?", "mode": "fts"}`:     `"results":[]`,
	} {
		var req mcp.CallToolRequest
		p.must(json.Unmarshal([]byte(arguments), &req.Params.Arguments))
		result, err := s.GetTool("search_symbols").Handler(t.Context(), req)
		p.must(err)
		text := mcp.GetTextFromContent(result.Content[0])
		value, err := jsonschema.UnmarshalJSON(strings.NewReader(text))
		p.must(err)
		if err := schema.Validate(value); err != nil || len(result.Content) != 1 || !strings.Contains(text, want) {
			t.Errorf("%s: got %v, %v; want %s", arguments, result.Content, err, want)
		}
	}
}

// A client's configuration file passes ~ on as it is.
func TestARootMayStartWithATilde(t *testing.T) {
	p := newProject(t, map[string]string{"code/a.go": "func Inside() {}", "b.go": "func Outside() {}"})
	t.Setenv("HOME", p.path(""))
	t.Setenv("USERPROFILE", p.path(""))
	p.config.Roots = []string{"~/code"}
	p.another().holds("under ~", "Inside")
}
