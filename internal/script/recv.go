package script

import (
	"errors"
	"maps"
	"net/http"
	"regexp"
	"slices"
	"time"

	"github.com/mcpconform/mcpconform/internal/mcp/client"
	"github.com/mcpconform/mcpconform/internal/mcp/wire"
	"github.com/mcpconform/mcpconform/internal/text/jsonval"
)

// stragglerGrace covers a server that handles messages side by side, so that
// the answer to a later request can overtake the message looked for. Over
// Streamable HTTP it is waited out only while a stream is open.
const stragglerGrace = 100 * time.Millisecond

// inbox tracks which messages recv may still take.
type inbox struct {
	from     int
	taken    map[slot]bool
	expected map[string]int // ids whose responses no command waits for, with the Seq that sent them
	released bool           // the session has been given back
}

// slot is a message's place: its event, and its position in a batch.
type slot struct{ seq, index int }

func newInbox(from int) inbox {
	return inbox{from: from, taken: map[slot]bool{}, expected: map[string]int{}}
}

func (b *inbox) expect(sent *wire.Event) {
	for _, m := range sent.Messages() {
		b.expected[jsonval.Key(m["id"])] = sent.Seq
	}
}

func recvCommand() *command {
	return &command{
		name: "recv", params: []param{optional("-maybe", toggle), optional("-timeout", duration), optional("JQ", program)},
		doc: "Wait for the first message for which JQ is true. Without JQ, wait for the next response to a `send`. `.` becomes the message. " +
			"Over Streamable HTTP, the wait ends when no stream is open. " +
			"<br>`-maybe` sends a harmless request, and gives null if its answer comes first. An `expect` that then fails says that no reply came.",
		negated: "there must be none by the time a follow-up request has been answered",
		passive: true,
		lint: func(l *linter, in invocation) error {
			l.scenario.listens = l.scenario.listens || in.has("JQ")
			return nil
		},
		run: (*state).recv,
	}
}

func (s *state) recv(in invocation) error {
	filter, err := s.recvFilter(in)
	if err != nil {
		return err
	}
	timeout := in.timeout(s.replyTimeout())
	mayLack := in.negated || in.has("-maybe")
	if mayLack && !s.hungUp {
		if err := s.alive(); err != nil {
			return err
		}
		timeout = in.timeout(stragglerGrace)
	}
	m, e, err := s.session.Client.NextWhileOpen(s.ctx, s.inbox.from, timeout, filter)
	if nr, ok := errors.AsType[*client.NoReply](err); ok && (nr.TimedOut || s.hungUp) && mayLack {
		s.setResult(nil)
		s.missing = "no reply came"
		if in.has("JQ") {
			s.missing = s.awaited(in) + " did not come"
		}
		return nil
	}
	if err != nil {
		return s.explainMissing(s.awaited(in)+" did not come", err)
	}
	s.received = e
	s.dot, s.bare = jsonval.Object(m), bareResponse(m)
	if in.negated {
		return failf("a message came that should not have: %s", jsonval.Show(s.dot))
	}
	return nil
}

// plainFilter matches a program that starts by asking for one method or id.
var plainFilter = regexp.MustCompile(`^\.(method|id) == "([^"\\]+)"($| or )`)

// awaited names the message that a recv waits for.
func (s *state) awaited(in invocation) string {
	var sent wire.Message
	if s.sent != nil {
		sent = jsonval.Map(s.sent.Value)
	}
	kind, value := "", ""
	if match := plainFilter.FindStringSubmatch(in.get("JQ")); match != nil {
		kind, value = match[1], match[2]
	}
	switch {
	case kind == "method":
		return value
	case sent.IsRequest() && (!in.has("JQ") || kind == "id" && sent["id"] == value):
		return "the response to " + sent.Method()
	case kind == "id":
		return "the response with the id " + jsonval.Show(value)
	case in.has("JQ"):
		return "a message that matches " + jsonval.Clip(in.get("JQ"), 120)
	}
	return "a response"
}

// explainMissing names an HTTP request that was refused, or a request in the background
// that has ended already, since the message was most likely to come on its stream.
func (s *state) explainMissing(what string, err error) error {
	open := maps.Clone(s.background)
	maps.DeleteFunc(open, func(_ string, p *pending) bool { return p.cancelled || p.call.Task() != nil })
	status := s.received
	if status != nil && status.Code >= http.StatusBadRequest && len(open) == 0 && client.TimedOut(err) {
		return failf("%s: the last request got HTTP %d", what, status.Code)
	}
	s.received = nil
	if !client.TimedOut(err) {
		return blame(err, what)
	}
	for _, name := range slices.Sorted(maps.Keys(open)) {
		call := open[name].call
		reply, ended := s.session.Client.Peek(s.ctx, call, 0)
		if ended == nil && reply.Message.Failed() {
			s.noteReply(reply)
			return failf("%s: %s was refused with %s", what, call.Method, jsonval.Show(reply.Message["error"]))
		}
		if ended == nil {
			s.noteReply(reply)
			return failf("%s, and %s has already had its result", what, call.Method)
		}
		s.sent = call.Sent
		if nr, ok := errors.AsType[*client.NoReply](ended); ok && !nr.TimedOut {
			s.received = nr.Status
			return blame(ended, what+", and "+call.Method+" got no response")
		}
	}
	return blame(err, what)
}

func (s *state) recvFilter(in invocation) (func(*wire.Event, wire.Message) bool, error) {
	wanted := wire.Message.IsResponse
	if in.has("JQ") {
		program, err := s.compile(in.get("JQ"))
		if err != nil {
			return nil, err
		}
		wanted = func(m wire.Message) bool {
			v, err := program.One(s.ctx, jsonval.Object(m), s.vars)
			return err == nil && v != nil && v != false // a message of another shape is not the one
		}
	}
	var at slot
	return func(e *wire.Event, m wire.Message) bool {
		at.index++
		if at.seq != e.Seq {
			at = slot{seq: e.Seq}
		}
		if m.IsResponse() && s.session.Client.Issued(m["id"]) {
			if sent, ok := s.inbox.expected[jsonval.Key(m["id"])]; !ok || e.Seq < sent {
				return false // it belongs to another command
			}
		}
		if s.inbox.taken[at] || s.refusesStream(e) || !wanted(m) {
			return false
		}
		s.inbox.taken[at] = true
		return true
	}, nil
}

// refusesStream reports whether e is the body with which a server declines the runner's own GET.
// That may be a JSON-RPC error, but it answers nothing that a scenario has sent.
func (s *state) refusesStream(e *wire.Event) bool {
	if e.Exchange == 0 || e.SSE != nil {
		return false
	}
	events, _ := s.session.Client.Conn().Log().Since(e.Exchange - 1)
	return events[0].Verb == http.MethodGet && !events[0].HandMade
}
