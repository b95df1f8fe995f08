// Package tooltest calls a family's tools in tests, through a server that holds them to their schemas.
package tooltest

import (
	"context"
	"fmt"
	"testing"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"github.com/mcpconform/mcpconform/tools"
)

// Serve registers a family until the test ends.
func Serve(t *testing.T, family tools.Family, config tools.Config) *server.MCPServer {
	t.Helper()
	s := server.NewMCPServer("t", "1", server.WithInputSchemaValidation(), server.WithOutputSchemaValidation())
	stop, err := family(s, config)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(stop)
	return s
}

// Call calls a tool. The arguments are the members of a JSON object, without its braces.
func Call(ctx context.Context, s *server.MCPServer, tool, arguments string) (*mcp.CallToolResult, error) {
	message := s.HandleMessage(ctx, fmt.Appendf(nil, `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":%q,"arguments":{%s}}}`, tool, arguments))
	response, _ := message.(mcp.JSONRPCResponse)
	result, ok := response.Result.(*mcp.CallToolResult)
	if !ok {
		return nil, fmt.Errorf("%s: got %+v; want a result", tool, message)
	}
	return result, nil
}
