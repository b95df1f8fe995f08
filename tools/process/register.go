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
	pidProperty    = `"pid": {"type": "integer", "minimum": -2147483648, "maximum": 4294967295}`
	timingProperty = `"verbose_timing": {"type": "boolean", "default": false}`
	waitProperties = `"wait_for": {"type": "string", "maxLength": 1000}, ` + reply.LimitProperty
	closeProperty  = `"close_stdin": {"type": "boolean"}`
	timeoutBounds  = `"type": "number", "minimum": 0`

	startInput = `{"type": "object", "additionalProperties": false, "required": ["command", "timeout_ms"], "properties": {
	"command": {"type": "string", "minLength": 1, "maxLength": 100000},
	"timeout_ms": {` + timeoutBounds + `},
	"shell": {"type": "string", "maxLength": 4096},
	"pty": {"type": "boolean", "default": false},
	"cwd": {"type": "string", "maxLength": 4096}, "env": {"type": "object", "additionalProperties": {"type": "string"}},
	` + closeProperty + `, ` + waitProperties + `, ` + timingProperty + `}}`

	interactInput = `{"type": "object", "additionalProperties": false, "required": ["pid"], "properties": {` + pidProperty + `,
	"input": {"type": "string"},
	"timeout_ms": {"default": 8000, ` + timeoutBounds + `},
	"wait_for_prompt": {"type": "boolean", "default": true},
	"signal": {"type": "string", "maxLength": 16},
	` + closeProperty + `, ` + waitProperties + `, ` + timingProperty + `}}`

	readInput = `{"type": "object", "additionalProperties": false, "required": ["pid"], "properties": {` + pidProperty + `,
	"timeout_ms": {"default": 5000, ` + timeoutBounds + `},
	"offset": {"type": "integer", "minimum": -2147483647, "maximum": 2147483647, "default": 0},
	"length": {"type": "integer", "minimum": 1, "maximum": 2147483647, "default": 1000},
	` + waitProperties + `, ` + timingProperty + `}}`

	terminateInput = `{"type": "object", "additionalProperties": false, "required": ["pid"], "properties": {` + pidProperty + `}}`

	listInput = `{"type": "object", "additionalProperties": false, "properties": {"offset": {"type": "integer", "minimum": 0, "maximum": 2147483647}}}`
)

const (
	statusProperties = `"pid": {"type": "integer"}, "state": {"type": "string", "enum": ["waiting", "running", "exited"]},
	"exitCode": {"type": "integer"}, "signal": {"type": "string"}, "prompt": {"type": "string"},
	"detectedBy": {"type": "string", "enum": ["kernel", "text"]}`

	resultOutput = `{"type": "object", "required": ["pid", "state", "output"], "properties": {` + statusProperties + `,
	"output": {"type": "string"}, "timedOut": {"type": "boolean"}, "totalLines": {"type": "integer"},
	"truncated": {"type": "boolean"},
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
			Description: "Run a shell command or REPL. Returns on exit, at a prompt, at the text wait_for, or after timeout_ms, which does not end it.",
			Input:       startInput, Output: resultOutput, Handler: task.IfSlow(withProgress(h.start)),
		},
		{
			Name: "interact_with_process", Title: "Send input to a process", Destructive: true, OpenWorld: true,
			Description: "Send input, a signal or EOF to a process, and wait as start_process does.",
			Input:       interactInput, Output: resultOutput, Handler: withProgress(h.interact),
		},
		{
			Name: "read_process_output", Title: "Read a process's output", ReadOnly: true,
			Description: "Read a process's new output. offset n: from line n; -n: the last n lines.",
			Input:       readInput, Output: resultOutput, Handler: withProgress(h.read),
		},
		{
			Name: "force_terminate", Title: "End a process", Destructive: true, Idempotent: true,
			Description: "End a process and all that it started.",
			Input:       terminateInput, Output: terminateOutput, Handler: h.terminate,
		},
		{
			Name: "list_sessions", Title: "List processes", ReadOnly: true, Idempotent: true,
			Description: "List live processes and their background jobs.",
			Input:       listInput, Output: listOutput, Handler: h.list,
		},
	})
	return h.engine.close, nil
}
