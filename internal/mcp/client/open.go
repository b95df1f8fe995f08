package client

import (
	"context"
	"slices"
	"time"

	"github.com/mcpconform/mcpconform/internal/mcp/spec"
	"github.com/mcpconform/mcpconform/internal/mcp/wire"
)

// NextWhileOpen is Next, but it does not wait for what cannot come: over Streamable
// HTTP a server can speak only in a response that has not ended.
func (c *Client) NextWhileOpen(ctx context.Context, seq int, timeout time.Duration, want func(*wire.Event, wire.Message) bool) (found wire.Message, in *wire.Event, err error) {
	if c.conn.Transport() != spec.HTTP {
		return c.Next(ctx, seq, timeout, want)
	}
	if timeout >= time.Second { // a shorter wait only looks for stragglers
		timeout += time.Duration(c.listenRetry.Load())
	}
	open := map[int]bool{}
	err = c.watch(ctx, 0, timeout, func(e *wire.Event) bool {
		switch {
		case e.Kind == wire.Sent:
			open[e.Seq] = true
		case e.Kind == wire.Ended:
			delete(open, e.Exchange)
		case e.Kind == wire.Received && e.Seq > seq:
			messages := e.Messages()
			if i := slices.IndexFunc(messages, func(m wire.Message) bool { return want(e, m) }); i >= 0 {
				found, in = messages[i], e
			}
		}
		return in != nil || len(open) == 0 && c.listeners.Load() == 0 && e.Seq == c.conn.Log().Len()
	})
	if err == nil && in == nil {
		err = &NoReply{Reason: "no stream is open on which it could come", TimedOut: true}
	}
	return found, in, err
}
