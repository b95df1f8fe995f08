package client

import (
	"context"
	"net/http"
	"slices"
	"time"

	"github.com/mcpconform/mcpconform/internal/mcp/spec"
	"github.com/mcpconform/mcpconform/internal/mcp/wire"
)

const (
	// deleteTimeout bounds the wait for the answers to the DELETEs that end sessions.
	deleteTimeout = 2 * time.Second
	// maxDeletes bounds them, since a server may name a new session in every response.
	maxDeletes = 64
	// maxRepeats is how often one request is sent again in another session.
	maxRepeats = 2
)

// Session returns the session id that the server assigned, if any.
func (c *Client) Session() string {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.session
}

// hasEnded reports whether a scenario has asked the server to end the session.
func (c *Client) hasEnded(session string) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.deleted[session]
}

// sessionLost reports whether the server has answered that it no longer knows the
// session of sent. Some servers also give 404 to an error about the request itself.
func (c *Client) sessionLost(sent, status *wire.Event, reply wire.Message) bool {
	if status == nil || status.Code != http.StatusNotFound || c.opts.Revision.Modern() {
		return false
	}
	aboutRequest := reply["id"] != nil && slices.Contains([]int64{spec.CodeMethodNotFound, spec.CodeInvalidParams, spec.CodeResourceNotFound}, reply.Code())
	session := sent.Header.Get(spec.HeaderSession)
	return session != "" && !aboutRequest && !c.hasEnded(session)
}

// renew opens a new session in place of the one in which sent was refused, unless
// that has been done already. It reports whether there is one to go on in.
func (c *Client) renew(ctx context.Context, sent *wire.Event) bool {
	lost := sent.Header.Get(spec.HeaderSession)
	c.mu.Lock()
	if c.session != lost {
		c.mu.Unlock()
		return true
	}
	agreed := c.agreed
	c.session = ""
	c.agreed = ""
	c.mu.Unlock()

	reply, err := c.Open(ctx, c.opts.Timeout)
	if err != nil || reply.Message.Failed() {
		c.mu.Lock()
		defer c.mu.Unlock()
		c.session = lost
		c.agreed = agreed
		return false
	}
	if c.listens.Load() {
		c.Listen(ctx)
	}
	return true
}

// endSessions ends every session that the server has opened on this connection,
// also for a hand-made request, since a server may allow only a few.
func (c *Client) endSessions(ctx context.Context) {
	waiting := map[int]bool{}
	from := c.conn.Log().Len()
	for _, session := range c.openSessions() {
		header := c.Header(http.MethodDelete, nil)
		header.Set(spec.HeaderSession, session)
		waiting[c.conn.Send(wire.Frame{Verb: http.MethodDelete, Header: header, HandMade: true}).Seq] = true
	}
	if len(waiting) == 0 {
		return
	}
	_ = c.watch(ctx, from, deleteTimeout, func(e *wire.Event) bool { // a courtesy only
		delete(waiting, e.Exchange)
		return len(waiting) == 0
	})
}

// openSessions returns the ids that the server has given out, and has not been seen to end.
func (c *Client) openSessions() (sessions []string) {
	events, _ := c.conn.Log().Since(0)
	for _, e := range events {
		if e.Kind != wire.Status {
			continue
		}
		sent := events[e.Exchange-1]
		used := sent.Header.Get(spec.HeaderSession)
		given := e.Header.Get(spec.HeaderSession)
		switch {
		case sent.Verb == http.MethodDelete && e.Code < 300:
			sessions = slices.DeleteFunc(sessions, func(session string) bool { return session == used })
		case given != "" && given != used && !slices.Contains(sessions, given) && len(sessions) < maxDeletes:
			sessions = append(sessions, given)
		}
	}
	return sessions
}
