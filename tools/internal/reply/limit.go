package reply

import (
	"cmp"
	"encoding/json"

	"github.com/mark3labs/mcp-go/mcp"

	"github.com/mcpconform/mcpconform/internal/text/quote"
	"github.com/mcpconform/mcpconform/tools"
)

// LimitProperty is the argument by which a call asks for a smaller reply.
const LimitProperty = `"maxBytes": {"type": "integer", "minimum": 4096}`

// Envelope is room for all of a response but its text blocks and structured content.
const Envelope = 512

// Limit returns how many bytes the reply to a call may have: what it asks for, or else
// usual, which may be 0, and in no case more than the server allows.
func Limit(config tools.Config, req mcp.CallToolRequest, usual int) int {
	most := cmp.Or(config.MaxReply, tools.DefaultMaxReply)
	asked := req.GetFloat("maxBytes", float64(cmp.Or(usual, most)))
	return int(min(asked, float64(most)))
}

// Size returns how many bytes a result from this package takes on the wire, at most.
func Size(result *mcp.CallToolResult) int {
	structured, _ := result.StructuredContent.(json.RawMessage)
	size := Envelope + len(structured)
	var encoded []byte
	for _, block := range result.Content {
		text, _ := block.(mcp.TextContent)
		encoded = quote.Append(encoded[:0], text.Text)
		size += len(encoded)
	}
	return size
}

// Fit returns the largest count, up to most, for which build gives a result within limit, and that result.
// The size must grow with the count. If not even the count 0 fits, that is returned all the same.
func Fit(limit, most int, build func(count int) (*mcp.CallToolResult, error)) (int, *mcp.CallToolResult, error) {
	result, err := build(most)
	if err != nil || most == 0 || Size(result) <= limit {
		return most, result, err
	}
	fits, tooMany := 0, most
	for tooMany-fits > 1 {
		middle := (fits + tooMany) / 2
		result, err = build(middle)
		switch {
		case err != nil:
			return 0, nil, err
		case Size(result) <= limit:
			fits = middle
		default:
			tooMany = middle
		}
	}
	result, err = build(fits)
	return fits, result, err
}
