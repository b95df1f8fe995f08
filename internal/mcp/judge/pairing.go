package judge

import (
	"bytes"
	"net/http"
	"slices"
	"strings"
	"unicode"

	"github.com/mcpconform/mcpconform/internal/mcp/spec"
	"github.com/mcpconform/mcpconform/internal/mcp/wire"
	"github.com/mcpconform/mcpconform/internal/text/jsonval"
)

// request is something that the client asked.
type request struct {
	wire.Message
	event    *wire.Event
	response *wire.Event
	dropped  bool              // the client no longer waits for it
	progress map[int][]float64 // the values reported, by stream
	acked    bool              // a subscription has been acknowledged
	madeTask bool              // its response was a task of the extension
}

func (r *request) params(keys ...string) any { return jsonval.Get(r.Message["params"], keys...) }

// capabilities returns those that a modern request declares.
func (r *request) capabilities() jsonval.Object {
	return jsonval.Map(r.params("_meta", spec.MetaCapabilities))
}

// maxSafeID is the largest integer that every JSON parser keeps.
const maxSafeID = 1<<53 - 1

// wellFormed reports whether any client might have sent the request's envelope.
func (r *request) wellFormed() bool {
	_, isString := r.Message["id"].(string)
	n, isInteger := jsonval.Int(r.Message["id"])
	return r.Message["jsonrpc"] == "2.0" && r.Method() != "" && (isString || isInteger && -maxSafeID <= n && n <= maxSafeID)
}

// ledger pairs responses with requests.
type ledger struct {
	sent       map[int]*wire.Event // by Seq
	carried    map[int][]*request  // the requests in a Sent event
	byID       map[string]*request
	byToken    map[string]*request
	open       []*request
	strays     []stray
	lastNotice *wire.Event // the newest notification sent
	malformed  bool        // a hand-made frame that is no request was sent, and may draw any error
	sentBatch  bool

	answeredUpTo int // the Seq of the newest request that has had its response
}

// stray is a response that fits no open request. What it means depends on
// whether a request then goes unanswered.
type stray struct {
	wire.Message
	event    *wire.Event
	notice   *wire.Event
	provoker *wire.Event // the malformed frame that it may answer
}

func newLedger() ledger {
	return ledger{
		sent: map[int]*wire.Event{}, carried: map[int][]*request{},
		byID: map[string]*request{}, byToken: map[string]*request{},
	}
}

func (j *Judge) noteSent(e *wire.Event) {
	j.sent[e.Seq] = e
	if j.isMalformed(e) {
		j.provocation.frame = e
	}
	_, batch := e.Value.([]any)
	j.sentBatch = j.sentBatch || batch
	for _, m := range j.messagesIn(e) {
		j.notePeer(m)
		if m.IsRequest() {
			req := &request{Message: m, event: e, progress: map[int][]float64{}}
			j.carried[e.Seq], j.open = append(j.carried[e.Seq], req), append(j.open, req)
			j.byID[jsonval.Key(m["id"])] = req
			j.noteTaskRequest(req)
			if token := req.params("_meta", "progressToken"); token != nil {
				j.byToken[jsonval.Key(token)] = req
			}
		} else if m.Has("method") {
			j.lastNotice = e
			if req := j.byID[jsonval.Key(jsonval.Get(m["params"], "requestId"))]; req != nil && m.Method() == "notifications/cancelled" {
				req.dropped = true
			}
		}
	}
	if e.HandMade && e.Data != nil && (batch || len(j.carried[e.Seq]) == 0) {
		j.malformed = true
	}
}

// messagesIn returns what the client sent. Over stdio one write may hold several lines.
func (j *Judge) messagesIn(e *wire.Event) []wire.Message {
	if e.Bad == nil || j.over != spec.Stdio {
		return e.Messages()
	}
	var messages []wire.Message
	for line := range bytes.Lines(e.Data) {
		value, _ := jsonval.Decode(line) // a line that is not JSON holds none
		messages = append(messages, (&wire.Event{Value: value}).Messages()...)
	}
	return messages
}

