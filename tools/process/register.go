package process

import (
	"context"
	"os"
	"time"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"github.com/mcpconform/mcpconform/tools"
	"github.com/mcpconform/mcpconform/tools/internal/progress"
	"github.com/mcpconform/mcpconform/tools/internal/register"
	"github.com/mcpconform/mcpconform/tools/internal/reply"
	"github.com/mcpconform/mcpconform/tools/internal/task"
	"github.com/mcpconform/mcpconform/tools/process/internal/blocklist"
)

const (
	pidProperty    = `"pid": {"type": "integer", "minimum": -2147483648, "maximum": 4294967295, "description": "As returned by start_process."}`
	timingProperty = `"verbose_timing": {"type": "boolean", "default": false, "description": "Add to the text when output came and why the wait ended."}`
	waitProperties = `"wait_for": {"type": "string", "maxLength": 1000, "description": "Wait for this text in new output instead."}, ` + reply.LimitProperty
	closeProperty  = `"close_stdin": {"type": "boolean"}`
	timeoutBounds  = `"type": "number", "minimum": 0, "description": "How long to wait, at most an hour. Running out ends the wait, not the process."`

	startInput = `{"type": "object", "additionalProperties": false, "required": ["command", "timeout_ms"], "properties": {
	"command": {"type": "string", "minLength": 1, "maxLength": 100000, "description": "A shell command."},
	"timeout_ms": {` + timeoutBounds + `},
	"shell": {"type": "string", "maxLength": 4096, "description": "Default: $SHELL, else /bin/sh; on Windows, cmd."},
	"pty": {"type": "boolean", "default": false, "description": "Give it a terminal instead of pipes, for programs that buffer their output or prompt only on one."},
	"cwd": {"type": "string", "maxLength": 4096}, "env": {"type": "object", "additionalProperties": {"type": "string"}},
	` + closeProperty + `, ` + waitProperties + `, ` + timingProperty + `}}`

	interactInput = `{"type": "object", "additionalProperties": false, "required": ["pid"], "properties": {` + pidProperty + `,
	"input": {"type": "string", "description": "One or more lines. A final newline is added if it is missing, except on a pty after a key such as Ctrl-C (\\u0003) or Ctrl-D (\\u0004)."},
	"timeout_ms": {"default": 8000, ` + timeoutBounds + `},
	"wait_for_prompt": {"type": "boolean", "default": true, "description": "false: return once the input is sent."},
	"signal": {"type": "string", "maxLength": 16, "description": "Such as SIGINT."},
	` + closeProperty + `, ` + waitProperties + `, ` + timingProperty + `}}`

	readInput = `{"type": "object", "additionalProperties": false, "required": ["pid"], "properties": {` + pidProperty + `,
	"timeout_ms": {"default": 5000, ` + timeoutBounds + `},
	"offset": {"type": "integer", "minimum": -2147483647, "maximum": 2147483647, "default": 0, "description": "0: output not yet delivered. n: from line n, counted from 0. -n: from n lines before the end."},
	"length": {"type": "integer", "minimum": 1, "maximum": 2147483647, "default": 1000, "description": "Most lines."},
	` + waitProperties + `, ` + timingProperty + `}}`

	terminateInput = `{"type": "object", "additionalProperties": false, "required": ["pid"], "properties": {` + pidProperty + `}}`

	listInput = `{"type": "object", "additionalProperties": false, "properties": {"offset": {"type": "integer", "minimum": 0, "maximum": 2147483647}}}`
)

const (
	statusProperties = `"pid": {"type": "integer"}, "state": {"type": "string", "enum": ["waiting", "running", "exited"]},
	"exitCode": {"type": "integer"}, "signal": {"type": "string"}, "prompt": {"type": "string"},
	"detectedBy": {"type": "string", "enum": ["kernel", "text"], "description": "kernel is a fact, text a guess."}`

	resultOutput = `{"type": "object", "required": ["pid", "state", "output"], "properties": {` + statusProperties + `,
	"output": {"type": "string"}, "timedOut": {"type": "boolean"}, "totalLines": {"type": "integer"},
	"truncated": {"type": "boolean", "description": "More output follows, or some was dropped."},
	"remainingLines": {"type": "integer"}, "droppedBytes": {"type": "integer"}}}`

	terminateOutput = `{"type": "object", "required": ["pid", "found"], "properties": {` + statusProperties + `, "found": {"type": "boolean"}}}`

	listOutput = `{"type": "object", "required": ["sessions"], "properties": {"sessions": {"type": "array", "items": {
	"type": "object", "required": ["pid", "state", "command", "runtimeMs"], "properties": {` + statusProperties + `,
		"command": {"type": "string"}, "runtimeMs": {"type": "integer"}}}}}}`
)

// heartbeat is the time between notices of progress while a call waits.
const heartbeat = time.Second

// Register adds the process tools to s, which must validate arguments against
// input schemas. Calling stop ends every process that they started.
func Register(s *server.MCPServer, config tools.Config) (stop func(), err error) {
	blocked := blocklist.Default()
	if names, set := os.LookupEnv("MCPCONFORM_BLOCKED_COMMANDS"); set {
		blocked = blocklist.Parse(names)
	}
	h := handlers{engine: newEngine(blocked), config: config}
	withProgress := func(handler server.ToolHandlerFunc) server.ToolHandlerFunc {
		return func(ctx context.Context, req mcp.CallToolRequest) (*mcp.CallToolResult, error) {
			defer progress.Heartbeat(ctx, s, req, heartbeat, "Waiting for the process")()
			return handler(ctx, req)
		}
	}
	register.Tools(s, []register.Tool{
		{
			Name: "start_process", Title: "Start a process", Destructive: true, OpenWorld: true,
			Description: "Run a shell command or start a REPL. Returns its pid and output as soon as it exits or waits for input, or else at the timeout.",
			Input:       startInput, Output: resultOutput, Handler: task.IfSlow(withProgress(h.start)),
		},
		{
			Name: "interact_with_process", Title: "Send input to a process", Destructive: true, OpenWorld: true,
			Description: "Send input to a running process. Returns its new output as soon as it has read it all and waits for more, or exits, or else at the timeout.",
			Input:       interactInput, Output: resultOutput, Handler: withProgress(h.interact),
		},
		{
			Name: "read_process_output", Title: "Read a process's output", ReadOnly: true,
			Description: "Get the output that has not been delivered yet, waiting for some while the process works. With an offset, look at earlier lines again.",
			Input:       readInput, Output: resultOutput, Handler: withProgress(h.read),
		},
		{
			Name: "force_terminate", Title: "End a process", Destructive: true, Idempotent: true,
			Description: "End a process from start_process and everything that it started. Its output stays readable.",
			Input:       terminateInput, Output: terminateOutput, Handler: h.terminate,
		},
		{
			Name: "list_sessions", Title: "List processes", ReadOnly: true, Idempotent: true,
			Description: "List the processes from start_process that have not exited or have background jobs, oldest first.",
			Input:       listInput, Output: listOutput, Handler: h.list,
		},
	})
	return h.engine.close, nil
}
