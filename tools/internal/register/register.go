// Package register adds tools to a dispatcher, the same way for every family.
package register

import (
	"cmp"
	"encoding/json"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"
)

const noInput = `{"type": "object", "additionalProperties": false, "properties": {}}`

// Tool describes a tool. All four hints are sent, since a missing one means destructive or open-world.
type Tool struct {
	Name, Title, Description                     string
	Input, Output                                string // JSON Schemas; empty for a tool that takes nothing, or answers in prose
	ReadOnly, Destructive, Idempotent, OpenWorld bool
	Handler                                      server.ToolHandlerFunc
}

// Tools adds each tool to s.
func Tools(s *server.MCPServer, tools []Tool) {
	for _, t := range tools {
		var output json.RawMessage // an empty one would not encode
		if t.Output != "" {
			output = json.RawMessage(t.Output)
		}
		s.AddTool(mcp.Tool{
			Name: t.Name, Title: t.Title, Description: t.Description,
			RawInputSchema: json.RawMessage(cmp.Or(t.Input, noInput)), RawOutputSchema: output,
			Annotations: mcp.ToolAnnotation{
				ReadOnlyHint: &t.ReadOnly, IdempotentHint: &t.Idempotent, DestructiveHint: &t.Destructive, OpenWorldHint: &t.OpenWorld,
			},
		}, t.Handler)
	}
}
