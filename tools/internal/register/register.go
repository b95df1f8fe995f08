// Package register adds tools to a dispatcher, the same way for every family.
package register

import (
	"cmp"
	"context"
	"encoding/json"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"
)

const noInput = `{"type": "object", "additionalProperties": false, "properties": {}}`

// Tool describes a tool. Every conversation pays for its definition, so Description has only what a first
// call needs. The rest belongs in the server's instructions, where it is said once for a whole family.
type Tool struct {
	Name, Title, Description                     string
	Input, Output                                string // JSON Schemas; empty for a tool that takes nothing, or answers in prose
	ReadOnly, Destructive, Idempotent, OpenWorld bool
	Handler                                      server.ToolHandlerFunc
}

// Tools adds each tool to s. Calls are validated against the whole input schema, and clients are shown a brief one.
func Tools(s *server.MCPServer, tools []Tool) {
	shown := map[string]mcp.Tool{}
	for _, t := range tools {
		definition := mcp.Tool{
			Name: t.Name, Title: t.Title, Description: t.Description, Annotations: t.hints(),
			RawInputSchema: json.RawMessage(cmp.Or(t.Input, noInput)),
		}
		brief := definition
		brief.RawInputSchema = rewrite(cmp.Or(t.Input, noInput), dropGuards)
		if t.Output != "" { // an empty one would not encode
			definition.RawOutputSchema = json.RawMessage(t.Output)
			brief.RawOutputSchema = rewrite(t.Output, dropImpliedType)
		}
		s.AddTool(definition, t.Handler)
		shown[t.Name] = brief
	}
	server.WithToolFilter(func(_ context.Context, listed []mcp.Tool) []mcp.Tool {
		for i, tool := range listed {
			brief, ours := shown[tool.Name]
			if ours {
				listed[i] = brief
			}
		}
		return listed
	})(s)
}

// hints leaves out those that have their default, and those that mean nothing for a tool that only reads.
func (t Tool) hints() mcp.ToolAnnotation {
	unless := func(value, usual bool) *bool {
		if value == usual {
			return nil
		}
		return &value
	}
	hints := mcp.ToolAnnotation{ReadOnlyHint: unless(t.ReadOnly, false), OpenWorldHint: unless(t.OpenWorld, true)}
	if !t.ReadOnly {
		hints.DestructiveHint = &t.Destructive // a warning is worth spelling out
		hints.IdempotentHint = unless(t.Idempotent, false)
	}
	return hints
}
