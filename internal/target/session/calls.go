package session

import (
	"sync"

	"github.com/mcpconform/mcpconform/internal/mcp/wire"
	"github.com/mcpconform/mcpconform/internal/text/jsonval"
)

// Calls records which tools have been called, and with which arguments. It is safe for concurrent use.
type Calls struct {
	mu   sync.Mutex
	seen map[argument]bool
}

// argument is one of a tool's; without a name it is the tool itself.
type argument struct{ tool, name string }

// note leaves out hand-made frames, which test the protocol and are mostly meant to be refused.
func (c *Calls) note(events []*wire.Event) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.seen == nil {
		c.seen = map[argument]bool{}
	}
	for _, e := range events {
		if e.Kind != wire.Sent || e.HandMade || jsonval.String(e.Value, "method") != "tools/call" {
			continue
		}
		tool := jsonval.String(e.Value, "params", "name")
		c.seen[argument{tool, ""}] = true
		for name := range jsonval.Map(e.Value, "params", "arguments") {
			c.seen[argument{tool, name}] = true
		}
	}
}

// Called reports whether a tool has been called.
func (c *Calls) Called(tool string) bool { return c.Sent(tool, "") }

// Sent reports whether a tool has been called with an argument.
func (c *Calls) Sent(tool, name string) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.seen[argument{tool, name}]
}
