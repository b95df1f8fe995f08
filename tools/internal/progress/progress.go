// Package progress tells a client how far its request has come.
package progress

import (
	"context"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"
)

// A Notice is one report. Done must rise from each to the next.
type Notice struct {
	Done    int
	Total   int // zero if it is not known
	Message string
}

// Wanted reports whether req asks for notices.
func Wanted(req mcp.CallToolRequest) bool {
	return req.Params.Meta != nil && req.Params.Meta.ProgressToken != nil
}

// Send sends n if req asks for notices. One that is lost does the request no harm, so there is no error.
func Send(ctx context.Context, s *server.MCPServer, req mcp.CallToolRequest, n Notice) {
	if !Wanted(req) {
		return
	}
	params := map[string]any{"progressToken": req.Params.Meta.ProgressToken, "progress": n.Done, "message": n.Message}
	if n.Total > 0 {
		params["total"] = n.Total
	}
	_ = s.SendNotificationToClient(ctx, string(mcp.MethodNotificationProgress), params)
}
