package client

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"time"

	"github.com/mcpconform/mcpconform/internal/mcp/spec"
	"github.com/mcpconform/mcpconform/internal/mcp/wire"
	"github.com/mcpconform/mcpconform/internal/text/jsonval"
)

// Request is a request to make.
type Request struct {
	Method   string
	Params   any // nil for none
	ID       any // nil for the next free number
	Split    int
	HandMade bool // the caller, not the judge, decides what a missing reply means

	// Extensions are the ids of those that it declares, unless its params set the capabilities themselves.
	Extensions []string
	// Obliging makes what follows from it play a client with no roots and a user who declines, where
	// the scenario has no answer, and declare those capabilities if the server says it requires them.
	Obliging bool
}

// Call is a request that has been sent.
type Call struct {
	Request
	Sent *wire.Event

	first   bool // nothing came before it, so the server may still be starting
	seen    int  // the events up to here have been read
	stream  stream
	reply   Reply
	repeats int // how often it has been sent again in a new session

	round    int   // how many requests have led to it
	followed bool  // next is known
	next     *Call // the request that its reply called for, if any
	task     *Task // the one that its reply made, if any

	sawLost bool // an error without an id has come
	guesses int
	lost    *wire.Event // the one that seems to be the reply
	lostAt  time.Time   // when it may be taken for that
}

// Reply is the response to a call.
type Reply struct {
	Message       wire.Message
	Sent          *wire.Event
	Received      *wire.Event
	Status        *wire.Event    // nil over stdio
	Notifications []wire.Message // those that came during the call
	At            time.Time      // when it came or, for a task, when the work seems to have ended

	// Unfinished says what became of a task that has neither a result nor an error, as in "was cancelled by the server".
	Unfinished string
}

// Do makes a request and waits for its reply.
func (c *Client) Do(ctx context.Context, req Request) (*Reply, error) {
	return c.Await(ctx, c.Start(req), c.opts.Timeout)
}

// Start sends a request.
func (c *Client) Start(req Request) *Call {
	req.ID = c.claimID(req.ID)
	return c.send(req)
}

func (c *Client) send(req Request) *Call {
	msg := jsonval.Object{"jsonrpc": "2.0", "id": req.ID, "method": req.Method}
	extensions := req.Extensions
	if spec.IsTaskMethod(req.Method) {
		extensions = []string{spec.ExtensionTasks}
	}
	params := c.withMeta(req.Params, extensions...)
	if params != nil {
		msg["params"] = params
	}
	sent := c.conn.Send(wire.Frame{
		Data: jsonval.Encode(msg), Header: c.Header(http.MethodPost, msg), Split: req.Split, HandMade: req.HandMade,
	})
	return &Call{Request: req, Sent: sent, first: sent.Seq == 1, seen: sent.Seq, stream: newStream(sent), reply: Reply{Sent: sent}}
}

func (c *Client) claimID(id any) any {
	c.mu.Lock()
	defer c.mu.Unlock()
	for id == nil {
		c.lastID++
		if !c.issued[jsonval.Key(c.lastID)] {
			id = c.lastID
		}
	}
	c.issued[jsonval.Key(id)] = true
	return id
}

// Await waits at most timeout for the reply. Without one the call is given
// up, which the transcript records.
func (c *Client) Await(ctx context.Context, call *Call, timeout time.Duration) (*Reply, error) {
	reply, err := c.Peek(ctx, call, timeout)
	if TimedOut(err) {
		c.opts.Pace.noteSilence(call.Request)
	}
	if err != nil {
		return nil, c.Abandon(call, err)
	}
	return reply, nil
}

// Abandon gives up a call because of err, and returns err.
func (c *Client) Abandon(call *Call, err error) error {
	last := call.latest()
	if last.task != nil && !TimedOut(err) {
		return err // it is that of a request about the task, which has been given up itself
	}
	return c.abandon(last.Sent.Seq, err)
}

