// Package task lets a tool's calls run as tasks, for a client that declares the
// tasks extension. The handler is written as for a plain call: its result becomes
// the task's, the end of its context is the task's cancellation, the text of its
// progress is the status message, and its requests for input are put through the task.
package task

import (
	"context"
	"time"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"
)

// grace spares a quick call the round trips of polling.
const grace = 250 * time.Millisecond

// host is the session of a server that has tasks. On any other, all calls are plain.
type host interface {
	BecomeTask(grace time.Duration) error
}

// IfSlow makes a task of a call that does not end at once.
func IfSlow(handler server.ToolHandlerFunc) server.ToolHandlerFunc {
	return wrap(handler, grace, false)
}

// IfPossible makes a task of every call that can be one.
func IfPossible(handler server.ToolHandlerFunc) server.ToolHandlerFunc {
	return wrap(handler, 0, false)
}

// Required refuses a call of 2026-07-28 that cannot be a task. In earlier
// revisions, whose clients have no way to declare the extension, the call is plain.
func Required(handler server.ToolHandlerFunc) server.ToolHandlerFunc {
	return wrap(handler, 0, true)
}

func wrap(handler server.ToolHandlerFunc, after time.Duration, required bool) server.ToolHandlerFunc {
	return func(ctx context.Context, req mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		session, ok := server.ClientSessionFromContext(ctx).(host)
		if !ok || !server.IsModernRequest(ctx) {
			return handler(ctx, req)
		}
		err := session.BecomeTask(after)
		if err != nil && required {
			return nil, err
		}
		if err == nil && req.Params.Meta != nil && req.Params.Meta.ProgressToken == nil {
			// So that there is progress to make a status message of. The server sends none to a client that gave no token.
			req.Params.Meta.ProgressToken = "task"
		}
		return handler(ctx, req)
	}
}
