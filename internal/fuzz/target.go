package fuzz

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/mcpconform/mcpconform/internal/mcp/client"
	"github.com/mcpconform/mcpconform/internal/mcp/spec"
	"github.com/mcpconform/mcpconform/internal/script"
	"github.com/mcpconform/mcpconform/internal/target/profile"
	"github.com/mcpconform/mcpconform/internal/target/session"
	"github.com/mcpconform/mcpconform/internal/text/jsonval"
	"github.com/mcpconform/mcpconform/internal/text/secret"
)

const (
	// renewAfter is how many bytes a fuzzing conversation carries before it is renewed.
	renewAfter = 16 << 20
	// maxOverflows is how many replies of one tool may be too large to judge before it is given up.
	maxOverflows = 4
)

// errNoServer marks the errors after which no other tool could be fuzzed either.
var errNoServer = errors.New("the server is gone")

// fuzzTarget is the server as the fuzzing of one tool sees it. An error from any
// of its methods means that the tool cannot be judged any further.
type fuzzTarget struct {
	launcher *session.Launcher
	facts    *session.Facts
	secrets  *secret.Set
	note     func(format string, args ...any)
	tool     string

	session *session.Session
	folder  string
	counted int // the events that are in bytes
	bytes   int

	overflows int
}

func (t *fuzzTarget) begin(ctx context.Context) (err error) {
	t.folder, err = t.launcher.NewDir()
	if err != nil {
		return err
	}
	work := filepath.Join(t.folder, "work")
	if err := os.Mkdir(work, 0o700); err != nil {
		return err
	}
	t.session, err = t.launcher.Connect(ctx, t.facts, work)
	if err != nil {
		return err
	}
	t.counted, t.bytes = 0, 0
	if _, err := t.session.Client.Open(ctx, t.session.Server.StartTimeout()); err != nil {
		return err
	}
	if err := t.probe(ctx); err != nil {
		return fmt.Errorf("%s before any call: %w", t.facts.Revision.Probe(), err)
	}
	for _, f := range t.session.Review(false) {
		t.note("the server breaks %s without any call; conformance run reports such faults", f.Rule.ID)
	}
	return nil
}

func (t *fuzzTarget) probe(ctx context.Context) error {
	_, err := t.session.Client.Do(ctx, client.Request{Method: t.facts.Revision.Probe()})
	return err
}

// call makes a call and then a harmless request, opening a conversation if there is none.
func (t *fuzzTarget) call(ctx context.Context, args jsonval.Object) (r reaction, err error) {
	if t.session == nil {
		if err := t.begin(ctx); err != nil {
			return r, fmt.Errorf("%w: %w", errNoServer, err)
		}
	}
	c := t.session.Client
	began := time.Now()
	_, err = c.Complete(ctx, c.Start(t.facts.ToolCall(t.tool, args, nil)), t.launcher.Timeout)
	r.Took = time.Since(began)
	r.TimedOut = client.TimedOut(err)
	if err == nil {
		err = t.probe(ctx)
	}
	r.Faults = t.review(false)
	if log := c.Conn().Log(); log.Overflowed() {
		end := log.End()
		t.overflows++
		if t.overflows == maxOverflows {
			return r, end.Err
		}
		t.note("a reply of %s was not judged: %s", jsonval.Show(t.tool), end.Note)
		return reaction{Full: true}, nil
	}
	events, _ := c.Conn().Log().Since(t.counted)
	for _, e := range events {
		t.counted = e.Seq
		t.bytes += len(e.Data)
	}
	r.Full = t.bytes > renewAfter
	_, r.Silent = errors.AsType[*client.NoReply](err)
	if r.Silent {
		return r, nil
	}
	return r, err
}

// end ends the conversation, if any. With linger it first waits for late faults.
func (t *fuzzTarget) end(ctx context.Context, linger bool) (faults []Fault) {
	if t.session == nil {
		return nil
	}
	if linger {
		select {
		case <-time.After(lingerTime):
			_ = t.probe(ctx) // the judge sees any fault in this
		case <-ctx.Done():
		}
		faults = t.review(true)
	}
	t.session.End(ctx)
	t.session = nil
	session.RemoveDir(t.folder)
	return faults
}

func (t *fuzzTarget) review(final bool) []Fault {
	findings := t.session.Review(final)
	for i := range findings {
		if t.session.Died() {
			findings[i].Stderr = t.session.Server.Stderr()
		}
	}
	return faultsOfCalls(findings)
}

// faultsOfCalls leaves out what is wrong with the replies to other requests.
func faultsOfCalls(findings []session.Finding) (faults []Fault) {
	for _, f := range findings {
		otherRequest := f.Sent != nil && !isPartOfCall(jsonval.String(f.Sent.Value, "method"))
		silent := f.Rule.ID == spec.RuleResponse || client.TimedOut(f.Err)
		if f.Rule.ID != spec.RuleTrouble && (silent || !otherRequest) {
			faults = append(faults, Fault{Finding: f, Late: otherRequest, Hang: silent && client.TimedOut(f.Err)})
		}
	}
	return faults
}

func isPartOfCall(method string) bool {
	return method == "tools/call" || strings.HasPrefix(method, "tasks/")
}

func (t *fuzzTarget) scenario(c Case, about string) string {
	p := t.launcher.Profile
	return t.secrets.Redact(c.Scenario(about, p != nil && p.Name != profile.Reference))
}

// replay runs, on a fresh server, the very scenario that would be saved for a case.
func (t *fuzzTarget) replay(ctx context.Context, c Case) ([]Fault, error) {
	scenario, err := script.Parse(suiteName, suiteName, []byte(t.scenario(c, "")), script.Library{Rules: t.launcher.Rules})
	if err != nil {
		return nil, err
	}
	dir, err := t.launcher.NewDir()
	if err != nil {
		return nil, err
	}
	defer session.RemoveDir(dir)
	outcome := scenario.Run(ctx, script.Env{
		Facts: t.facts, Dir: dir, Timeout: t.launcher.Timeout, Profile: t.launcher.Profile,
		Connect: func(ctx context.Context, work string, _, _ []string) (*session.Session, error) {
			return t.launcher.Connect(ctx, t.facts, work)
		},
		Release: func(ctx context.Context, s *session.Session) { s.End(ctx) },
	})
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	findings := session.Trim(outcome.Findings)
	atConnect := func(f session.Finding) bool { return f.Line <= ConnectLine }
	if n := len(findings); outcome.Stopped && n > 0 && atConnect(findings[n-1]) {
		return nil, fmt.Errorf("%w: %s", errNoServer, findings[n-1].Message)
	}
	return faultsOfCalls(slices.DeleteFunc(findings, atConnect)), nil
}
