package client

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"time"

	"github.com/mcpconform/mcpconform/internal/mcp/wire"
	"github.com/mcpconform/mcpconform/internal/text/jsonval"
)

// NoReply is the error for a server that owed a reply and gave none. Any other
// error from a Client is the runner's trouble, not the server's fault.
type NoReply struct {
	Reason   string
	TimedOut bool
	Status   *wire.Event // the HTTP status that came instead, if any
}

func (e *NoReply) Error() string { return "no reply: " + e.Reason }

// Silence is the error for a wait that ran out.
func Silence(waited time.Duration) error {
	return &NoReply{Reason: fmt.Sprintf("nothing came within %v", waited), TimedOut: true}
}

// TimedOut reports whether err is that of a wait that ran out.
func TimedOut(err error) bool {
	nr, ok := errors.AsType[*NoReply](err)
	return ok && nr.TimedOut
}

func refusal(status *wire.Event) error {
	if status == nil {
		return nil
	}
	switch code := status.Code; {
	case code == http.StatusUnauthorized, code == http.StatusForbidden, isPutOff(status), code/100 == 3:
		return &wire.Refused{Status: status}
	}
	return nil
}

// isPutOff reports whether the server wants the request later, and the connection has waited all that it will.
func isPutOff(status *wire.Event) bool {
	_, asked := wire.RetryAfter(status.Code, status.Header)
	return asked || status.Code == http.StatusTooManyRequests
}

// A wait goes on for another second, a few times, while the runner is behind.
const (
	floodEvents   = 2000
	maxExtensions = 10
)

// watch shows done each event after seq until it returns true.
func (c *Client) watch(ctx context.Context, seq int, timeout time.Duration, done func(*wire.Event) bool) error {
	timer := time.NewTimer(timeout)
	defer timer.Stop()
	log := c.conn.Log()
	deadline := log.Now().Add(timeout)
	counted, extensions := log.Len(), 0
	for expired := false; ; {
		end := log.End() // before the events, so that none can slip in between
		events, more := log.Since(seq)
		for _, e := range events {
			seq = e.Seq
			if done(e) {
				return nil
			}
		}
		switch {
		case ctx.Err() != nil:
			return ctx.Err()
		case end != nil && end.Kind == wire.Overflow:
			return end.Err
		case end != nil:
			return &NoReply{Reason: end.Note}
		case expired:
			return Silence(timeout)
		}
		select {
		case <-more:
		case <-ctx.Done():
		case <-timer.C:
			left := deadline.Sub(log.Now())
			if left > 0 { // the clock has stood still for a wait that the server asked for
				timer.Reset(max(left, backoffStep))
				continue
			}
			// If the reply is being decoded, or queued behind a flood, the delay is the runner's own.
			behind := log.Decoding() || log.Len()-counted > floodEvents
			expired = !behind || timeout < time.Second || extensions == maxExtensions
			if !expired {
				counted = log.Len()
				extensions++
				timer.Reset(time.Second)
			}
		}
	}
}

// abandon records that the client stopped waiting because of err, and returns err.
func (c *Client) abandon(exchange int, err error) error {
	e := &wire.Event{Kind: wire.Abandoned, Exchange: exchange, ByClient: true, Err: err}
	if nr, ok := errors.AsType[*NoReply](err); ok {
		e.ByClient, e.Note = false, nr.Reason
		if c.conn.Log().Len()-exchange < floodEvents { // in a flood, some frame is always half read
			e.Data = c.conn.Unfinished(exchange)
		}
	}
	c.conn.Log().Add(e)
	return err
}

// Next returns the first message after seq for which want is true, and its event.
func (c *Client) Next(ctx context.Context, seq int, timeout time.Duration, want func(*wire.Event, wire.Message) bool) (found wire.Message, in *wire.Event, err error) {
	err = c.watch(ctx, seq, timeout, func(e *wire.Event) bool {
		if e.Kind != wire.Received {
			return false
		}
		for _, m := range e.Messages() {
			if want(e, m) {
				found, in = m, e
				return true
			}
		}
		return false
	})
	return found, in, err
}

// SendRaw sends a hand-made frame, and keeps its ids from being used again.
func (c *Client) SendRaw(f wire.Frame) *wire.Event {
	f.HandMade = true
	sent := c.conn.Send(f)
	for _, m := range sent.Messages() {
		if m["id"] != nil {
			c.claimID(m["id"])
		}
	}
	return sent
}

// Issued reports whether a request has had this id, or the number that it spells: some servers return 7 as "7".
func (c *Client) Issued(id any) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.issued[jsonval.Key(id)] || c.issued[jsonval.String(id)]
}
