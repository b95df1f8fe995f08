package serve

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"net/http"
	"sync"

	"github.com/mark3labs/mcp-go/mcp"
)

// conn is the scope of request ids and of a handshake: a stdio process, an
// HTTP session, an HTTP+SSE stream, or a single POST of 2026-07-28.
type conn struct {
	*service
	id      string
	subject string          // who opened it. To anyone else it does not exist
	ctx     context.Context // ends when the client is gone
	cancel  context.CancelFunc
	// shared says that all exchanges use one channel, with no stream of their own to close.
	shared bool
	// gathers says that the sink takes a frame in parts, which saves a copy of a large one.
	gathers bool

	mu         sync.Mutex
	negotiated string
	client     peer
	logLevel   mcp.LoggingLevel
	subscribed map[string]bool
	calls      map[string]*call
	asked      map[string]chan object
	changes    *watcher
}

// peer is what a client says of itself.
type peer struct {
	info         mcp.Implementation
	capabilities mcp.ClientCapabilities
}

func (s *service) newConn(ctx context.Context) *conn {
	c := &conn{
		service:    s,
		id:         rand.Text(),
		subject:    Subject(ctx),
		logLevel:   mcp.LoggingLevelInfo,
		subscribed: map[string]bool{},
		calls:      map[string]*call{},
		asked:      map[string]chan object{},
	}
	c.ctx, c.cancel = context.WithCancel(ctx)
	return c
}

// close cancels the calls in flight, which then go unanswered.
func (c *conn) close() {
	c.cancel()
	c.dispatcher.UnregisterSession(c.ctx, c.id)
}

func (c *conn) revision() string {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.negotiated
}

// serveShared serves frames in order, with one sink for everything. It returns
// once input has ended and every call with it.
func (c *conn) serveShared(frames <-chan frame, out sink) {
	c.shared = true
	var relay, running sync.WaitGroup
	defer relay.Wait()
	defer c.close()
	defer running.Wait()
	c.watchChanges()
	relay.Go(func() { c.relayChanges(c.ctx, out) })
	for {
		select {
		case f := <-frames:
			switch e := c.accept(f); {
			case len(e.calls) == 0:
			case e.ordered():
				e.run(out)
			default:
				running.Go(func() { e.run(out) })
			}
		case <-c.closing:
			return
		case <-c.ctx.Done():
			return
		}
	}
}

// accept acts on a frame's notifications and responses, and admits its
// requests, so that a cancellation in the very next frame finds them. The
// caller must run the exchange if it has calls.
func (c *conn) accept(f frame) exchange {
	if f.batch && c.revision() != mcp.ProtocolVersion20250326 {
		f = faultyFrame(refuse(mcp.INVALID_REQUEST, "batches belong to revision 2025-03-26 only, after initialize"))
	}
	e := exchange{conn: c, batch: f.batch}
	for _, m := range f.messages {
		switch m.kind {
		case notification:
			c.notified(m)
		case response:
			c.deliverResponse(m)
		case request, malformed:
			if f.batch && m.claimsModern() {
				m.fault = refuse(mcp.INVALID_REQUEST, "a request of %s cannot be part of a batch", modern)
			}
			e.calls = append(e.calls, c.admit(m))
		}
	}
	return e
}

// admit returns a call that either has a fault or holds its id and, unless it
// is ordered, a slot.
func (c *conn) admit(m message) *call {
	k := newCall(c, m)
	if k.fault == nil {
		k.revision, k.fault = revisionOf(m, k.revision)
	}
	if k.fault != nil {
		return k
	}
	k.key, _ = idKey(m.id)
	c.mu.Lock()
	if other := c.calls[k.key]; other != nil && !other.finished.Load() && other.ctx.Err() == nil {
		k.fault = fail(mcp.INVALID_REQUEST, "a request with this id is still in flight")
	} else {
		c.calls[k.key] = k
	}
	c.mu.Unlock()
	if k.ordered() {
		return k
	}
	k.hasSlot = c.takeSlot()
	if !k.hasSlot {
		k.fault = fail(mcp.INTERNAL_ERROR, "%d requests are in flight; try again later", c.limits.calls).
			withStatus(http.StatusTooManyRequests)
	}
	return k
}

func (c *conn) release(k *call) {
	k.cancel()
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.calls[k.key] == k {
		delete(c.calls, k.key)
	}
}

func (c *conn) notified(m message) {
	if m.method != string(mcp.MethodNotificationCancelled) {
		k := newCall(c, m)
		defer k.cancel()
		k.dispatch(nil, m.method)
		return
	}
	key, ok := idKey(m.params["requestId"])
	c.mu.Lock()
	defer c.mu.Unlock()
	if k := c.calls[key]; ok && k != nil && k.method != string(mcp.MethodInitialize) {
		k.cancel()
	}
}

// exchange is the work that one frame asks for.
type exchange struct {
	conn  *conn
	batch bool
	calls []*call
}

func (e exchange) ordered() bool { return !e.batch && e.calls[0].ordered() }

// run sends what the calls produce and then one frame of responses, unless
// every call was cancelled.
func (e exchange) run(out sink) {
	defer func() {
		for _, k := range e.calls {
			e.conn.release(k)
		}
	}()
	if !e.batch {
		k := e.calls[0]
		reply := k.run(out)
		if !e.conn.gathers {
			reply = reply.whole()
		}
		out(k.ctx, reply)
		return
	}
	replies := make([]outgoing, len(e.calls))
	var wg sync.WaitGroup
	for i, k := range e.calls {
		wg.Go(func() { replies[i] = k.run(out).whole() })
	}
	wg.Wait()
	var wanted []json.RawMessage
	for i, k := range e.calls {
		if k.ctx.Err() == nil {
			wanted = append(wanted, replies[i].data)
		}
	}
	if len(wanted) > 0 {
		out(e.conn.ctx, outgoing{data: encode(wanted), status: http.StatusOK})
	}
}
