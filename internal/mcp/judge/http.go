package judge

import (
	"net/http"
	"slices"
	"strings"

	"github.com/mcpconform/mcpconform/internal/mcp/spec"
	"github.com/mcpconform/mcpconform/internal/mcp/wire"
	"github.com/mcpconform/mcpconform/internal/text/jsonval"
)

// streams holds what is known of each HTTP exchange, by the Seq of its Sent event.
type streams struct {
	status   map[int]*wire.Event
	body     map[int]*wire.Event // a body that is no message
	started  map[int]bool        // an event has come
	retries  map[int]bool        // a retry field has come
	origins  map[int]int         // the exchange that a GET resumes
	eventIDs map[eventID]int     // the exchange that used an SSE id

	unaccepted map[int]*wire.Event // a notification's wrong status, until its body shows whether it was answered
}

// eventID is the id of an SSE event, which need be unique only in its session.
type eventID struct{ session, id string }

func newStreams() streams {
	return streams{
		unaccepted: map[int]*wire.Event{}, status: map[int]*wire.Event{}, body: map[int]*wire.Event{},
		started: map[int]bool{}, retries: map[int]bool{}, eventIDs: map[eventID]int{}, origins: map[int]int{},
	}
}

func (j *Judge) statusOf(e *wire.Event) int {
	if status := j.streams.status[e.Exchange]; status != nil {
		return status.Code
	}
	return 0
}

func (j *Judge) checkStatus(e *wire.Event) {
	j.streams.status[e.Exchange] = e
	sent := j.sent[e.Exchange]
	ev := evidence{sent: sent, received: e}
	j.checkHeaders(ev)
	j.checkScopeChallenge(ev)
	if sent.HandMade || e.Code >= 300 {
		return
	}
	if redirect := e.Redirect(); redirect != nil && sent.Verb == http.MethodPost {
		j.report("client.redirect", ev, "a POST to %s is redirected to %s, with status %d", sent.Path, redirect.Path, redirect.Code)
	}
	switch media := wire.MediaType(e.Header); {
	case sent.Verb == http.MethodGet:
		if media != wire.MediaStream {
			j.report("sse.content-type", ev, "the stream is labelled %q", e.Header.Get("Content-Type"))
		}
	case len(j.carried[e.Exchange]) == 0:
		if e.Code != http.StatusAccepted {
			j.streams.unaccepted[e.Exchange] = e
		}
	case !slices.ContainsFunc(j.carried[e.Exchange], func(r *request) bool { return !r.dropped }):
		// A cancelled request is owed no answer, and whether its status is seen at all depends on timing.
	case media != wire.MediaJSON && media != wire.MediaStream:
		j.report("http.content-type", ev, "a request got status %d with the Content-Type %q", e.Code, e.Header.Get("Content-Type"))
	}
}

// settleStatus reports the status that a notification got, once the exchange has ended.
func (j *Judge) settleStatus(exchange int) {
	if status := j.streams.unaccepted[exchange]; status != nil {
		j.report("http.notification-status", evidence{sent: j.sent[exchange], received: status}, "a notification or response got status %d", status.Code)
	}
}

// checkBody compares a body, or one event of it, with its status and label.
func (j *Judge) checkBody(e *wire.Event) {
	sent, status := j.sent[e.Exchange], j.streams.status[e.Exchange]
	if status == nil {
		return
	}
	if e.Kind == wire.Body && e.SSE == nil {
		j.streams.body[e.Exchange] = e
	}
	if j.over != spec.HTTP || sent.HandMade || sent.Verb != http.MethodPost || status.Code >= 300 {
		return
	}
	ev := evidence{sent: sent, received: e}
	switch media := wire.MediaType(status.Header); {
	case len(j.carried[e.Exchange]) == 0:
		if status.Code == http.StatusAccepted && !slices.ContainsFunc(e.Messages(), wire.Message.IsResponse) {
			j.report("http.notification-status", ev, "a notification or response got status 202 with the body %s", quote(e.Data))
		}
	case media == wire.MediaJSON && e.SSE != nil:
		j.report("http.content-type", ev, "an event stream is labelled %s", media)
	case media == wire.MediaStream && e.SSE == nil:
		j.report("http.content-type", ev, "a plain JSON body is labelled %s", media)
	}
}

