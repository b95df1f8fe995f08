// Package exercise uses every server feature of the protocol, under the test_*
// and test:// names that conformance suites look for. It reads and writes
// nothing outside the process.
package exercise

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"sync"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"github.com/mcpconform/mcpconform/tools"
)

// Register adds the fixtures to s, which must validate arguments against input
// schemas and must not be serving yet. Calling stop ends the updates of the
// watched resource.
func Register(s *server.MCPServer, _ tools.Config) (stop func(), err error) {
	for _, option := range []server.ServerOption{
		server.WithToolCapabilities(true),
		server.WithPromptCapabilities(true),
		server.WithResourceCapabilities(true, false),
		server.WithLogging(),
		server.WithCompletions(),
		server.WithPromptCompletionProvider(completer{s}),
		server.WithResourceCompletionProvider(completer{s}),
	} {
		option(s)
	}
	states := newSigner()
	for _, t := range slices.Concat(contentTools(), noticeTools(s), changeTools(s), inputTools(states)) {
		s.AddTools(t.define())
	}
	s.AddPrompts(prompts(states)...)
	watched := addResources(s)

	ctx, cancel := context.WithCancel(context.Background())
	var updates sync.WaitGroup
	updates.Go(func() { watched.update(ctx, s) })
	return func() { cancel(); updates.Wait() }, nil
}

type tool struct {
	name, description string
	input             string // a JSON Schema; no arguments if empty
	changes           bool   // each call alters what the server lists
	handler           server.ToolHandlerFunc
}

func (t tool) define() server.ServerTool {
	return server.ServerTool{Handler: t.handler, Tool: mcp.Tool{
		Name: t.name, Description: t.description,
		RawInputSchema: json.RawMessage(cmp.Or(t.input, `{"type": "object", "additionalProperties": false, "properties": {}}`)),
		Annotations: mcp.ToolAnnotation{
			ReadOnlyHint: new(!t.changes), IdempotentHint: new(!t.changes),
			DestructiveHint: new(false), OpenWorldHint: new(false),
		},
	}}
}

// invalid is an error that the transports report as -32602.
func invalid(format string, args ...any) error {
	return fmt.Errorf("%w: %s", mcp.ErrInvalidParams, fmt.Sprintf(format, args...))
}
