package serve

import (
	"bytes"
	"encoding/json"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/mark3labs/mcp-go/mcp"
)

func TestPlainResultsReadAsEncodingJSONWritesThem(t *testing.T) {
	for _, structured := range []string{`{"a":"<b>"}`, "{\n}"} {
		result := &mcp.CallToolResult{
			Content:           []mcp.Content{mcp.NewTextContent("\"a\"\n📄"), mcp.NewTextContent("")},
			StructuredContent: json.RawMessage(structured), IsError: true,
		}
		slow, err := json.Marshal(map[string]any{"jsonrpc": "2.0", "id": 7, "result": result})
		if err != nil {
			t.Fatal(err)
		}
		fast := resultFrame(json.RawMessage("7"), plainToolResult(result)).whole().data
		var got, want map[string]any
		if json.Unmarshal(fast, &got) != nil || json.Unmarshal(slow, &want) != nil || !cmp.Equal(got, want) || bytes.ContainsRune(fast, '\n') {
			t.Errorf("got %s, want %s", fast, slow)
		}
	}
}
