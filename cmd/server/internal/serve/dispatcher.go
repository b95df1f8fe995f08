package serve

import (
	"context"
	"strings"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"
)

// NewDispatcher returns a dispatcher that declares tools and the tasks extension.
// A tool family switches on whatever else it serves. Results are not checked
// against output schemas here, which costs many times a search: the families'
// tests do that.
func NewDispatcher(name, version string) *server.MCPServer {
	hooks := &server.Hooks{}
	hooks.AddAfterCallTool(nameToolInValidationError)
	hooks.AddOnError(keepCause)
	return server.NewMCPServer(name, version,
		server.WithToolCapabilities(false),
		server.WithExtensions(map[string]any{tasksExtension: struct{}{}}),
		server.WithInputSchemaValidation(),
		server.WithPaginationLimit(pageSize),
		server.WithHooks(hooks),
	)
}

// nameToolInValidationError tells a model which of its calls to correct.
func nameToolInValidationError(_ context.Context, _ any, req *mcp.CallToolRequest, result any) {
	r, ok := result.(*mcp.CallToolResult)
	if !ok || !r.IsError || len(r.Content) != 1 {
		return
	}
	text, _ := r.Content[0].(mcp.TextContent)
	if cause, ok := strings.CutPrefix(text.Text, "input schema validation failed: "); ok {
		r.Content[0] = mcp.NewTextContent("Invalid arguments for " + req.Params.Name + ": " + cause)
	}
}

// keepCause saves the error behind a response, of which mcp-go passes on only the text.
func keepCause(ctx context.Context, id any, _ mcp.MCPMethod, _ any, err error) {
	// Without an id it is about a dropped notification, and comes on another goroutine.
	if k, ok := server.ClientSessionFromContext(ctx).(*call); ok && id != nil {
		k.cause = err
	}
}
