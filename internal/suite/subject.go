package suite

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/mcpconform/mcpconform/internal/fuzz"
	"github.com/mcpconform/mcpconform/internal/mcp/client"
	"github.com/mcpconform/mcpconform/internal/mcp/judge"
	"github.com/mcpconform/mcpconform/internal/mcp/spec"
	"github.com/mcpconform/mcpconform/internal/script"
	"github.com/mcpconform/mcpconform/internal/target/profile"
	"github.com/mcpconform/mcpconform/internal/text/jsonval"
)

// renewAfter is how many bytes a fuzzing conversation carries before it is renewed.
const renewAfter = 16 << 20

// errNoServer marks the errors after which no other tool could be fuzzed either.
var errNoServer = errors.New("the server is gone")

// subject is the server as the fuzzing of one tool sees it.
type subject struct {
	*worker
	tool string

	session *script.Session
	folder  string
	counted int // the events that are in bytes
	bytes   int

	overflows int
}

func (s *subject) begin(ctx context.Context) (err error) {
	if s.folder, err = s.scenarioDir(); err != nil {
		return err
	}
	work := filepath.Join(s.folder, "work")
	if err := os.Mkdir(work, 0o700); err != nil {
		return err
	}
	server, err := s.startServer(ctx, work, script.DataDir(work))
	if err != nil {
		return err
	}
	if s.session, err = s.open(ctx, server, s.facts.Revision, s.facts.Transport, s.known); err != nil {
		server.Stop()
		return err
	}
	s.counted, s.bytes = 0, 0
	if _, err = s.session.Client.Open(ctx, s.cfg.StartTimeout); err != nil {
		return err
	}
	if err := s.probe(ctx); err != nil {
		return fmt.Errorf("%s before any call: %w", s.facts.Revision.Probe(), err)
	}
	for _, f := range s.session.Review(false) {
		s.note("the server breaks %s without any call; conformance run reports such faults", f.Rule)
	}
	return nil
}

func (s *subject) probe(ctx context.Context) error {
	_, err := s.session.Client.Do(ctx, client.Request{Method: s.facts.Revision.Probe()})
	return err
}

// Call implements fuzz.Subject.
func (s *subject) Call(ctx context.Context, args jsonval.Object) (r fuzz.Reaction, err error) {
	if s.session == nil {
		if err := s.begin(ctx); err != nil {
			return r, fmt.Errorf("%w: %w", errNoServer, err)
		}
	}
	c, began := s.session.Client, time.Now()
	_, err = c.Complete(ctx, c.Start(client.Request{Method: "tools/call", Params: jsonval.Object{"name": s.tool, "arguments": args}}), s.cfg.Timeout)
	r.Took = time.Since(began)
	if silence, ok := errors.AsType[*client.NoReply](err); ok {
		r.TimedOut = silence.TimedOut
	} else if err == nil {
		err = s.probe(ctx)
	}
	r.Faults = s.review(false)
	if log := c.Conn().Log(); log.Overflowed() {
		end := log.End()
		if s.overflows++; s.overflows == maxOverflows {
			return r, errors.New(end.Note)
		}
		s.note("a reply of %s was not judged: %s", jsonval.Show(s.tool), end.Note)
		return fuzz.Reaction{Full: true}, nil
	}
	events, _ := c.Conn().Log().Since(s.counted)
	for _, e := range events {
		s.counted, s.bytes = e.Seq, s.bytes+len(e.Data)
	}
	r.Full = s.bytes > renewAfter
	if _, r.Silent = errors.AsType[*client.NoReply](err); r.Silent {
		return r, nil
	}
	return r, err
}

// End implements fuzz.Subject.
func (s *subject) End(ctx context.Context, linger bool) (faults []fuzz.Fault) {
	if s.session == nil {
		return nil
	}
	if linger {
		select {
		case <-time.After(fuzz.Linger):
			_ = s.probe(ctx) // the judge sees any fault in this
		case <-ctx.Done():
		}
		faults = s.review(true)
	}
	s.session.Client.Close(ctx)
	s.session.Server.Stop()
	s.session = nil
	removeAll(s.folder)
	return faults
}

func (s *subject) review(final bool) []fuzz.Fault {
	findings := s.session.Review(final)
	for i := range findings {
		if s.session.Died() {
			findings[i].Stderr = s.session.Server.Stderr()
		}
	}
	return faultsOfCalls(findings)
}

// faultsOfCalls leaves out what is wrong with the replies to other requests.
func faultsOfCalls(findings []script.Finding) (faults []fuzz.Fault) {
	for _, f := range findings {
		other, silent := isAboutOtherRequest(f.Finding), f.Rule == spec.RuleResponse
		if f.Rule != spec.RuleTrouble && (silent || !other) {
			faults = append(faults, fuzz.Fault{Finding: f, Late: other, Hang: silent && strings.Contains(f.Message, "nothing came within")})
		}
	}
	return faults
}

func isAboutOtherRequest(f judge.Finding) bool {
	return f.Sent != nil && jsonval.String(f.Sent.Value, "method") != "tools/call"
}

func (s *subject) scenario(c fuzz.Case, about string) string {
	return s.secrets.Redact(c.Scenario(about, s.profile != nil && s.profile.Name != profile.Reference))
}

// Replay implements fuzz.Subject. It runs the very scenario that would be saved, as run would.
func (s *subject) Replay(ctx context.Context, c fuzz.Case) ([]fuzz.Fault, error) {
	parsed, err := script.Parse(fuzzSuite, fuzzSuite, []byte(s.scenario(c, "")), nil)
	if err != nil {
		return nil, err
	}
	a := s.newAttempt(&Scenario{Scenario: parsed, Suite: fuzzSuite})
	s.attempt(ctx, a)
	s.stop(ctx)
	atConnect := func(f script.Finding) bool { return f.Line <= fuzz.ConnectLine }
	if n := len(a.Findings); a.Stopped && n > 0 && atConnect(a.Findings[n-1]) {
		return nil, fmt.Errorf("%w: %s", errNoServer, a.Findings[n-1].Message)
	}
	return faultsOfCalls(slices.DeleteFunc(a.Findings, atConnect)), ctx.Err()
}
