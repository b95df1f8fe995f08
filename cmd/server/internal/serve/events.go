package serve

import (
	"context"
	"fmt"
	"net/http"
	"sync"
	"time"
)

// retryAfter is how long a client is told to wait before it resumes a stream.
const retryAfter = 250 * time.Millisecond

// eventStream is an HTTP response that becomes Server-Sent Events on first use.
type eventStream struct {
	w      http.ResponseWriter
	primer string // the id of an opening event without data, if there is to be one

	mu     sync.Mutex
	timer  *time.Timer
	opened bool
	closed bool
}

// newEventStream returns a stream that must be closed before the handler returns.
func newEventStream(w http.ResponseWriter, primer string) *eventStream {
	s := &eventStream{w: w, primer: primer}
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

// numbered sends a message with an event id.
func (s *eventStream) numbered(id string, data []byte) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.write("event: message\nid: %s\ndata: %s\n\n", id, data)
}

// answer sends a response with nothing before it as plain JSON, and reports whether out was one.
func (s *eventStream) answer(ctx context.Context, out outgoing) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if out.status == 0 || s.opened || s.closed || ctx.Err() != nil {
		return false
	}
	s.closed = true
	writeJSON(s.w, out)
	return true
}

func (s *eventStream) sendOrAnswer(ctx context.Context, out outgoing) {
	if !s.answer(ctx, out) {
		s.send(ctx, out)
	}
}

func (s *eventStream) isOpened() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.opened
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
		if s.primer != "" {
			fmt.Fprintf(s.w, "id: %s\nretry: %d\ndata:\n\n", s.primer, retryAfter.Milliseconds())
		}
	}
	fmt.Fprintf(s.w, format, args...)
	s.closed = control.Flush() != nil
	s.timer.Reset(keepAlive)
}
