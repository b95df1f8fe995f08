package serve

import (
	"net/http"
	"sync"
)

const (
	ssePath     = "/sse"
	messagePath = "/message"
)

// sseTransport is the HTTP+SSE transport of 2024-11-05: stdio in effect, with
// POSTs for input and one event stream for output.
type sseTransport struct {
	*service
	mu      sync.Mutex
	inboxes map[string]inbox
}

type inbox struct {
	conn   *conn
	frames chan frame
}

func (t *sseTransport) stream(w http.ResponseWriter, r *http.Request) {
	if r.Method != http.MethodGet {
		w.Header().Set("Allow", "GET")
		http.Error(w, "this endpoint takes only GET; Streamable HTTP is at /mcp", http.StatusMethodNotAllowed)
		return
	}
	if !accepts(r, eventsType) {
		http.Error(w, "Accept must list "+eventsType, http.StatusNotAcceptable)
		return
	}
	in := inbox{conn: t.newConn(r.Context()), frames: make(chan frame)}
	defer in.conn.close()
	if !t.add(in) {
		w.Header().Set("Retry-After", "5")
		http.Error(w, "too many streams are open", http.StatusServiceUnavailable)
		return
	}
	defer t.remove(in)
	stream := newEventStream(w, "")
	defer stream.close()
	stream.event(r.Context(), "endpoint", []byte(messagePath+"?sessionId="+in.conn.id))
	in.conn.serveShared(in.frames, stream.send)
}

func (t *sseTransport) post(w http.ResponseWriter, r *http.Request) {
	const gone = "the session is unknown or has ended: open /sse again"
	id := r.URL.Query().Get("sessionId")
	if id == "" {
		http.Error(w, "sessionId is missing: post to the endpoint that /sse announced", http.StatusBadRequest)
		return
	}
	t.mu.Lock()
	in, ok := t.inboxes[id]
	t.mu.Unlock()
	if !ok || in.conn.subject != Subject(r.Context()) {
		http.Error(w, gone, http.StatusNotFound)
		return
	}
	f := t.readFrame(w, r)
	if m := f.messages[0]; !f.batch && m.kind == malformed {
		rejectFrame(w, f, in.conn.revision(), m.fault)
		return
	}
	select {
	case in.frames <- f:
		w.WriteHeader(http.StatusAccepted)
	case <-in.conn.ctx.Done():
		http.Error(w, gone, http.StatusNotFound)
	case <-r.Context().Done():
	}
}

func (t *sseTransport) add(in inbox) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	if len(t.inboxes) >= t.limits.sessions {
		return false
	}
	t.inboxes[in.conn.id] = in
	return true
}

func (t *sseTransport) remove(in inbox) {
	t.mu.Lock()
	defer t.mu.Unlock()
	delete(t.inboxes, in.conn.id)
}
