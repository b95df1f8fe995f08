package script

import (
	"fmt"

	"github.com/mcpconform/mcpconform/internal/mcp/auth"
	"github.com/mcpconform/mcpconform/internal/mcp/spec"
	"github.com/mcpconform/mcpconform/internal/target/session"
	"github.com/mcpconform/mcpconform/internal/text/jsonval"
	"github.com/mcpconform/mcpconform/internal/text/suggest"
)

// errNeedsHTTP ends a scenario over stdio that uses what only HTTP has.
const errNeedsHTTP = skip("needs transport:http,sse")

// conversation is what a scenario has of one user.
type conversation struct {
	session    *session.Session
	inbox      inbox
	background map[string]*pending
}

func newConversation(s *session.Session) conversation {
	return conversation{s, newInbox(s.Client.Conn().Log().Len()), map[string]*pending{}}
}

func (s *state) park() {
	if s.parked == nil {
		s.parked = map[string]conversation{}
	}
	s.parked[s.user] = conversation{s.session, s.inbox, s.background}
}

func (s *state) resume(user string, c conversation) {
	s.user = user
	s.session = c.session
	s.inbox = c.inbox
	s.background = c.background
}

// identity returns the user that a word names, directly or as a variable. The run's own has the name "".
func (s *state) identity(word string) (string, *auth.Identity, error) {
	if s.env.Facts.Transport == spec.Stdio {
		return "", nil, errNeedsHTTP
	}
	value, err := s.value(word)
	if err != nil {
		return "", nil, err
	}
	name, isText := value.(string)
	if name == auth.OwnName {
		name = ""
	}
	identity := s.session.Server.Identity(name)
	if identity == nil || !isText {
		return "", nil, fmt.Errorf("the project file names no user %s under identities%s", jsonval.Show(value), suggest.Hint(name, s.env.Facts.Identities))
	}
	return name, identity, nil
}

// become goes on in a user's conversation, which is opened if there is none yet.
func (s *state) become(word string) error {
	name, identity, err := s.identity(word)
	if err != nil {
		return err
	}
	s.park()
	next, isOpen := s.parked[name]
	if !isOpen {
		joined, err := s.env.Join(s.ctx, s.session.Server, identity, s.scenario.Features)
		if err != nil {
			return fmt.Errorf("as %s: %w", name, err)
		}
		next = newConversation(joined)
	}
	s.resume(name, next)
	return nil
}
