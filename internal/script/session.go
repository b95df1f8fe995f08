package script

import (
	"cmp"
	"slices"

	"github.com/mcpconform/mcpconform/internal/mcp/client"
	"github.com/mcpconform/mcpconform/internal/mcp/judge"
	"github.com/mcpconform/mcpconform/internal/mcp/wire"
	"github.com/mcpconform/mcpconform/internal/target"
)

// Session is a conversation and the judge that follows it.
type Session struct {
	Client *client.Client
	Server *target.Server
	Judge  *judge.Judge

	greeting *client.Reply // set once the conversation is open
	reviewed int           // the events that the judge has had
	examined int           // and those that Died has
}

// MaxRepeats is how often one fault is counted in a scenario. Faulty definitions are all counted.
const MaxRepeats = 1000

// Review returns the findings in the frames that have come since the last review.
// The first of each root cause has the frames around it.
func (s *Session) Review(final bool) (findings []Finding) {
	events, _ := s.Client.Conn().Log().Since(s.reviewed)
	s.reviewed += len(events)
	repeats := map[[2]string]int{}
	for _, found := range s.Judge.Review(events, final) {
		f, root := Finding{Finding: found}, [2]string{found.Rule, found.Cause}
		if repeats[root]++; repeats[root] > MaxRepeats && !f.Standing {
			continue
		}
		if repeats[root] == 1 {
			f.Events = s.around(found)
		}
		findings = append(findings, f)
	}
	return findings
}

// How many events a finding keeps on each side of its own.
const (
	eventsBefore = 24
	eventsAfter  = 6
)

// around returns the events near a finding's own, or else the latest.
func (s *Session) around(f judge.Finding) []*wire.Event {
	all, _ := s.Client.Conn().Log().Since(0)
	at := len(all)
	if own := cmp.Or(f.Received, f.Sent); own != nil {
		at = min(at, own.Seq)
	}
	var near []*wire.Event
	from := max(0, at-1-eventsBefore)
	if f.Sent != nil && f.Sent.Seq <= from {
		near = append(near, f.Sent)
	}
	return append(near, all[from:min(len(all), at+eventsAfter)]...)
}

// Died reports whether the server's process has ended. Over HTTP a broken
// connection is the first sign of that, and comes before the exit status.
func (s *Session) Died() bool {
	events, _ := s.Client.Conn().Log().Since(s.examined)
	s.examined += len(events)
	broken := func(e *wire.Event) bool {
		return (e.Kind == wire.Ended || e.Kind == wire.Closed) && e.Note != "" && !e.ByClient
	}
	if slices.ContainsFunc(events, broken) {
		s.Server.AwaitExit()
	}
	return s.Server.Exited()
}

// Usable reports whether another scenario could go on with the conversation.
func (s *Session) Usable() bool {
	return s.greeting != nil && s.Client.Conn().Log().End() == nil && !s.Server.Exited()
}
