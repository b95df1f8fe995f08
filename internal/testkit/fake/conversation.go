package fake

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"sync"

	"github.com/mcpconform/mcpconform/internal/text/jsonval"
)

// Request is something that the client sent.
type Request struct {
	Message Object        // nil unless it was a JSON object
	HTTP    *http.Request // nil over stdio
	User    string        // whose token it has, if that is the issuer's

	ctx   context.Context
	conv  *conversation
	write func(*Reply)
}

// Context ends when the request is cancelled, or its client leaves.
func (r *Request) Context() context.Context { return r.ctx }

// Method returns the JSON-RPC method, or "".
func (r *Request) Method() string { return jsonval.String(r.Message, "method") }

// Param follows keys into the params.
func (r *Request) Param(keys ...string) any { return jsonval.Get(r.Message["params"], keys...) }

// Revision returns the request's own version, or else the one that was agreed on.
func (r *Request) Revision() string {
	if r.modern() {
		return jsonval.String(r.Param("_meta", metaVersion))
	}
	return r.conv.revision()
}

func (r *Request) modern() bool {
	s := r.conv.server
	if r.HTTP != nil && slices.Contains(s.era(true), r.HTTP.Header.Get(headerVersion)) {
		return true
	}
	return len(s.era(false)) == 0 || len(s.era(true)) > 0 && r.Param("_meta", metaVersion) != nil
}

// reply lets the hooks at a reply, and writes what is left of it.
func (r *Request) reply(reply *Reply) {
	reply.Request = r
	if reply.Header == nil {
		reply.Header = http.Header{}
	}
	for _, edit := range r.conv.server.replies {
		edit(reply)
	}
	r.write(reply)
}

// Send writes a notification or a request ahead of the response.
func (r *Request) Send(message Object) {
	message["jsonrpc"] = "2.0"
	r.reply(&Reply{Method: jsonval.String(message, "method"), Frames: []Frame{{Value: message}}, Status: http.StatusOK, interim: true})
}

// ask makes a request of a legacy client, and returns its result or nil.
func (r *Request) ask(method string, params Object) any {
	c, answer := r.conv, make(chan Object, 1)
	c.mu.Lock()
	id := fmt.Sprint("ask-", len(c.asked))
	c.asked[id] = answer
	c.mu.Unlock()
	r.Send(Object{"id": id, "method": method, "params": params})
	select {
	case response := <-answer:
		return response["result"]
	case <-r.ctx.Done():
		return nil
	}
}

// conversation is a stdio connection or an HTTP session.
type conversation struct {
	server *Server

	mu       sync.Mutex
	agreed   string
	declared Object                        // a legacy client's capabilities
	running  map[string]context.CancelFunc // by request id
	asked    map[string]chan Object
	level    string   // of a legacy client's logs
	stream   *Request // the GET that is open
}

func (s *Server) newConversation() *conversation {
	return &conversation{server: s, running: map[string]context.CancelFunc{}, asked: map[string]chan Object{}}
}

func (c *conversation) revision() string {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.agreed
}

func (c *conversation) getStream() *Request {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.stream
}

// receive handles a frame. A tool call or a subscription may have to wait for later frames, so it goes to spawn.
func (c *conversation) receive(r Request, data []byte, spawn func(func())) {
	r.conv = c
	value, err := jsonval.Decode(data)
	batch, isBatch := value.([]any)
	switch {
	case err != nil:
		r.respond(nil, &rpcError{code: codeParse, message: "not JSON"})
	case isBatch && len(batch) > 0 && c.revision() == "2025-03-26":
		c.receiveBatch(r, batch)
	default:
		c.receiveMessage(r, value, spawn)
	}
}

func (c *conversation) receiveBatch(r Request, batch []any) {
	var responses []any
	member := r
	member.write = func(reply *Reply) {
		for _, f := range reply.Frames {
			if !reply.interim {
				responses = append(responses, f.Value)
			}
		}
	}
	for _, value := range batch {
		c.receiveMessage(member, value, inline)
	}
	reply := &Reply{Request: &r, Status: http.StatusAccepted}
	if responses != nil {
		reply.Status, reply.Frames = http.StatusOK, []Frame{{Value: responses}}
	}
	r.write(reply)
}

func inline(f func()) { f() }

func (c *conversation) receiveMessage(r Request, value any, spawn func(func())) {
	r.Message = jsonval.Map(value)
	if r.Message != nil {
		for _, misread := range c.server.requests {
			misread(&r)
		}
	}
	m := r.Message
	isResponse := !jsonval.Has(m, "method") && (jsonval.Has(m, "result") || jsonval.Has(m, "error"))
	switch {
	case m["jsonrpc"] != "2.0", !isResponse && (r.Method() == "" || jsonval.Has(m, "id") && !validID(m["id"])):
		r.respond(nil, &rpcError{code: codeInvalidRequest, message: "not a JSON-RPC request"})
	case isResponse || !jsonval.Has(m, "id"):
		c.take(&r)
		r.reply(&Reply{Method: r.Method(), Status: http.StatusAccepted})
	case r.Method() == "tools/call" || r.Method() == "subscriptions/listen" || c.server.Concurrent:
		var cancel context.CancelFunc
		r.ctx, cancel = context.WithCancel(r.ctx)
		c.mu.Lock()
		c.running[jsonval.Key(m["id"])] = cancel
		c.mu.Unlock()
		spawn(func() {
			defer cancel()
			if result, err := r.dispatch(); r.ctx.Err() == nil {
				r.respond(result, err)
			}
		})
	default:
		r.respond(r.dispatch())
	}
}

func validID(id any) bool {
	switch id.(type) {
	case string, json.Number, int:
		return true
	}
	return false
}

// take acts on a notification or a response.
func (c *conversation) take(r *Request) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if cancel := c.running[jsonval.Key(r.Param("requestId"))]; cancel != nil && r.Method() == "notifications/cancelled" {
		cancel()
	}
	select {
	case c.asked[jsonval.String(r.Message, "id")] <- r.Message:
	default:
	}
}
