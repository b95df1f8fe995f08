package symbols

import (
	"encoding/json"
	"os"
	"strings"
	"testing"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"
	"github.com/santhosh-tekuri/jsonschema/v6"
)

func TestRepliesAreOneBlockThatFitsTheSchema(t *testing.T) {
	p := shop(t)
	s := server.NewMCPServer("t", "1")
	stop, err := Register(s, p.config)
	p.must(err)
	defer stop()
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
