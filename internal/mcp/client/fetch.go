package client

import (
	"cmp"
	"context"
	"net/http"
	"time"

	"github.com/mcpconform/mcpconform/internal/mcp/spec"
	"github.com/mcpconform/mcpconform/internal/mcp/wire"
)

// streamGrace is how long a response stream may stay open after its response
// and still count as ended by the server.
const streamGrace = 2 * time.Second

// Response is what came of a hand-made HTTP request.
type Response struct {
	Sent   *wire.Event
	Status *wire.Event   // nil if a GET has had no answer yet
	Parts  []*wire.Event // the body, or its events
	Ended  bool
}

// Fetch sends a hand-made HTTP request. It returns when the response has
// ended or has become a stream that is meant to stay open.
func (c *Client) Fetch(ctx context.Context, f wire.Frame) (*Response, error) {
	session := c.Session()
	inSession := session != "" && f.URL == "" && f.As == nil && f.Header.Get(spec.HeaderSession) == session
	r, err := c.fetch(ctx, f)
	if err != nil || !inSession || r.Status == nil {
		return r, err
	}
	if f.Verb == http.MethodDelete && r.Status.Code < 300 {
		c.mu.Lock()
		c.deleted[session] = true
		c.mu.Unlock()
	}
	// To another verb, 404 may only mean that the server has no route for it.
	if f.Verb == http.MethodPost && c.sessionLost(r.Sent, r.Status, r.Message()) && c.renew(ctx, r.Sent) {
		f.Header = f.Header.Clone()
		f.Header.Set(spec.HeaderSession, c.Session())
		return c.fetch(ctx, f)
	}
	return r, nil
}

// Message returns the first JSON-RPC response in the body, or nil.
func (r *Response) Message() wire.Message {
	for _, e := range r.Parts {
		for _, m := range e.Messages() {
			if m.IsResponse() {
				return m
			}
		}
	}
	return nil
}

func (c *Client) fetch(ctx context.Context, f wire.Frame) (*Response, error) {
	r := &Response{Sent: c.SendRaw(f)}
	seen, at := r.Sent.Seq, newStream(r.Sent)
	var ended *wire.Event
	until := func(timeout time.Duration, enough func(*wire.Event) bool) error {
		return c.watch(ctx, seen, timeout, func(e *wire.Event) bool {
			seen = e.Seq
			if e.Exchange != at.exchange {
				return false
			}
			at.note(e)
			switch e.Kind {
			case wire.Status:
				r.Status = cmp.Or(r.Status, e)
			case wire.Ended:
				r.Ended, ended = true, e
			default:
				r.Parts = append(r.Parts, e)
			}
			return r.Ended || enough(e)
		})
	}
	// Some servers hold back the headers of a stream until they have an event for it.
	listens := f.Verb == http.MethodGet && f.URL == "" && c.conn.Transport() == spec.HTTP
	answered, timeout := false, c.opts.Timeout
	if listens {
		timeout = min(timeout, streamGrace)
	}
	enough := func(e *wire.Event) bool {
		for _, m := range e.Messages() {
			answered = answered || m.IsResponse()
		}
		return answered || e.Kind == wire.Status && f.Verb == http.MethodGet && wire.MediaType(e.Header) == wire.MediaStream
	}
	log := c.conn.Log()
	deadline := log.Now().Add(timeout)
	err := until(timeout, enough)
	for err == nil && r.Ended && !answered && f.Verb == http.MethodPost && c.canResume(&at) {
		r.Ended = false
		err = c.resume(ctx, &at, deadline)
		if err == nil {
			err = until(deadline.Sub(log.Now()), enough)
		}
	}
	if TimedOut(err) {
		err = Silence(timeout)
	}
	// A stream that is labelled as something else never ends either.
	if TimedOut(err) && (listens || f.Verb == http.MethodGet && f.URL == "" && r.Status != nil) {
		return r, nil
	}
	if err == nil && answered && !r.Ended {
		_ = until(streamGrace, func(*wire.Event) bool { return false }) // r.Ended tells
	}
	switch {
	case err == nil && r.Status == nil:
		err = explainEnd(nil, ended)
	case err == nil && isPutOff(r.Status):
		err = &wire.Refused{Status: r.Status}
	}
	return r, err
}
