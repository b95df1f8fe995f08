package suite

import (
	"context"
	"fmt"
	"os"
	"path"
	"slices"
	"time"

	"github.com/mcpconform/mcpconform/internal/golden"
	"github.com/mcpconform/mcpconform/internal/mcp/client"
	"github.com/mcpconform/mcpconform/internal/mcp/judge"
	"github.com/mcpconform/mcpconform/internal/mcp/spec"
	"github.com/mcpconform/mcpconform/internal/script"
	"github.com/mcpconform/mcpconform/internal/target"
	"github.com/mcpconform/mcpconform/internal/target/claudecli"
	"github.com/mcpconform/mcpconform/internal/text/jsonval"
)

// worker runs scenarios one after another, with at most one server at a time.
type worker struct {
	*lane
	known judge.Known
	dir   string // holds the folders of its scenarios

	server *target.Server
	shared bool // the server may serve the next scenario too

	// Over stdio a shared server has one conversation, which is kept between scenarios.
	kept     *script.Session
	features []string
	lastUser *attempt
}

func (l *lane) newWorker() *worker {
	known := judge.Known{Capabilities: l.facts.Capabilities, Tools: map[string]jsonval.Object{}, Schemas: &l.schemas}
	for _, tool := range l.facts.Lists["tools"] {
		known.Tools[jsonval.String(tool, "name")] = jsonval.Map(tool)
	}
	return &worker{lane: l, known: known}
}

func (w *worker) attempt(ctx context.Context, a *attempt) {
	began := time.Now()
	dir, err := w.scenarioDir()
	if err != nil {
		a.Findings = []script.Finding{trouble(err)}
		return
	}
	defer removeAll(dir)
	s, unreachable := a.scenario, false
	a.Outcome = s.Run(ctx, script.Env{
		Facts: w.facts, Dir: dir, Starts: len(w.cfg.Command) > 0, Timeout: w.timeout(s), Profile: w.profile, Fixtures: s.fixtures,
		Golden: func(name string, value any, masks []golden.Mask) error {
			store, folder := w.stores.of(s)
			return store.Check(path.Join(folder, name), string(w.facts.Revision), value, masks)
		},
		Connect: func(ctx context.Context, work string, features, env []string) (*script.Session, error) {
			session, err := w.connect(ctx, a, work, features, env)
			unreachable = err != nil
			return session, err
		},
		Release: w.release,
	})
	if ctx.Err() != nil {
		a.Outcome = script.Outcome{Skip: "interrupted"}
	}
	a.Findings = lighten(a.Findings)
	w.learnt.noteFindings(a.Findings)
	if a.Stalled = a.Stalled || unreachable; a.Stalled {
		w.stop(ctx) // it may be stuck, and the next scenario deserves a fair start
	}
	a.took = time.Since(began)
}

// timeout is how long a scenario waits for a reply. What tools take cannot be told from other replies.
func (w *worker) timeout(s *Scenario) time.Duration {
	callsTools := func(n script.Need) bool { return n.Kind == "tool" || len(w.facts.Allowed) > 0 }
	if !s.isProtocol() || slices.ContainsFunc(s.Needs, callsTools) {
		return w.cfg.Timeout
	}
	timeout := w.learnt.pace.Timeout(w.cfg.Timeout)
	if timeout < w.cfg.Timeout {
		w.learnt.hurried.Store(true)
	}
	return timeout
}

func (w *worker) scenarioDir() (dir string, err error) {
	if w.dir == "" {
		if w.dir, err = os.MkdirTemp(w.scratch, ""); err != nil {
			return "", err
		}
	}
	return os.MkdirTemp(w.dir, "")
}

// canShare reports whether a scenario may use a server that others have used.
func (w *worker) canShare(s *Scenario) bool {
	stdio := w.facts.Transport == spec.Stdio
	switch {
	case s.Alone && (stdio || s.isBehaviour()):
		return false
	case s.isProtocol():
		return true
	case w.profile != nil:
		return w.profile.Shared
	}
	return !stdio
}