// Peek is Await without giving up: after a timeout it may be called again.
func (c *Client) Peek(ctx context.Context, call *Call, timeout time.Duration) (*Reply, error) {
	deadline := c.conn.Log().Now().Add(timeout)
	for call.reply.Message == nil {
		err := c.advance(ctx, call, deadline)
		if TimedOut(err) {
			err = Silence(timeout)
		}
		if err != nil {
			return nil, err
		}
	}
	call.reply.At = call.reply.Received.Time
	call.task = cmp.Or(call.task, c.taskIn(call))
	c.opts.Pace.noteReply(call)
	if call.Method == "initialize" && !call.reply.Message.Failed() && !c.opts.Revision.Modern() {
		c.mu.Lock()
		defer c.mu.Unlock()
		c.agreed = jsonval.String(call.reply.Message["result"], "protocolVersion")
		if status := call.reply.Status; status != nil && c.conn.Transport() == spec.HTTP {
			c.session = status.Header.Get(spec.HeaderSession)
		}
	}
	return &call.reply, nil
}

// advance waits until the call has its reply, or the client has something to do about it, and does that.
func (c *Client) advance(ctx context.Context, call *Call, deadline time.Time) error {
	ended := func() bool { return call.stream.ended != nil && !c.accepted(call) }
	if !ended() {
		guessed := call.lost
		wait := deadline.Sub(c.conn.Log().Now())
		takesGuess := guessed != nil && time.Until(call.lostAt) <= max(0, wait)
		if takesGuess {
			wait = time.Until(call.lostAt)
		}
		err := c.watch(ctx, call.seen, wait, func(e *wire.Event) bool {
			call.seen = e.Seq
			c.read(call, e)
			c.guess(call)
			return ended() || call.reply.Message != nil || call.lost != guessed
		})
		if TimedOut(err) && takesGuess {
			c.takeLost(call)
			return nil
		}
		if err != nil {
			return err
		}
	}
	if call.repeats < maxRepeats && c.sessionLost(call.Sent, call.reply.Status, call.reply.Message) && c.renew(ctx, call.Sent) {
		c.Withdraw(call)
		repeats := call.repeats + 1
		*call = *c.send(call.Request)
		call.repeats = repeats
		return nil
	}
	err := refusal(call.reply.Status)
	if err != nil && (!call.HandMade || isPutOff(call.reply.Status)) {
		return err
	}
	switch {
	case call.reply.Message != nil || !ended():
		return nil
	case c.canResume(&call.stream):
		return c.resume(ctx, &call.stream, deadline)
	case call.stream.resumes > 0 && call.stream.status != nil && call.stream.status.Code >= 400:
		status := call.stream.status
		return &NoReply{Reason: fmt.Sprintf("its stream ended without one, and the GET that resumes it got HTTP %d", status.Code), Status: status}
	}
	return cmp.Or(ctx.Err(), explainEnd(call.reply.Status, call.stream.ended))
}

// accepted reports whether an HTTP+SSE server has taken the request, so that
// the end of the POST says nothing about the reply.
func (c *Client) accepted(call *Call) bool {
	return c.conn.Transport() == spec.SSE && call.reply.Status != nil && call.reply.Status.Code < 300
}

func (c *Client) read(call *Call, e *wire.Event) {
	own := e.Exchange == call.stream.exchange
	if own && e.Kind == wire.Status && call.reply.Status == nil {
		call.reply.Status = e
	}
	if own {
		call.stream.note(e)
	}
	if e.Kind != wire.Received {
		return
	}
	for _, m := range e.Messages() {
		switch {
		case m.IsResponse() && (own || c.repliesTo(m, call.ID)):
			call.reply.Message, call.reply.Received = m, e
			return
		case lacksID(m) && c.conn.Transport() != spec.HTTP:
			call.sawLost = true
		case m.Has("method") && !m.Has("id"):
			call.reply.Notifications = append(call.reply.Notifications, m)
		}
	}
}

// repliesTo accepts an id of the wrong type, unless it is the very id of
// another request that may still be open.
func (c *Client) repliesTo(m wire.Message, id any) bool {
	if !wire.SameID(m["id"], id) {
		return false
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	key := jsonval.Key(m["id"])
	return key == jsonval.Key(id) || !c.issued[key]
}

// explainEnd says why a response that has ended brought no reply.
func explainEnd(status, ended *wire.Event) error {
	if ended.Err != nil {
		return ended.Err
	}
	if status == nil {
		return &NoReply{Reason: fmt.Sprintf("the connection failed (%s)", ended.Note)}
	}
	return &NoReply{Reason: fmt.Sprintf("the HTTP %d response ended without one", status.Code), Status: status}
}
