// Package reply builds tool results, the same way for every family.
package reply

import (
	"encoding/json"
	"fmt"
	"strings"

	"github.com/mark3labs/mcp-go/mcp"

	"github.com/mcpconform/mcpconform/tools"
)

// New returns a result with data as its structured content and the text blocks
// that text asks for.
func New[T any](text tools.Text, prose string, data T) (*mcp.CallToolResult, error) {
	var b strings.Builder
	enc := json.NewEncoder(&b)
	enc.SetEscapeHTML(false) // a model reads this, and \u003c costs it tokens
	if err := enc.Encode(data); err != nil {
		return nil, fmt.Errorf("encoding the result: %w", err)
	}
	encoded := strings.TrimSuffix(b.String(), "\n")
	result := &mcp.CallToolResult{StructuredContent: json.RawMessage(encoded)}
	if text != tools.TextJSON {
		result.Content = append(result.Content, mcp.NewTextContent(prose))
	}
	if text != tools.TextProse {
		result.Content = append(result.Content, mcp.NewTextContent(encoded))
	}
	return result, nil
}
