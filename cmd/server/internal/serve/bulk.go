package serve

import (
	"bytes"
	"encoding/json"
	"maps"
	"net/http"
	"slices"

	"github.com/mark3labs/mcp-go/mcp"

	"github.com/mcpconform/mcpconform/internal/text/quote"
)

// encoding/json scans a value again at each level that holds it, which for a
// page of search results costs many times the search. These functions write
// the bulk of a reply in one pass.

// plainToolResult encodes a tool result whose blocks are bare text, which every
// revision carries as it is. It returns nil for any other result. Structured
// content that a handler has already encoded is trusted to be JSON.
func plainToolResult(result any) object {
	r, ok := result.(*mcp.CallToolResult)
	if !ok || r == nil || r.RawStructuredContent != nil {
		return nil
	}
	structured, ok := r.StructuredContent.(json.RawMessage)
	if !ok || len(structured) == 0 {
		return nil
	}
	texts := make([]string, len(r.Content))
	size := 64
	for i, block := range r.Content {
		text, ok := block.(mcp.TextContent)
		if !ok || text.Type != mcp.ContentTypeText || text.Annotations != nil || text.Meta != nil {
			return nil
		}
		texts[i] = text.Text
		size += len(text.Text)*9/8 + 32
	}
	rest := *r
	rest.Content = nil
	rest.StructuredContent = nil
	o, err := toObject(rest)
	if err != nil {
		return nil
	}
	content := append(make([]byte, 0, size), '[')
	for i, text := range texts {
		if i > 0 {
			content = append(content, ',')
		}
		content = append(quote.Append(append(content, `{"type":"text","text":`...), text), '}')
	}
	o["content"] = append(content, ']')
	o["structuredContent"] = structured
	return o
}

// resultFrame returns a frame in parts, which share the result's memory.
func resultFrame(id json.RawMessage, result object) outgoing {
	out := outgoing{status: http.StatusOK}
	glue := append(append([]byte(`{"jsonrpc":"2.0","id":`), id...), `,"result":{`...)
	for _, name := range slices.Sorted(maps.Keys(result)) {
		value := result[name]
		if len(value) == 0 || bytes.IndexByte(value, '\n') >= 0 || bytes.IndexByte(value, '\r') >= 0 {
			// It takes encoding/json to put this on one line.
			return outgoing{data: envelope{ID: id, Result: result}.encode(), status: http.StatusOK}
		}
		if out.parts != nil {
			glue = []byte{','}
		}
		out.parts = append(out.parts, append(quote.Append(glue, name), ':'), value)
		glue = nil
	}
	out.data = slices.Concat(glue, []byte("}}"))
	return out
}

// whole returns the frame with all of it in data.
func (o outgoing) whole() outgoing {
	if o.parts != nil {
		o.data = bytes.Join(append(o.parts, o.data), nil)
		o.parts = nil
	}
	return o
}
