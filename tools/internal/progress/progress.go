// Package progress tells a client how far its request has come.
package progress

import (
	"context"
	"fmt"
	"sync"
	"time"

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

// Heartbeat says at each interval that the activity goes on, if req asks for notices, so that
// the client does not give up on it. None is sent once stop has returned.
func Heartbeat(ctx context.Context, s *server.MCPServer, req mcp.CallToolRequest, interval time.Duration, activity string) (stop func()) {
	if !Wanted(req) {
		return func() {}
	}
	ctx, cancel := context.WithCancel(ctx)
	var beating sync.WaitGroup
	beating.Go(func() {
		start := time.Now()
		for count := 1; ; count++ {
			select {
			case <-ctx.Done():
				return
			case <-time.After(interval):
			}
			Send(ctx, s, req, Notice{Done: count, Message: fmt.Sprintf("%s (%.0fs elapsed)", activity, time.Since(start).Seconds())})
		}
	})
	return func() {
		cancel()
		beating.Wait()
	}
}
