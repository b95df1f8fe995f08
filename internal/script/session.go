package script

import (
	"github.com/mcpconform/mcpconform/internal/client"
	"github.com/mcpconform/mcpconform/internal/judge"
	"github.com/mcpconform/mcpconform/internal/target"
)

// Session is a conversation and the judge that follows it.
type Session struct {
	Client *client.Client
	Server *target.Server
	Judge  *judge.Judge

	greeting *client.Reply // set once the conversation is open
	reviewed int
}

// Review returns the findings in the frames that have come since the last review.
func (s *Session) Review(final bool) []judge.Finding {
	events, _ := s.Client.Conn().Log().Since(s.reviewed)
	s.reviewed += len(events)
	return s.Judge.Review(events, final)
}

// Usable reports whether another scenario could go on with the conversation.
func (s *Session) Usable() bool {
	return s.greeting != nil && s.Client.Conn().Log().End() == nil && !s.Server.Exited()
}