func (j *Judge) checkStreamEvent(e *wire.Event) {
	if e.SSE == nil {
		return
	}
	ev := evidence{sent: j.sent[e.Exchange], received: e}
	if e.Kind == wire.Body && mentionsRPC(e.Data) {
		j.framing.lastGarbled = e.Seq
		j.report("sse.framing", ev, "a message is in an event named %q", e.SSE.Name)
	}
	j.checkEventID(ev)
}

func (j *Judge) checkHeaders(ev evidence) {
	h := ev.received.Header
	if id := h.Get(spec.HeaderSession); strings.ContainsFunc(id, func(r rune) bool { return r <= ' ' || r > '~' }) {
		j.report("http.session-id", ev, "the session id is %q", id)
	}
	if ev.received.Code == http.StatusOK && wire.MediaType(h) == wire.MediaStream && ev.sent.Verb == http.MethodPost &&
		!ev.sent.HandMade && !strings.EqualFold(h.Get("X-Accel-Buffering"), "no") {
		j.report("http.no-buffering", ev, "an event stream lacks the header X-Accel-Buffering: no")
	}
}

func (j *Judge) checkEventID(ev evidence) {
	e, first := ev.received, !j.streams.started[ev.received.Exchange]
	j.streams.retries[e.Exchange] = j.streams.retries[e.Exchange] || e.SSE.HasRetry
	if e.SSE.ID == "" && len(e.Data) == 0 {
		return // it only sets the retry time, or keeps the connection alive
	}
	j.streams.started[e.Exchange] = true
	// The reply to initialize is sent before any version has been agreed on.
	isHandshake := slices.ContainsFunc(j.carried[e.Exchange], func(r *request) bool { return r.Method() == "initialize" })
	if first && ev.sent.Verb == http.MethodPost && !ev.sent.HandMade && !isHandshake && (e.SSE.ID == "" || len(e.Data) > 0) {
		j.report("http.priming", ev, "a response stream does not start with an event that has an id and no data")
	}
	if e.SSE.ID == "" || ev.sent.Header.Get("Last-Event-Id") != "" {
		return // a resumed stream repeats the ids of the one that it continues
	}
	id := eventID{j.sessionOf(e.Exchange), e.SSE.ID}
	if other, used := j.streams.eventIDs[id]; used && other != e.Exchange {
		j.report("http.event-id", ev, "two streams use the event id %q", e.SSE.ID)
	}
	j.streams.eventIDs[id] = e.Exchange
}

// sessionOf returns the session that an exchange belongs to or opens, or "" if there is none.
func (j *Judge) sessionOf(exchange int) string {
	session := j.sent[exchange].Header.Get(spec.HeaderSession)
	if status := j.streams.status[exchange]; session == "" && status != nil {
		return status.Header.Get(spec.HeaderSession)
	}
	return session
}

// checkResume looks back at a stream that the client has had to reopen.
func (j *Judge) checkResume(get *wire.Event) {
	stream, known := j.streams.eventIDs[eventID{j.sessionOf(get.Seq), get.Header.Get("Last-Event-Id")}]
	if known {
		j.streams.origins[get.Seq] = stream
	}
	if known && !get.HandMade && !j.streams.retries[stream] {
		j.report("http.retry", evidence{sent: j.sent[stream]}, "a response stream was closed before its response, without a retry field")
	}
}

// onPlainGet reports whether e, which may be nil, came on a GET stream that resumes no other.
func (j *Judge) onPlainGet(e *wire.Event) bool {
	if e == nil || j.over != spec.HTTP {
		return false
	}
	sent := j.sent[e.Exchange]
	return sent != nil && sent.Verb == http.MethodGet && sent.Header.Get("Last-Event-Id") == ""
}

// checkResponseOnGet reports whether a response is a replay that belongs to another stream.
func (j *Judge) checkResponseOnGet(e *wire.Event, m wire.Message) (foreign bool) {
	ev := evidence{sent: j.sent[e.Exchange], received: e}
	if j.onPlainGet(e) {
		j.report("http.get-no-response", ev, "a response came on the GET stream")
	}
	req := j.byID[jsonval.Key(m["id"])]
	origin, resumed := j.streams.origins[e.Exchange]
	foreign = resumed && req != nil && req.event.Seq != origin
	if foreign {
		j.report("http.replay", ev, "a resumed stream carries the response to %s, which was sent on another", req.Method())
	}
	return foreign
}

func isNoEndpoint(status int) bool {
	return status == http.StatusNotFound || status == http.StatusMethodNotAllowed
}