// pair finds the request that a response answers.
func (j *Judge) pair(e *wire.Event, m wire.Message) *request {
	id, key := m["id"], jsonval.Key(m["id"])
	candidates, posted := j.open, false
	if sent := j.sent[e.Exchange]; sent != nil && (sent.Verb != http.MethodGet || j.statusOf(e) >= 300) {
		// The HTTP exchange says what is being answered, whatever the id.
		candidates = slices.DeleteFunc(slices.Clone(j.carried[e.Exchange]), func(r *request) bool { return r.response != nil })
		posted = true
		if len(j.carried[e.Exchange]) == 0 {
			if !sent.HandMade && j.statusOf(e) < 300 && sent.Data != nil {
				delete(j.streams.unaccepted, e.Exchange) // the status only goes with the answer
				j.report("jsonrpc.notification-reply", evidence{sent: sent, received: e}, "a notification or response was answered")
			}
			return nil
		}
	} else if sent != nil && j.checkResponseOnGet(e, m) {
		return nil
	}

	if i := slices.IndexFunc(candidates, func(r *request) bool { return jsonval.Key(r.Message["id"]) == key }); i >= 0 {
		return j.close(candidates[i], e)
	}
	i := slices.IndexFunc(candidates, func(r *request) bool { return wire.SameID(r.Message["id"], id) })
	if i < 0 && posted && len(candidates) > 0 {
		if id == nil && m.Failed() && (j.statusOf(e) >= 400 || candidates[0].event.HandMade) {
			return j.close(candidates[0], e) // refused before the body was understood
		}
		i = 0
	}
	if i >= 0 {
		j.reportWrongID(candidates[i], e, m)
		return j.close(candidates[i], e)
	}
	notice := j.lastNotice
	if id != nil && notice != nil && notice.Seq < j.answeredUpTo {
		notice = nil // the server has gone on, and nothing in the response points back
	}
	j.strays = append(j.strays, stray{m, e, notice, j.provocation.frame})
	return nil
}

func (j *Judge) close(req *request, response *wire.Event) *request {
	req.response = response
	j.answeredUpTo = max(j.answeredUpTo, req.event.Seq)
	j.open = slices.DeleteFunc(j.open, func(r *request) bool { return r == req })
	return req
}

func (j *Judge) reportWrongID(req *request, e *wire.Event, m wire.Message) {
	ev := evidence{sent: req.event, received: e}
	asked, answered := describe(req.Message, "id"), describe(m, "id")
	switch {
	case req.event.HandMade && !req.wellFormed():
		j.report("robust.reply-id", ev, "the request's id is %s, but the response's is %s", asked, answered)
	case isGarbled(req.Message["id"], m["id"]):
		j.report("jsonrpc.decoding", ev, "the text %s in a request came back as %s", asked, answered)
	default:
		j.report("jsonrpc.id-echo", ev, "the request's id is %s, but the response's is %s", asked, answered)
	}
}

// isGarbled reports whether two strings differ only in their characters outside ASCII, or the
// question marks that stand in for those.
func isGarbled(sent, received any) bool {
	plain := func(text string) string {
		return strings.Map(func(r rune) rune {
			if r > unicode.MaxASCII || r == '?' {
				return -1
			}
			return r
		}, text)
	}
	before, after := jsonval.String(sent), jsonval.String(received)
	return after != "" && plain(before) != before && plain(before) == plain(after)
}

// checkAbandoned names the reason for a missing reply: a garbled frame or a
// wrong id, if there was one, and only otherwise the silence itself.
func (j *Judge) checkAbandoned(e *wire.Event) {
	sent, requests := j.sent[e.Exchange], j.carried[e.Exchange]
	for _, req := range requests {
		req.dropped = true
	}
	if e.ByClient {
		return
	}
	if len(requests) == 1 && requests[0].madeTask {
		// No rule says when a task must end, so this is only what the scenario expects.
		ev := evidence{sent: sent, received: requests[0].response, err: e.Err}
		j.report(spec.RuleExpect, ev, "%s gave no result: %s", jsonval.String(requests[0].params("name")), e.Note)
		return
	}
	j.checkUnfinished(sent, e)
	if sent.HandMade {
		return
	}
	j.settleJunk()
	if j.framing.lastGarbled > sent.Seq {
		return
	}
	ev := evidence{sent: sent, received: j.streams.status[sent.Seq], err: e.Err}
	if len(requests) == 0 {
		j.report("http.notification-status", ev, "a notification got no HTTP response: %s", e.Note)
		return
	}
	req := requests[0]
	if i := slices.IndexFunc(j.strays, func(s stray) bool { return s.event.Seq > sent.Seq && !j.answersNotice(s, req) }); i >= 0 {
		j.reportWrongID(req, j.strays[i].event, j.strays[i].Message)
		j.strays = slices.Delete(j.strays, i, i+1)
		return
	}
	if status := ev.received; j.over == spec.SSE && req.Method() == "initialize" && status != nil && isNoEndpoint(status.Code) {
		j.report("sse.endpoint", ev, "a POST to the address in the endpoint event got status %d", status.Code)
		return
	}
	if body := j.streams.body[sent.Seq]; body != nil {
		e = &wire.Event{Note: e.Note + ": " + quote(body.Data)}
	}
	j.report(spec.RuleResponse, ev.because(req.Method()), "%s got no response: %s", req.Method(), e.Note)
}

