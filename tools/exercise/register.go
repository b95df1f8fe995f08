// Package exercise uses every server feature of the protocol, under the
// names that conformance suites look for. It reads and writes
// nothing outside the process.
package exercise

import (
	"context"
	"fmt"
	"slices"
	"sync"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"github.com/mcpconform/mcpconform/tools"
	"github.com/mcpconform/mcpconform/tools/internal/register"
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
	for _, t := range slices.Concat(contentTools(), noticeTools(s), changeTools(s), inputTools(states), taskTools(states)) {
		t.add(s)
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

// add also replaces a tool of the same name.
func (t tool) add(s *server.MCPServer) {
	register.Tools(s, []register.Tool{{
		Name: t.name, Description: t.description, Input: t.input, ReadOnly: !t.changes, Idempotent: !t.changes, Handler: t.handler,
	}})
}

// invalid is an error that the transports report as -32602.
func invalid(format string, args ...any) error {
	return fmt.Errorf("%w: %s", mcp.ErrInvalidParams, fmt.Sprintf(format, args...))
}
