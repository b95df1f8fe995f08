package exercise

import (
	"context"
	"fmt"
	"time"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"github.com/mcpconform/mcpconform/tools/internal/progress"
)

const (
	steps     = 3
	stepPause = 50 * time.Millisecond // long enough for a client to cancel in
)

// noticeTools use their stream while they run.
func noticeTools(s *server.MCPServer) []tool {
	log := func(ctx context.Context, _ mcp.CallToolRequest, step int) error {
		text := fmt.Sprintf("Reached step %d of %d", step+1, steps)
		return s.SendLogMessageToClient(ctx, mcp.NewLoggingMessageNotification(mcp.LoggingLevelInfo, "exercise", text))
	}
	report := func(ctx context.Context, req mcp.CallToolRequest, step int) error {
		progress.Send(ctx, s, req, progress.Notice{Done: 100 * step / (steps - 1), Total: 100, Message: fmt.Sprintf("Step %d of %d", step+1, steps)})
		return nil
	}
	return []tool{
		{name: "test_tool_with_logging", description: "Log three messages at level info, 50 ms apart.", handler: steppedHandler(log)},
		{name: "test_logging_tool", description: "Log as test_tool_with_logging does; suites know it by both names.", handler: steppedHandler(log)},
		{name: "test_tool_with_progress", description: "Report progress of 0, 50 and 100, 50 ms apart, if given a progress token.", handler: steppedHandler(report)},
		{name: "test_reconnection", description: "Close the HTTP connection of a 2025-11-25 session, and answer 100 ms later on the resumed stream.", handler: reconnect},
	}
}

func reconnect(ctx context.Context, _ mcp.CallToolRequest) (*mcp.CallToolResult, error) {
	session, ok := server.ClientSessionFromContext(ctx).(interface{ Disconnect() })
	if ok {
		session.Disconnect()
	}
	return mcp.NewToolResultText("The call went on to its end."), pause(ctx, 2*stepPause)
}

func steppedHandler(notify func(ctx context.Context, req mcp.CallToolRequest, step int) error) server.ToolHandlerFunc {
	return func(ctx context.Context, req mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		for step := range steps {
			if step > 0 {
				err := pause(ctx, stepPause)
				if err != nil {
					return nil, err
				}
			}
			if err := notify(ctx, req, step); err != nil {
				return nil, err
			}
		}
		return mcp.NewToolResultText(fmt.Sprintf("Went through %d steps.", steps)), nil
	}
}