// answersNotice reports whether s more likely answers a notification sent just
// before req than req itself: it names the notification, or leaves another stray for req.
func (j *Judge) answersNotice(s stray, req *request) bool {
	if s.Message["id"] != nil || s.notice == nil || s.notice.Seq != req.event.Seq-1 {
		return false
	}
	method := jsonval.String(s.notice.Value, "method")
	return method != "" && strings.Contains(jsonval.Key(s.Message["error"]), method) || j.strays[len(j.strays)-1].event != s.event
}

func (j *Judge) settleStrays(final bool) {
	waitedFor := func(seq int) bool {
		return !final && slices.ContainsFunc(j.open, func(r *request) bool { return !r.dropped && !r.event.HandMade && r.event.Seq < seq })
	}
	if junk := j.framing.junk; len(junk) > 0 && !waitedFor(junk[0].Seq) {
		j.settleJunk()
	}
	j.strays = slices.DeleteFunc(j.strays, func(s stray) bool {
		if waitedFor(s.event.Seq) {
			return false
		}
		j.reportStray(s)
		return true
	})
}

func (j *Judge) reportStray(s stray) {
	id := s.Message["id"]
	earlier := j.byID[jsonval.Key(id)]
	handMade := j.handMadeBefore(s.event)
	lost := j.lostRequest(s)
	switch {
	case j.onPlainGet(s.event): // reported as it came
	case id != nil && earlier != nil && j.onPlainGet(earlier.response):
	case id != nil && earlier != nil:
		j.report("jsonrpc.one-response", evidence{sent: earlier.event, received: s.event}, "%s was answered twice", earlier.Method())
	case lost != nil:
		j.reportWrongID(lost, s.event, s.Message)
		j.close(lost, s.event)
	case handMade != nil && (id != nil || !s.Failed()):
		j.reportWrongID(handMade, s.event, s.Message)
	case handMade != nil || j.malformed:
	case s.notice != nil:
		j.report("jsonrpc.notification-reply", evidence{sent: s.notice, received: s.event},
			"a notification was answered, with the id %s", describe(s.Message, "id"))
	default:
		j.report("jsonrpc.id-echo", evidence{received: s.event}, "a response's id is %s, which no request had", describe(s.Message, "id"))
	}
}

// handMadeBefore returns the newest open hand-made request that was sent before e, or nil.
// An older one may rightly stay open for ever, as a cancelled subscription does.
func (j *Judge) handMadeBefore(e *wire.Event) *request {
	for _, req := range slices.Backward(j.open) {
		if req.event.HandMade && req.event.Seq < e.Seq {
			return req
		}
	}
	return nil
}

// lostRequest returns the valid request that an error without an id answers, or nil. A server
// that could not read a frame has no id to give, so the two codes that say so are left out.
func (j *Judge) lostRequest(s stray) *request {
	if s.Message["id"] != nil || !s.Failed() || s.Code() == spec.CodeParse || s.Code() == spec.CodeInvalidRequest {
		return nil
	}
	for _, req := range slices.Backward(j.open) {
		if req.event.Seq > s.event.Seq {
			continue
		}
		isLatest := s.notice == nil || s.notice.Seq < req.event.Seq
		if isLatest && s.provoker == nil && req.wellFormed() {
			return req
		}
		break
	}
	return nil
}
