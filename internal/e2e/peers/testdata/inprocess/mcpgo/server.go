// Package counter is a server on mcp-go that keeps a count.
package counter

import (
	"context"
	"fmt"
	"sync/atomic"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"
)

// New returns a server whose count is 0.
func New(unit string) *server.MCPServer {
	var total atomic.Int64
	s := server.NewMCPServer("counter", "1.0.0")
	s.AddTool(mcp.NewTool("add", mcp.WithNumber("n", mcp.Required())), func(_ context.Context, request mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		n := request.GetInt("n", -1)
		if n < 0 {
			return mcp.NewToolResultError("n is negative"), nil
		}
		return mcp.NewToolResultText(fmt.Sprint(total.Add(int64(n)), " ", unit)), nil
	})
	return s
}
