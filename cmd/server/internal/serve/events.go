package serve

import (
	"context"
	"crypto/rand"
	"fmt"
	"net/http"
	"sync"
	"time"

	"github.com/mark3labs/mcp-go/mcp"
)

// eventStream is an HTTP response that becomes Server-Sent Events on first use.
type eventStream struct {
	w     http.ResponseWriter
	prime bool // only clients of 2025-11-25 expect an event without data

	mu     sync.Mutex
	timer  *time.Timer
	opened bool
	closed bool
}

// newEventStream returns a stream that must be closed before the handler returns.
func newEventStream(w http.ResponseWriter, revision string) *eventStream {
	s := &eventStream{w: w, prime: revision == mcp.ProtocolVersion20251125}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.timer = time.AfterFunc(keepAlive, func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.write(":\n\n")
	})
	return s
}

func (s *eventStream) open() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.write("")
}

// close leaves an empty stream if nothing was sent: the only way to end a
// cancelled request's POST without a response.
func (s *eventStream) close() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.write("")
	s.closed = true
	s.timer.Stop()
}

func (s *eventStream) event(ctx context.Context, name string, data []byte) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if ctx.Err() == nil {
		s.write("event: %s\ndata: %s\n\n", name, data)
	}
}

func (s *eventStream) send(ctx context.Context, out outgoing) { s.event(ctx, "message", out.data) }

// sendOrAnswer is send, except that a response with nothing before it goes as plain JSON.
func (s *eventStream) sendOrAnswer(ctx context.Context, out outgoing) {
	s.mu.Lock()
	plain := out.status != 0 && !s.opened && ctx.Err() == nil
	s.closed = s.closed || plain
	s.mu.Unlock()
	if plain {
		writeJSON(s.w, out)
	} else {
		s.send(ctx, out)
	}
}

// write needs s.mu. When it fails, net/http ends the request's context.
func (s *eventStream) write(format string, args ...any) {
	if s.closed {
		return
	}
	control := http.NewResponseController(s.w)
	_ = control.SetWriteDeadline(time.Now().Add(transferTimeout))
	if !s.opened {
		s.opened = true
		h := s.w.Header()
		h.Set("Content-Type", eventsType)
		h.Set("Cache-Control", "no-cache")
		h.Set("X-Accel-Buffering", "no")
		if s.prime {
			fmt.Fprintf(s.w, "id: %s\ndata:\n\n", rand.Text())
		}
	}
	fmt.Fprintf(s.w, format, args...)
	s.closed = control.Flush() != nil
	s.timer.Reset(keepAlive)
}
