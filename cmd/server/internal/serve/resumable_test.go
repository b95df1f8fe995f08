package serve

import (
	"context"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/mark3labs/mcp-go/mcp"
)

// nextID reads an event that has the parts, and returns its id.
func (r reply) nextID(t *testing.T, parts ...string) string {
	t.Helper()
	var event string
	for !strings.HasSuffix(event, "\n\n") {
		line, err := r.body.ReadString('\n')
		if err != nil {
			t.Fatalf("HTTP %d ended with %q", r.status, event+line)
		}
		event += line
	}
	check(t, event, append(parts, "id: ")...)
	_, rest, _ := strings.Cut(event, "id: ")
	id, _, _ := strings.Cut(rest, "\n")
	return id
}

func (s *site) resume(session, id string) reply {
	return s.do(s.t.Context(), "GET", "/mcp", "", session, "Last-Event-ID: "+id)
}

func TestACallGoesOnAndIsResumedAfterItsStreamDrops(t *testing.T) {
	for _, revision := range []string{march, june, november} {
		f := newFixture(t)
		f.dispatcher.AddTool(mcp.NewTool("steps"), func(ctx context.Context, r mcp.CallToolRequest) (*mcp.CallToolResult, error) {
			for _, step := range []string{"first", "second"} {
				_ = f.dispatcher.SendNotificationToClient(ctx, "notifications/message", map[string]any{"data": step})
			}
			return f.dispatcher.GetTool("block").Handler(ctx, r)
		})
		s := f.listen(Access{})
		session := s.session(revision)
		ctx, drop := context.WithCancel(t.Context())
		r := s.do(ctx, "POST", "/mcp", frameOf("1", "tools/call", `"name":"steps"`), session)
		if revision == november {
			r.nextID(t, "retry: ", "data:\n")
		}
		first := r.nextID(t, "first")
		drop()
		s.post(frameOf("2", "tools/call", `"name":"progress"`, `"progressToken":1`), session).text()

		superseded := s.resume(session, first)
		second := superseded.nextID(t, "second")
		resumed := s.resume(session, second)
		check(t, superseded.text(), "!data")
		close(f.release)
		last := resumed.nextID(t, "released")
		check(t, resumed.text(), "!data")

		check(t, s.resume(session, first).text(), "!first", "second", "released", "!progress")
		check(t, s.resume(session, last).String(), "HTTP 410", "has ended")
		check(t, s.resume(s.session(revision), first).String(), "HTTP 400", "no event of this session")
		for _, id := range []string{"other", first + "0", first + "x"} {
			check(t, s.resume(session, id).String(), "HTTP 400", "no event of this session")
		}
	}
}

func TestAStandingStreamIsResumed(t *testing.T) {
	s := newFixture(t).listen(Access{})
	session := s.session(november)
	r := s.do(t.Context(), "GET", "/mcp", "", session)
	start := r.nextID(t, "data:\n")
	s.dispatcher.SendNotificationToAllClients("notifications/one", nil)
	r.nextID(t, "notifications/one")
	resumed := s.resume(session, start)
	resumed.nextID(t, "notifications/one")
	check(t, r.text(), "!data")
	s.dispatcher.SendNotificationToAllClients("notifications/two", nil)
	resumed.nextID(t, "notifications/two")
}

func TestAStreamWithAGapIsNotResumed(t *testing.T) {
	f := newFixture(t)
	f.limits.replay.events = 10
	s := f.listen(Access{})
	session := s.session(november)
	r := s.post(frameOf("1", "tools/call", `"name":"progress"`, `"progressToken":1`), session)
	start := r.nextID(t)
	r.text()
	check(t, s.resume(session, start).String(), "HTTP 410", "no longer kept")
}

func TestTheReconnectionFixtureDisconnectsOnlyWhereClientsExpectIt(t *testing.T) {
	s := taskFixture(t).listen(Access{})
	request := frameOf("1", "tools/call", `"name":"test_reconnection"`)
	check(t, s.post(request, s.session(june)).text(), `"result"`)
	session := s.session(november)
	r := s.post(request, session)
	start := r.nextID(t, "retry: ")
	check(t, r.text(), "!result")
	check(t, s.resume(session, start).text(), `"id":1,"result"`)
}

func TestTheReplayBufferIsLimitedInBytesAndAge(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		b := newReplayBuffer(replayLimits{events: 100, bytes: 40, age: time.Minute})
		s := b.newStream("session", false)
		for i, size := range []int{10, 10, 10, 10, 10, 11} {
			b.add(s, i+1, make([]byte, size))
		}
		kept := b.after(s, 0)
		if len(kept) != 4 || kept[0].number != 2 {
			t.Errorf("kept %v; want events 2 to 5", kept)
		}
		b.leave(s, true)
		time.Sleep(time.Minute)
		_, _, fault := b.enter("session", s.eventID(6))
		if fault == nil || b.bytes != 0 || len(b.streams) != 0 {
			t.Errorf("after its time, the buffer has %d bytes and %d streams", b.bytes, len(b.streams))
		}
	})
}
