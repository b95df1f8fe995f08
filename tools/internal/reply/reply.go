// Package reply builds tool results, the same way for every family.
package reply

import (
	"bytes"
	"encoding/json"
	"fmt"

	"github.com/mark3labs/mcp-go/mcp"

	"github.com/mcpconform/mcpconform/tools"
)

// New returns a result with data as its structured content and the text blocks
// that text asks for.
func New[T any](text tools.Text, prose string, data T) (*mcp.CallToolResult, error) {
	var b bytes.Buffer
	enc := json.NewEncoder(&b)
	enc.SetEscapeHTML(false) // a model reads this, and \u003c costs it tokens
	if err := enc.Encode(data); err != nil {
		return nil, fmt.Errorf("encoding the result: %w", err)
	}
	return Encoded(text, prose, bytes.TrimSuffix(b.Bytes(), []byte("\n"))), nil
}

// JSON is New for a tool that has no prose, whatever the server's setting.
func JSON[T any](data T) (*mcp.CallToolResult, error) { return New(tools.TextJSON, "", data) }

// Encoded is New for data that is already a JSON object, which nothing checks again.
func Encoded(text tools.Text, prose string, data json.RawMessage) *mcp.CallToolResult {
	result := &mcp.CallToolResult{StructuredContent: data}
	if text != tools.TextJSON {
		result.Content = append(result.Content, mcp.NewTextContent(prose))
	}
	if text != tools.TextProse {
		result.Content = append(result.Content, mcp.NewTextContent(string(data)))
	}
	return result
}
