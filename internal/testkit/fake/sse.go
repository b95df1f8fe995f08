package fake

import (
	"context"
	"crypto/rand"
	"net/http"
	"sync"
)

// maxQueued is how many posted messages an HTTP+SSE stream may have waiting.
const maxQueued = 256

// openStream serves an HTTP+SSE conversation for as long as the client reads it.
func (e *endpoints) openStream(r Request, out *response) {
	var calls sync.WaitGroup
	defer calls.Wait()
	ctx, cancel := context.WithCancel(r.ctx)
	defer cancel()

	id, posted := rand.Text(), make(chan []byte, maxQueued)
	e.mu.Lock()
	e.streams[id] = posted
	e.mu.Unlock()
	defer func() {
		e.mu.Lock()
		defer e.mu.Unlock()
		delete(e.streams, id)
	}()

	endpoint := Frame{Text: "event: endpoint\ndata: /messages?session=" + id + "\n\n", Unframed: true}
	r.reply(&Reply{Method: http.MethodGet, Status: http.StatusOK, Frames: []Frame{endpoint}, interim: true})
	for {
		select {
		case data := <-posted:
			r.conv.receive(Request{HTTP: r.HTTP, ctx: ctx, write: out.write}, data, calls.Go)
		case <-ctx.Done():
			return
		}
	}
}

func (e *endpoints) postToStream(r Request, body []byte) {
	e.mu.Lock()
	posted := e.streams[r.HTTP.URL.Query().Get("session")]
	e.mu.Unlock()
	if posted == nil {
		r.bare(http.StatusNotFound)
		return
	}
	select {
	case posted <- body:
		r.bare(http.StatusAccepted)
	default:
		r.bare(http.StatusServiceUnavailable)
	}
}
