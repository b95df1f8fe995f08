package exercise

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"github.com/mcpconform/mcpconform/tools/internal/progress"
	"github.com/mcpconform/mcpconform/tools/internal/task"
)

const (
	jobTime = 100 * time.Millisecond // before a job fails

	greetInput = `{"type": "object", "additionalProperties": false, "required": ["name"], "properties": {
	"name": {"type": "string", "maxLength": 4096, "description": "Whom to greet."}}}`

	computeInput = `{"type": "object", "additionalProperties": false, "properties": {
	"seconds": {"type": "number", "minimum": 0, "maximum": 600, "default": 0, "description": "How long to take."},
	"label": {"type": "string", "maxLength": 4096, "description": "Any text; it is only repeated."}}}`

	deleteInput = `{"type": "object", "additionalProperties": false, "properties": {
	"filename": {"type": "string", "maxLength": 4096, "description": "The name to ask about. No file is touched."}}}`
)

// taskTools are the fixtures of the tasks extension.
func taskTools(states signer) []tool {
	name := field("user_name", "What name do you go by?", "name", "string")
	confirm := func(message string) question { return field("confirm", message, "confirm", "boolean") }
	return []tool{
		{
			name: "greet", description: "Return a greeting, never as a task.", input: greetInput,
			handler: func(_ context.Context, req mcp.CallToolRequest) (*mcp.CallToolResult, error) {
				return mcp.NewToolResultText("Hello, " + req.GetString("name", "") + "!"), nil
			},
		},
		{
			name: "slow_compute", description: "Wait for some seconds, as a task if the client has declared tasks.", input: computeInput,
			handler: task.IfPossible(compute),
		},
		{
			name: "failing_job", description: "Fail with isError after 100 ms. In 2026-07-28 the client must have declared tasks.",
			handler: task.Required(func(ctx context.Context, _ mcp.CallToolRequest) (*mcp.CallToolResult, error) {
				return mcp.NewToolResultError("The job failed, as it always does."), pause(ctx, jobTime)
			}),
		},
		{
			name: "protocol_error_job", description: "Fail with a JSON-RPC error after 100 ms, as a task if the client has declared tasks.",
			handler: task.IfPossible(func(ctx context.Context, _ mcp.CallToolRequest) (*mcp.CallToolResult, error) {
				return nil, errors.Join(errors.New("the job broke down, as it always does"), pause(ctx, jobTime))
			}),
		},
		{
			name: "confirm_delete", description: "Ask the user to confirm, from within a task if the client has declared tasks. Nothing is deleted.", input: deleteInput,
			handler: task.IfPossible(func(ctx context.Context, req mcp.CallToolRequest) (*mcp.CallToolResult, error) {
				q := confirm(fmt.Sprintf("Pretend to delete %q?", req.GetString("filename", "a file")))
				return dialogue{rounds: [][]question{{q}}}.toolHandler(states)(ctx, req)
			}),
		},
		{
			name: "multi_input", description: "Ask the user two questions at once, from within a task if the client has declared tasks.",
			handler: task.IfPossible(dialogue{rounds: [][]question{{name, confirm("Go ahead?")}}, stateful: true}.toolHandler(states)),
		},
		{
			name: "test_tool_with_task", description: "Ask the user for a name, and then repeat it in a task. In 2026-07-28 the client must have declared tasks.",
			handler: thenTask(dialogue{rounds: [][]question{{name}}}.toolHandler(states)),
		},
	}
}

func compute(ctx context.Context, req mcp.CallToolRequest) (*mcp.CallToolResult, error) {
	seconds := req.GetFloat("seconds", 0)
	progress.Send(ctx, server.ServerFromContext(ctx), req, progress.Notice{Message: "Computing"})
	text := fmt.Sprintf("Computed %q in %g s.", req.GetString("label", ""), seconds)
	return mcp.NewToolResultText(text), pause(ctx, time.Duration(seconds*float64(time.Second)))
}

// thenTask lets ask have its round trips first, and delivers its last result through a task.
func thenTask(ask server.ToolHandlerFunc) server.ToolHandlerFunc {
	return func(ctx context.Context, req mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		result, err := ask(ctx, req)
		if err != nil || result.ResultType == mcp.ResultTypeInputRequired {
			return result, err
		}
		deliver := func(context.Context, mcp.CallToolRequest) (*mcp.CallToolResult, error) { return result, nil }
		return task.Required(deliver)(ctx, req)
	}
}

// pause waits, and fails only if ctx ends first.
func pause(ctx context.Context, d time.Duration) error {
	select {
	case <-time.After(d):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}
