package client

import (
	"context"
	"time"

	"github.com/mcpconform/mcpconform/internal/mcp/spec"
	"github.com/mcpconform/mcpconform/internal/mcp/wire"
	"github.com/mcpconform/mcpconform/internal/text/jsonval"
)

// dropWait is how long Drop waits for the server to confirm.
const dropWait = time.Second

// Withdraw records that the client no longer waits for a call, without telling the server.
func (c *Client) Withdraw(call *Call) {
	c.conn.Log().Add(&wire.Event{Kind: wire.Abandoned, Exchange: call.Sent.Seq, ByClient: true})
}

// Cancel withdraws a call, or the task that it has become, in the way that the transport and era prescribe.
func (c *Client) Cancel(ctx context.Context, call *Call) error {
	task := c.TaskOf(ctx, call)
	if task == nil {
		return c.cancelRequest(ctx, call.latest())
	}
	c.stopFetching(ctx, call)
	_, err := c.Do(ctx, task.request("tasks/cancel", nil))
	return err
}

// Drop is Cancel for tidying up. Nobody is blamed if a server that may be gone does not confirm it.
func (c *Client) Drop(ctx context.Context, call *Call) {
	task := c.TaskOf(ctx, call)
	if task == nil {
		_ = c.cancelRequest(ctx, call.latest()) // the judge sees any fault in this
		return
	}
	c.stopFetching(ctx, call)
	if task.Ended() {
		return
	}
	req := task.request("tasks/cancel", nil)
	req.HandMade = true
	_, _ = c.Await(ctx, c.Start(req), dropWait)
}

// stopFetching cancels the tasks/result that waits for a task of 2025-11-25.
func (c *Client) stopFetching(ctx context.Context, call *Call) {
	last := call.latest()
	if last.reply.Message == nil {
		_ = c.cancelRequest(ctx, last) // the judge sees any fault in this
	}
}

func (c *Client) cancelRequest(ctx context.Context, call *Call) error {
	c.Withdraw(call)
	if c.opts.Revision.Modern() && c.conn.Transport() == spec.HTTP {
		c.conn.Abort(call.stream.exchange)
		return nil
	}
	_, err := c.Notify(ctx, "notifications/cancelled", jsonval.Object{"requestId": call.ID, "reason": "cancelled by a test"})
	return err
}
