package reply

import (
	"slices"
	"testing"

	"github.com/mark3labs/mcp-go/mcp"

	"github.com/mcpconform/mcpconform/tools"
)

func TestTextChoosesTheBlocks(t *testing.T) {
	const prose, data = "prose", `{"a":"<b>"}`
	for text, want := range map[tools.Text][]string{
		"": {prose, data}, tools.TextBoth: {prose, data}, tools.TextProse: {prose}, tools.TextJSON: {data},
	} {
		result, err := New(text, prose, map[string]string{"a": "<b>"})
		if err != nil {
			t.Fatal(err)
		}
		var got []string
		for _, block := range result.Content {
			got = append(got, block.(mcp.TextContent).Text)
		}
		if !slices.Equal(got, want) || result.StructuredContent == nil {
			t.Errorf("%q: got %q and %v", text, got, result.StructuredContent)
		}
	}
}