func (w *worker) connect(ctx context.Context, a *attempt, work string, features, env []string) (*script.Session, error) {
	share, modern := w.canShare(a.scenario) && env == nil, w.facts.Revision.Modern()
	if a.scenario.isProtocol() && len(features) > 0 && !modern {
		features = []string{"elicitation", "roots", "sampling"} // so that one handshake serves them all
	}
	if share && w.kept != nil && w.kept.Usable() && !w.kept.Client.Conn().Log().Worn() && (modern || slices.Equal(features, w.features)) {
		w.kept.Client.Declare(features)
		w.lastUser = a
		return w.kept, nil
	}
	if !share || !w.shared || w.kept != nil || w.server.Exited() {
		w.stop(ctx)
		data := script.DataDir(work)
		if share {
			work, data = w.dir, w.dir+"-data"
		}
		server, err := w.startServer(ctx, work, data, env...)
		if err != nil {
			return nil, err
		}
		w.server, w.shared = server, share
	}
	if a.scenario.isProtocol() {
		w.server.SetStartTimeout(w.learnt.pace.StartTimeout(w.cfg.StartTimeout, w.cfg.Timeout))
	}
	opts := w.clientOptions(w.facts.Revision)
	opts.Timeout = w.timeout(a.scenario)
	session, err := openWith(ctx, w.server, w.facts.Transport, w.known, opts)
	if err != nil {
		return nil, err
	}
	session.Client.Declare(features)
	if share && w.facts.Transport == spec.Stdio {
		w.kept, w.features, w.lastUser = session, features, a
	}
	return session, nil
}

func (w *worker) release(ctx context.Context, s *script.Session) {
	if s == w.kept {
		if s.Usable() {
			return
		}
		w.kept = nil
	}
	s.Client.Close(ctx)
	if !w.shared || w.facts.Transport == spec.Stdio {
		w.stop(ctx)
	}
}

// stop ends the worker's server. What a kept conversation shows as it ends goes
// to the last scenario that used it.
func (w *worker) stop(ctx context.Context) {
	if w.server == nil {
		return
	}
	w.server.Stop()
	if w.kept != nil {
		w.kept.Client.Close(ctx)
		last := lighten(w.kept.Review(true))
		w.learnt.noteFindings(last)
		w.lastUser.Findings = append(w.lastUser.Findings, last...)
	}
	w.server, w.shared, w.kept = nil, false, nil
}

// startServer starts the server, confined by the profile to two folders. env lies over all else.
func (r *run) startServer(ctx context.Context, work, data string, env ...string) (*target.Server, error) {
	if r.profile.UsesStandIn() {
		if err := r.standIn.Install(claudecli.In(data)); err != nil {
			return nil, err
		}
	}
	confined, err := r.profile.Confine(ctx, *r.target, work, data)
	if err != nil {
		return nil, err
	}
	confined.Env, confined.Habits = slices.Concat(confined.Env, env), &r.learnt.habits
	return confined.Start(ctx)
}

const cannotOpenSSE = "cannot open the HTTP+SSE stream: "

// open begins a conversation in which nothing has been said yet.
func (r *run) open(ctx context.Context, server *target.Server, rev spec.Revision, over spec.Transport, known judge.Known) (*script.Session, error) {
	known.Schemas = &r.schemas
	return openWith(ctx, server, over, known, r.clientOptions(rev))
}

func (r *run) clientOptions(rev spec.Revision) client.Options {
	return client.Options{
		Revision: rev, Timeout: r.cfg.Timeout, ListTime: client.ListTime(r.cfg.Timeout), Pace: &r.learnt.pace, Unending: r.learnt.unending[rev],
	}
}

func openWith(ctx context.Context, server *target.Server, over spec.Transport, known judge.Known, opts client.Options) (*script.Session, error) {
	ctx, cancel := context.WithTimeout(ctx, opts.Timeout)
	defer cancel()
	conn, err := server.Dial(ctx, over)
	if err != nil {
		return nil, fmt.Errorf("%s%w", cannotOpenSSE, err)
	}
	opts.Tools = known.Tools
	c := client.New(conn, opts)
	return &script.Session{Client: c, Server: server, Judge: judge.New(opts.Revision, over, known)}, nil
}
