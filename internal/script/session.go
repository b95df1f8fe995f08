package script

import (
	"slices"

	"github.com/mcpconform/mcpconform/internal/client"
	"github.com/mcpconform/mcpconform/internal/judge"
	"github.com/mcpconform/mcpconform/internal/target"
	"github.com/mcpconform/mcpconform/internal/wire"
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

// Review returns the findings in the frames that have come since the last review.
func (s *Session) Review(final bool) []judge.Finding {
	events, _ := s.Client.Conn().Log().Since(s.reviewed)
	s.reviewed += len(events)
	return s.Judge.Review(events, final)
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
