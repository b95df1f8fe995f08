package serve

import (
	"context"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"
	"golang.org/x/time/rate"
)

// DefaultCallsPerMinute stops a runaway loop, but not a benchmark or a fuzzer.
const DefaultCallsPerMinute = 600_000

// LimitCalls has the dispatcher refuse tool calls beyond a rate, which all clients
// share. A whole minute's calls may come at once. Zero means no limit.
func LimitCalls(dispatcher *server.MCPServer, perMinute int) {
	if perMinute == 0 {
		return
	}
	limiter := rate.NewLimiter(rate.Limit(perMinute)/60, perMinute)
	seconds := 1 + 59/perMinute // until the next call is allowed, rounded up
	limit := func(next server.ToolHandlerFunc) server.ToolHandlerFunc {
		return func(ctx context.Context, req mcp.CallToolRequest) (*mcp.CallToolResult, error) {
			if limiter.Allow() {
				return next(ctx, req)
			}
			// A result, because many clients show a model no protocol errors.
			return mcp.NewToolResultErrorf(
				"Rate limit reached: this server takes %d tool calls a minute. %s was not run. Wait %d s, then call it again.",
				perMinute, req.Params.Name, seconds), nil
		}
	}
	server.WithToolHandlerMiddleware(limit)(dispatcher)
}
