package target

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/mcpconform/mcpconform/internal/mcp/auth"
	"github.com/mcpconform/mcpconform/internal/mcp/spec"
	"github.com/mcpconform/mcpconform/internal/mcp/wire"
)

// Server is a server that can be dialled. Over stdio it has one connection.
type Server struct {
	target   *Target
	instance instance     // nil when someone else runs the server
	client   *http.Client // nil for the usual one
	stderr   *tail
	stdio    *wire.Stdio
	stdin    io.Closer
	wg       sync.WaitGroup
	stop     sync.Once

	startTimeout time.Duration // in place of the target's, if not 0
}

// Site returns the server as one that may want credentials, or nil over stdio.
func (s *Server) Site() *auth.Site {
	if s.target.Site == nil {
		return nil
	}
	site := *s.target.Site
	site.Transport = wire.Route{Client: s.client}.Transport() // a handler has one of its own
	return &site
}

// Identity returns the user of that name, or nil. The run's own has the name "".
func (s *Server) Identity(name string) *auth.Identity { return s.target.Identities[name] }

// Dial opens a connection for an identity, which may be nil.
func (s *Server) Dial(ctx context.Context, transport spec.Transport, identity *auth.Identity, timeout time.Duration) (wire.Conn, error) {
	if transport == spec.Stdio {
		return s.stdio, nil
	}
	conn := wire.NewHTTP(s.target.URL, wire.Route{Identity: identity, Client: s.client, Limiter: s.target.Limiter})
	if transport == spec.SSE {
		if err := conn.OpenSSE(ctx, timeout); err != nil {
			conn.Close()
			return nil, err
		}
	}
	return conn, nil
}

// Command returns the words that started the server, if the runner did.
func (s *Server) Command() []string { return s.target.Command }

// Exited reports whether the runner started the server and it has ended.
func (s *Server) Exited() bool {
	if s.instance == nil {
		return false
	}
	select {
	case <-s.instance.Done():
		return true
	default:
		return false
	}
}

// WasGiven reports whether the runner started the server with a variable of this value.
func (s *Server) WasGiven(value string) bool {
	return s.instance != nil && slices.ContainsFunc(s.target.environ(), func(entry string) bool {
		return strings.HasSuffix(entry, "="+value)
	})
}

// Sets reports whether a variable is among those that are added to the server's environment.
func (s *Server) Sets(name string) bool {
	return slices.ContainsFunc(s.target.Env, func(entry string) bool { return strings.HasPrefix(entry, name+"=") })
}

// AwaitExit gives a server that has dropped a connection a moment to be seen to have ended.
func (s *Server) AwaitExit() {
	if s.instance != nil {
		s.instance.Wait(drainGrace)
	}
}

// Stderr returns the last lines that the server logged.
func (s *Server) Stderr() string {
	if s.stderr == nil {
		return ""
	}
	if s.Exited() {
		s.stderr.wait(drainGrace)
	}
	return s.stderr.String()
}

// WithStderr adds the end of the server's stderr, if there is any, to err.
func WithStderr(err error, log string) error {
	if log == "" {
		return err
	}
	return fmt.Errorf("%w\nIts stderr ended with:\n| %s", err, strings.ReplaceAll(log, "\n", "\n| "))
}

// Exit is what became of a stdio server after its stdin closed.
type Exit struct {
	Exited    bool
	Status    int
	Survivors []string // descendants that outlived it
	Unseen    bool     // there may be some, but they cannot be seen
}

// HangUp closes a stdio server's stdin and waits, at most timeout, for it and
// its descendants to end.
func (s *Server) HangUp(ctx context.Context, timeout time.Duration) Exit {
	s.stdio.HangUp()
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	select {
	case <-s.instance.Done():
	case <-ctx.Done():
		return Exit{}
	}
	s.awaitEOF()
	exit := Exit{Exited: true}
	exit.Status, _ = s.instance.ending()
	for {
		survivors, seen := s.instance.Survivors()
		exit.Survivors = survivors
		exit.Unseen = !seen
		if len(exit.Survivors) == 0 || ctx.Err() != nil {
			return exit
		}
		time.Sleep(20 * time.Millisecond)
	}
}

// Terminate asks the server alone to end, as a client does when closing stdin was not enough. Its children are left to it.
func (s *Server) Terminate() {
	if !s.Exited() {
		s.instance.interrupt()
	}
}

// Stop ends the server and everything it started, if the runner started it.
func (s *Server) Stop() {
	s.stop.Do(func() {
		if s.instance == nil {
			return
		}
		history := cmp.Or(s.target.Shutdowns, &ShutdownHistory{})
		if s.stdio != nil {
			s.stdio.HangUp()
			if history.hangUp.await(exitGrace, s.instance.Wait) {
				s.awaitEOF()
			}
			s.stdio.Disown()
		}
		history.terminate.await(termGrace, s.instance.Stop)
		if s.stdio != nil {
			s.awaitEOF()
			s.stdio.Close()
		} else if s.stdin != nil {
			s.stdin.Close()
		}
		s.wg.Wait()
		s.stderr.close(drainGrace)
	})
}

// awaitEOF lets the last of stdout reach the transcript.
func (s *Server) awaitEOF() {
	log := s.stdio.Log()
	for limit := time.After(drainGrace); ; {
		_, more := log.Since(log.Len())
		if log.End() != nil {
			return
		}
		select {
		case <-more:
		case <-limit:
			return
		}
	}
}

// watch notices a crash that leaves a child holding stdout open. A clean exit
// is different: a launcher may leave the serving to its child.
func (s *Server) watch() {
	<-s.instance.Done()
	if status, _ := s.instance.ending(); status != 0 {
		if s.awaitEOF(); s.stdio.Log().End() == nil {
			s.stdio.Close()
		}
	}
}

func (s *Server) explainEOF() string {
	if s.instance.Wait(drainGrace) {
		_, how := s.instance.ending()
		return fmt.Sprintf("the server ended (%s)", how)
	}
	return "the server closed its stdout"
}

// StartTimeout is how long the server may take over its first reply.
func (s *Server) StartTimeout() time.Duration { return cmp.Or(s.startTimeout, s.target.StartTimeout) }

// SetStartTimeout replaces the target's start timeout for later conversations.
func (s *Server) SetStartTimeout(d time.Duration) { s.startTimeout = d }
