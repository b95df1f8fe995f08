package serve

import (
	"context"
	"net/http"
	"strconv"
	"sync"

	"github.com/mark3labs/mcp-go/mcp"
)

// resumable is a stream of a session. It outlives the HTTP responses that carry it, one at a time.
type resumable struct {
	buffer   *replayBuffer
	id       string
	session  string
	standing bool // opened by GET, for messages that belong to no request
	holds    int  // its users and entries, under the buffer's lock

	mu      sync.Mutex
	carrier carrier
	sent    int // the number of the last event
	ended   bool
}

// carrier is the HTTP response to which a stream writes. Once closed, it ignores writes.
type carrier struct {
	*eventStream
	dismiss context.CancelFunc // lets its handler return
}

func (s *resumable) eventID(number int) string { return s.id + "-" + strconv.Itoa(number) }

// begin gives the stream its first response, which the caller must close.
func (s *resumable) begin(w http.ResponseWriter, revision string, dismiss context.CancelFunc) *eventStream {
	primer := ""
	if revision == mcp.ProtocolVersion20251125 { // earlier clients do not expect an event without data
		primer = s.eventID(0)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.carrier = carrier{newEventStream(w, primer), dismiss}
	return s.carrier.eventStream
}

// resume moves the stream to a new response, which the caller must close, and repeats what came after an event.
func (s *resumable) resume(w http.ResponseWriter, after int, dismiss context.CancelFunc) (*eventStream, *rpcError) {
	s.mu.Lock()
	defer s.mu.Unlock()
	missed := s.buffer.after(s, after)
	switch {
	case after > s.sent:
		return nil, unknownEvent()
	case len(missed) < s.sent-after:
		return nil, httpFault(http.StatusGone, "the events after Last-Event-ID are no longer kept")
	case len(missed) == 0 && s.ended:
		// An empty stream would have the client come back for ever.
		return nil, httpFault(http.StatusGone, "the stream has ended, and has no events after Last-Event-ID")
	}
	s.carrier.dismiss()
	s.carrier = carrier{newEventStream(w, ""), dismiss}
	s.carrier.open()
	for _, e := range missed {
		s.carrier.numbered(s.eventID(e.number), e.data)
	}
	if s.ended {
		dismiss()
	}
	return s.carrier.eventStream, nil
}

// send is the stream's sink. A response with nothing before it goes as plain JSON.
func (s *resumable) send(ctx context.Context, out outgoing) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if ctx.Err() != nil || s.carrier.answer(ctx, out) {
		return
	}
	s.sent++
	s.buffer.add(s, s.sent, out.data)
	s.carrier.numbered(s.eventID(s.sent), out.data)
}

// disconnect ends the response that carries the stream, so that the client has to resume it.
func (s *resumable) disconnect() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if !s.ended {
		s.carrier.close()
		s.carrier.dismiss()
	}
}

// end says that nothing more will be sent.
func (s *resumable) end() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.ended = true
	s.carrier.close()
	s.carrier.dismiss()
}

// Disconnect closes the HTTP connection on which the call is being answered, if
// the client can be expected to resume it: in a session of 2025-11-25. The call goes on.
func (k *call) Disconnect() {
	if k.stream != nil && k.revision == mcp.ProtocolVersion20251125 {
		k.stream.disconnect()
	}
}

// respondInSession is respond with a stream that can be resumed. The calls
// belong to the session: in this era a dropped connection does not cancel.
func (t *streamable) respondInSession(w http.ResponseWriter, s *session, f frame) {
	e := s.accept(f)
	if len(e.calls) == 0 {
		w.WriteHeader(http.StatusAccepted)
		return
	}
	// Not the request's context: while this handler waits, the session is in use and a shutdown waits too.
	carrying, dismiss := context.WithCancel(context.Background())
	defer dismiss()
	stream := t.replay.newStream(s.id, false)
	events := stream.begin(w, s.revision(), dismiss)
	defer events.close()
	for _, k := range e.calls {
		k.stream = stream
	}
	go func() {
		e.run(stream.send)
		stream.end()
		t.replay.leave(stream, events.isOpened())
	}()
	<-carrying.Done()
}

// serveGet opens a standing stream, or resumes the stream that Last-Event-ID belongs to.
func (t *streamable) serveGet(w http.ResponseWriter, r *http.Request, s *session) {
	carrying, dismiss := context.WithCancel(r.Context())
	defer dismiss()
	stream, events, fault := t.streamFor(w, r, s, dismiss)
	if fault != nil {
		http.Error(w, fault.Message, fault.status)
		return
	}
	defer t.replay.leave(stream, true)
	defer events.close()
	if !stream.standing {
		<-carrying.Done()
		return
	}
	// A broadcast that was taken just as the client left is still kept for it.
	s.relayChanges(carrying, func(_ context.Context, out outgoing) { stream.send(s.ctx, out) })
}

func (t *streamable) streamFor(w http.ResponseWriter, r *http.Request, s *session, dismiss context.CancelFunc) (*resumable, *eventStream, *rpcError) {
	lastID := r.Header.Get("Last-Event-ID")
	if lastID == "" {
		stream := t.replay.newStream(s.id, true)
		events := stream.begin(w, s.revision(), dismiss)
		events.open()
		return stream, events, nil
	}
	stream, after, fault := t.replay.enter(s.id, lastID)
	if fault != nil {
		return nil, nil, fault
	}
	events, fault := stream.resume(w, after, dismiss)
	if fault != nil {
		t.replay.leave(stream, false)
	}
	return stream, events, fault
}
