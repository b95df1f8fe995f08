// Package counter is a server on go-sdk that keeps a count.
package counter

import (
	"context"
	"errors"
	"fmt"
	"sync/atomic"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

type arguments struct {
	N int64 `json:"n"`
}

// New returns a server whose count is 0.
func New(unit string) *mcp.Server {
	var total atomic.Int64
	server := mcp.NewServer(&mcp.Implementation{Name: "counter", Version: "1.0.0"}, nil)
	mcp.AddTool(server, &mcp.Tool{Name: "add"}, func(_ context.Context, _ *mcp.CallToolRequest, in arguments) (*mcp.CallToolResult, any, error) {
		if in.N < 0 {
			return nil, nil, errors.New("n is negative")
		}
		return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: fmt.Sprint(total.Add(in.N), " ", unit)}}}, nil, nil
	})
	return server
}
