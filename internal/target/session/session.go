// Package session holds a judged conversation with the server under test: how
// to start one, what is known of the server beforehand, and what is found in it.
package session

import (
	"cmp"
	"context"
	"slices"

	"github.com/mcpconform/mcpconform/internal/mcp/auth"
	"github.com/mcpconform/mcpconform/internal/mcp/client"
	"github.com/mcpconform/mcpconform/internal/mcp/judge"
	"github.com/mcpconform/mcpconform/internal/mcp/wire"
	"github.com/mcpconform/mcpconform/internal/target"
	"github.com/mcpconform/mcpconform/internal/target/sdk"
)

// Session is a conversation and the judge that follows it.
type Session struct {
	Client *client.Client
	Server *target.Server
	Judge  *judge.Judge
	Facts  *Facts

	Identity *auth.Identity // nil over stdio

	Greeting *client.Reply // the reply that opened the conversation; nil until then

	// Unreported holds findings that the next review returns first. They are from before the session changed hands.
	Unreported []Finding

	calls    *Calls
	reviewed int // how many events the judge has seen
	examined int // how many Died has seen
}

// Review returns the findings in the frames that have come since the last review.
// The first of each root cause has the frames around it.
func (s *Session) Review(final bool) (findings []Finding) {
	events, _ := s.Client.Conn().Log().Since(s.reviewed)
	s.reviewed += len(events)
	s.calls.note(events)
	findings = s.Unreported
	s.Unreported = nil
	repeats := repeatCounter{}
	for _, found := range s.Judge.Review(events, final) {
		f := Finding{Finding: found}
		count, keep := repeats.add(f)
		if !keep {
			continue
		}
		if count == 1 {
			f.Events = s.Around(found)
		}
		findings = append(findings, s.Attribute(f))
	}
	return findings
}

// Attribute names the server's SDK in a finding of this conversation, if it is a default of that SDK.
func (s *Session) Attribute(f Finding) Finding {
	events, _ := s.Client.Conn().Log().Since(0)
	facts := s.Facts
	known := facts.Library.Explain(f.Finding, sdk.Conversation{Transport: facts.Transport, Capabilities: facts.Capabilities, Tools: facts.Tools, Events: events})
	if known != nil {
		f.SDK = facts.Library.Name
		f.Setting = known.Setting
	}
	return f
}

// How many events a finding keeps on each side of its own.
const (
	eventsBefore = 24
	eventsAfter  = 6
)

// Around returns the events near a finding's own, or else the latest.
func (s *Session) Around(f judge.Finding) []*wire.Event {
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
	return s.Greeting != nil && s.Client.Conn().Log().End() == nil && !s.Server.Exited()
}

// End closes the conversation and stops its server.
func (s *Session) End(ctx context.Context) {
	s.Client.Close(ctx)
	s.Server.Stop()
}
