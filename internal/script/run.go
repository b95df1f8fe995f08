package script

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/rogpeppe/go-internal/testscript"
	"github.com/rogpeppe/go-internal/txtar"

	"github.com/mcpconform/mcpconform/internal/golden"
	"github.com/mcpconform/mcpconform/internal/mcp/auth"
	"github.com/mcpconform/mcpconform/internal/proc"
	"github.com/mcpconform/mcpconform/internal/role"
	"github.com/mcpconform/mcpconform/internal/target"
	"github.com/mcpconform/mcpconform/internal/target/profile"
	"github.com/mcpconform/mcpconform/internal/target/session"
)

// A scenario may run for this long, or for this many reply timeouts if that is longer.
const (
	maxRunTime  = 10 * time.Minute
	maxTimeouts = 60
)

// interruptGrace is how long a background program may outlast its scenario.
const interruptGrace = time.Second

// Env is what a scenario runs in.
type Env struct {
	Facts   *session.Facts
	Dir     string // an empty folder, which will hold the work folder
	Starts  bool   // the runner starts the server
	Timeout time.Duration
	Profile *profile.Profile
	Subject *role.Operation   // what play calls; nil unless the scenario needs a role
	Note    func(text string) // adds a remark to the report
	// Own says that a user wrote the scenario. Its replies are then kept, and it is warned of lines that may check nothing.
	Own bool
	// KeepToSchemas skips the scenario where it would send an argument that a tool's schema lacks.
	KeepToSchemas bool
	Golden        func(name string, value any, masks []golden.Mask) error

	// Connect provides a session, which may have served other scenarios; Release
	// takes it back. With features the client has those capabilities, and
	// with env the server is a new one that has those variables.
	Connect func(ctx context.Context, work string, features, env []string) (*session.Session, error)
	Release func(ctx context.Context, s *session.Session)
	// Join opens one more conversation with a server, for another user. The scenario closes it.
	Join func(ctx context.Context, server *target.Server, identity *auth.Identity, features []string) (*session.Session, error)
}

// isGarbledReply reports whether a finding is about a reply that could not be recognised as one.
func isGarbledReply(f session.Finding) bool {
	if f.Rule.ID == "sse.framing" || f.Rule.ID == "jsonrpc.id-echo" || f.Rule.ID == "jsonrpc.decoding" {
		return true
	}
	return f.Received != nil && f.Received.Bad != nil && bytes.Contains(f.Received.Data, []byte(`"id"`)) && f.Rule.Level.Fails()
}

// Outcome is what came of running a scenario.
type Outcome struct {
	Skip     string // why it was skipped
	Findings []session.Finding
	Shown    []session.Shown
	Lacks    bool // it is about a quality, which the server lacks
	Stopped  bool // a finding ended it early
	Unopened bool // that was in connect
	Stalled  bool // that was a reply that did not come
}

// Run runs the scenario. Every process and connection that it made has ended when it returns.
func (sc *Scenario) Run(ctx context.Context, env Env) Outcome {
	limit := max(maxRunTime, maxTimeouts*env.Timeout)
	ctx, cancel := context.WithTimeoutCause(ctx, limit, fmt.Errorf("the scenario ran for more than %v", limit))
	defer cancel()
	s := newState(ctx, sc, env)
	file := filepath.Join(env.Dir, "work.txtar")
	if err := os.WriteFile(file, txtar.Format(sc.archive), 0o600); err != nil {
		s.record(err)
		return s.outcome
	}

	if err := s.startMock(); err != nil {
		s.record(err)
		return s.outcome
	}
	if s.mock != nil {
		defer s.mock.Close()
	}

	// testscript cannot be interrupted, but killing what it runs comes to the same.
	tag := proc.NewTag()
	stopKilling := context.AfterFunc(ctx, tag.Kill)
	// At the end it interrupts what runs in the background and waits, also for a program that pays no heed.
	reaper := time.AfterFunc(limit, tag.Kill)
	defer reaper.Stop()
	s.ending = func() { reaper.Reset(interruptGrace) }
	t := runAlone(s.params(file, tag, time.Now().Add(limit)))
	stopKilling()
	if sc.execs {
		tag.Kill()
	}

	switch {
	case s.stopped:
	case ctx.Err() != nil:
		s.record(context.Cause(ctx))
	case t.failed:
		s.record(builtinFailure(t.log))
	case t.skipped:
		s.outcome.Skip = t.reason
	case s.session == nil: // a condition or a stop kept it from the server, so there is nothing to pass
		s.outcome.Skip = "the scenario ended before it connected"
	}
	completed := !s.stopped && s.outcome.Skip == "" && s.reachedEnd
	if fault := s.mockFault(); fault != nil && completed {
		s.record(fault)
	}
	s.outcome.Stopped = s.stopped && !s.finished && s.outcome.Skip == ""
	s.disconnect()
	if completed {
		s.checkOffers()
	}
	return s.outcome
}

// WorkIn returns the work folder of a scenario that runs in dir. testscript names it after the script's file.
func WorkIn(dir string) string { return filepath.Join(dir, "script-work") }

func (s *state) params(file string, tag proc.Tag, deadline time.Time) testscript.Params {
	p := testscript.Params{
		Files: []string{file}, WorkdirRoot: s.env.Dir, Deadline: deadline, Condition: s.condition,
		Cmds: map[string]func(*testscript.TestScript, bool, []string){},
		Setup: func(e *testscript.Env) error {
			e.Vars = append(e.Vars, tag.Env(), "PROBE="+s.env.Facts.Revision.Probe(), "DATA="+session.DataDir(e.WorkDir))
			e.Setenv(newlineVariable, "\n")
			if s.mock != nil {
				e.Setenv(mockVariable, s.mock.URL)
			}
			e.Defer(s.ending)
			s.work = e.WorkDir
			s.vars["WORK"] = e.WorkDir
			s.vars["DATA"] = session.DataDir(e.WorkDir)
			return s.writePagedFiles()
		},
	}
	for _, c := range commands() {
		p.Cmds[c.name] = func(ts *testscript.TestScript, negated bool, args []string) {
			s.ts = ts
			s.execute(c, negated, args)
			if s.stopped {
				ts.Fatalf("stopped")
			}
		}
	}
	return p
}

func (s *state) condition(name string) (bool, error) {
	if name == endCondition {
		s.reachedEnd = true
		s.ending()
		return false, nil
	}
	if name == exportCondition {
		s.exported = append(s.exported, s.step.exports...)
		return true, nil
	}
	if number, ok := strings.CutPrefix(name, lineCondition); ok {
		i, _ := strconv.Atoi(number) // Parse wrote it
		s.step, s.repeating = s.scenario.steps[i], false
		isDue := s.step.row == nil || s.step.opens || s.step.row == s.table.row
		return isDue, s.ctx.Err()
	}
	need, err := conditionNeed(name)
	return err == nil && need.Unmet(s.env) == "", err
}
