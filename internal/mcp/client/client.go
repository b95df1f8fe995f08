// Package client holds one MCP conversation, in either era, over any transport.
// It forgives what it can, so that one fault does not hide the next; the judge
// reads the same transcript and forgives nothing.
package client

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"net/http"
	"sync"
	"time"

	"github.com/mcpconform/mcpconform/internal/mcp/spec"
	"github.com/mcpconform/mcpconform/internal/mcp/wire"
	"github.com/mcpconform/mcpconform/internal/text/jsonval"
)

// deleteTimeout bounds the wait for the answer to the DELETE that ends a session.
const deleteTimeout = 2 * time.Second

// Options describe a conversation.
type Options struct {
	Revision spec.Revision
	Timeout  time.Duration             // for a reply
	Tools    map[string]jsonval.Object // definitions by name, for the headers that mirror arguments

	// These may be left out.
	Pace     *Pace            // is told how fast replies come
	ListTime time.Duration    // in place of what ListTime gives
	Unending map[string]error // by method, why a list is known to have no last page; List stops after its first
}

// Client is one conversation.
type Client struct {
	conn wire.Conn
	opts Options
	stop context.CancelFunc
	wg   sync.WaitGroup

	mu       sync.Mutex
	lastID   int
	issued   map[string]bool // the ids used so far
	session  string
	agreed   string // the version that the handshake settled on
	features []string
	answers  map[string]Answer
}

// New starts a conversation on conn without sending anything.
func New(conn wire.Conn, opts Options) *Client {
	ctx, stop := context.WithCancel(context.Background())
	opts.Pace = cmp.Or(opts.Pace, &Pace{})
	c := &Client{conn: conn, opts: opts, stop: stop, issued: map[string]bool{}}
	if !opts.Revision.Modern() {
		c.wg.Go(func() { c.serve(ctx) })
	}
	return c
}

// Conn returns the connection.
func (c *Client) Conn() wire.Conn { return c.conn }

// Session returns the session id that the server assigned, if any.
func (c *Client) Session() string {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.session
}

// Greeting returns the request that opens a conversation in the client's revision.
func (c *Client) Greeting() Request {
	if c.opts.Revision.Modern() {
		return Request{Method: "server/discover"}
	}
	return Request{Method: "initialize", Params: jsonval.Object{
		"protocolVersion": string(c.opts.Revision),
		"capabilities":    c.capabilities(),
		"clientInfo":      Identity(),
	}}
}

// Open sends the greeting, waits timeout for its reply and, in the legacy era,
// completes a handshake that succeeded.
func (c *Client) Open(ctx context.Context, timeout time.Duration) (*Reply, error) {
	reply, err := c.Await(ctx, c.Start(c.Greeting()), timeout)
	if err != nil || reply.Message.Failed() || c.opts.Revision.Modern() {
		return reply, err
	}
	_, err = c.Notify(ctx, "notifications/initialized", nil)
	return reply, err
}

// Listen opens the stream on which a legacy Streamable HTTP server sends
// messages that belong to no request. Other connections have no need of it.
func (c *Client) Listen(ctx context.Context) {
	if c.conn.Transport() != spec.HTTP || c.opts.Revision.Modern() {
		return
	}
	sent := c.conn.Send(wire.Frame{Verb: http.MethodGet, Header: c.Header(http.MethodGet, nil)})
	// Some servers hold back the headers until they have an event, so silence is no fault.
	_ = c.watch(ctx, sent.Seq, time.Second, func(e *wire.Event) bool { return e.Exchange == sent.Seq })
}

// Close ends the conversation. A stdio connection stays open, since closing it
// is part of stopping the server.
func (c *Client) Close(ctx context.Context) {
	c.stop()
	c.wg.Wait()
	if c.conn.Transport() == spec.Stdio {
		return
	}
	if c.Session() != "" {
		sent := c.conn.Send(wire.Frame{Verb: http.MethodDelete, Header: c.Header(http.MethodDelete, nil), HandMade: true})
		_ = c.watch(ctx, sent.Seq, deleteTimeout, func(e *wire.Event) bool { return e.Exchange == sent.Seq }) // a courtesy only
	}
	c.conn.Close()
}

// Identity is how the runner introduces itself.
func Identity() jsonval.Object { return jsonval.Object{"name": "mcpconform", "version": "1"} }

// Meta returns the _meta members that every request must carry.
func (c *Client) Meta() jsonval.Object {
	if !c.opts.Revision.Modern() {
		return jsonval.Object{}
	}
	return jsonval.Object{
		spec.MetaVersion:      string(c.opts.Revision),
		spec.MetaCapabilities: c.capabilities(),
		spec.MetaClientInfo:   Identity(),
	}
}

// withMeta adds the required _meta members that params does not set itself.
func (c *Client) withMeta(params any) any {
	obj, isObject := params.(jsonval.Object)
	if !c.opts.Revision.Modern() || params != nil && !isObject {
		return params
	}
	meta := c.Meta()
	maps.Copy(meta, jsonval.Map(obj, "_meta"))
	return With(obj, "_meta", meta)
}

// With returns a copy of obj, which may be nil, with one member set.
func With(obj jsonval.Object, key string, value any) jsonval.Object {
	out := jsonval.Object{}
	maps.Copy(out, obj)
	out[key] = value
	return out
}

// Notify sends a notification. Over HTTP it waits for the status, which it
// returns, so that the next message cannot overtake this one.
func (c *Client) Notify(ctx context.Context, method string, params any) (*wire.Event, error) {
	msg := jsonval.Object{"jsonrpc": "2.0", "method": method}
	if params != nil {
		msg["params"] = params
	}
	sent := c.conn.Send(wire.Frame{Data: jsonval.Encode(msg), Header: c.Header(http.MethodPost, msg)})
	if c.conn.Transport() == spec.Stdio {
		return nil, nil
	}
	var first *wire.Event
	err := c.watch(ctx, sent.Seq, c.opts.Timeout, func(e *wire.Event) bool {
		first = e
		return e.Exchange == sent.Seq
	})
	if TimedOut(err) {
		c.opts.Pace.noteSilence(Request{Method: method})
	}
	if err == nil && first.Kind != wire.Status {
		err = &NoReply{Reason: fmt.Sprintf("the connection failed (%s)", first.Note)}
	}
	if err != nil {
		return nil, c.abandon(sent.Seq, err)
	}
	return first, refusal(first)
}
