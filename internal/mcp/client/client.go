// Package client holds one MCP conversation, in either era, over any transport.
// It forgives what it can, so that one fault does not hide the next; the judge
// reads the same transcript and forgives nothing.
package client

import (
	"cmp"
	"context"
	"maps"
	"net/http"
	"sync"
	"sync/atomic"
	"time"

	"github.com/mcpconform/mcpconform/internal/mcp/spec"
	"github.com/mcpconform/mcpconform/internal/mcp/wire"
	"github.com/mcpconform/mcpconform/internal/text/jsonval"
)

// forever is the timeout of a wait that ends with the conversation.
const forever = 24 * time.Hour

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

	lifetime context.Context // of its goroutines
	stop     context.CancelFunc
	wg       sync.WaitGroup

	listens     atomic.Bool  // a new session needs a GET stream too
	listeners   atomic.Int32 // how many GET streams are being kept open
	listenRetry atomic.Int64 // the time.Duration for which the server last closed one

	mu       sync.Mutex
	lastID   int
	issued   map[string]bool // the ids used so far
	session  string
	deleted  map[string]bool // the sessions that a scenario has ended
	agreed   string          // the version that the handshake settled on
	features []string
	answers  map[string]Answer
}

// New starts a conversation on conn without sending anything.
func New(conn wire.Conn, opts Options) *Client {
	ctx, stop := context.WithCancel(context.Background())
	opts.Pace = cmp.Or(opts.Pace, &Pace{})
	c := &Client{conn: conn, opts: opts, lifetime: ctx, stop: stop, issued: map[string]bool{}, deleted: map[string]bool{}}
	if !opts.Revision.Modern() {
		c.wg.Go(func() { c.serve(ctx) })
	}
	return c
}

// Conn returns the connection.
func (c *Client) Conn() wire.Conn { return c.conn }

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
	_, _, err = c.notify(ctx, "notifications/initialized", nil) // a session that is lost at once is not worth renewing
	return reply, err
}

// Close ends the conversation. A stdio connection stays open, since closing it
// is part of stopping the server.
func (c *Client) Close(ctx context.Context) {
	c.stop()
	c.wg.Wait()
	if c.conn.Transport() == spec.Stdio {
		return
	}
	c.endSessions(ctx)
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
func (c *Client) withMeta(params any, extensions ...string) any {
	obj, isObject := params.(jsonval.Object)
	if !c.opts.Revision.Modern() || params != nil && !isObject {
		return params
	}
	meta := c.Meta()
	for _, id := range extensions {
		meta[spec.MetaCapabilities] = withExtension(jsonval.Map(meta, spec.MetaCapabilities), id)
	}
	maps.Copy(meta, jsonval.Map(obj, "_meta"))
	return With(obj, "_meta", meta)
}

func withExtension(capabilities jsonval.Object, id string) jsonval.Object {
	return With(capabilities, "extensions", With(jsonval.Map(capabilities, "extensions"), id, jsonval.Object{}))
}

// With returns a copy of obj, which may be nil, with one member set.
func With(obj jsonval.Object, key string, value any) jsonval.Object {
	out := jsonval.Object{}
	maps.Copy(out, obj)
	out[key] = value
	return out
}

// Notify sends a notification, with the _meta of a request. Over HTTP it waits for
// the status, which it returns, so that the next message cannot overtake this one.
func (c *Client) Notify(ctx context.Context, method string, params any) (*wire.Event, error) {
	return c.NotifyBare(ctx, method, c.withMeta(params))
}

// NotifyBare is Notify without anything added to params.
func (c *Client) NotifyBare(ctx context.Context, method string, params any) (*wire.Event, error) {
	sent, status, err := c.notify(ctx, method, params)
	if err == nil && c.sessionLost(sent, status, nil) && c.renew(ctx, sent) {
		_, status, err = c.notify(ctx, method, params)
	}
	return status, err
}

func (c *Client) notify(ctx context.Context, method string, params any) (sent, status *wire.Event, err error) {
	msg := jsonval.Object{"jsonrpc": "2.0", "method": method}
	if params != nil {
		msg["params"] = params
	}
	sent = c.conn.Send(wire.Frame{Data: jsonval.Encode(msg), Header: c.Header(http.MethodPost, msg)})
	if c.conn.Transport() == spec.Stdio {
		return sent, nil, nil
	}
	var first *wire.Event
	err = c.watch(ctx, sent.Seq, c.opts.Timeout, func(e *wire.Event) bool {
		first = e
		return e.Exchange == sent.Seq
	})
	if TimedOut(err) {
		c.opts.Pace.noteSilence(Request{Method: method})
	}
	if err == nil && first.Kind != wire.Status {
		err = explainEnd(nil, first)
	}
	if err != nil {
		return sent, nil, c.abandon(sent.Seq, err)
	}
	return sent, first, refusal(first)
}
