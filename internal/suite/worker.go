package suite

import (
	"context"
	"os"
	"path"
	"slices"
	"time"

	"github.com/mcpconform/mcpconform/internal/golden"
	"github.com/mcpconform/mcpconform/internal/mcp/auth"
	"github.com/mcpconform/mcpconform/internal/mcp/spec"
	"github.com/mcpconform/mcpconform/internal/role"
	"github.com/mcpconform/mcpconform/internal/script"
	"github.com/mcpconform/mcpconform/internal/target"
	"github.com/mcpconform/mcpconform/internal/target/session"
)

// worker runs scenarios one after another, with at most one server at a time.
type worker struct {
	run      *run
	launcher *session.Launcher
	facts    *session.Facts
	dir      string // holds the folders of its scenarios

	server *target.Server
	shared bool // the server may serve the next scenario too

	served  []*job // by that server
	adopted bool   // that server is detection's
	harmed  bool   // it has been sent what may harm it
	wary    bool   // something has failed, so a scenario that may harm a server gets one of its own

	// Over stdio a shared server has one conversation, which is kept between scenarios.
	kept     *session.Session
	features []string
	lastUser *job
}

func newWorker(r *run, facts *session.Facts) *worker {
	return &worker{run: r, launcher: r.launcher, facts: facts}
}

// adopt takes over the conversation that detection has left open, if there is one for this revision.
func (w *worker) adopt() {
	if w.run.kept == nil || w.run.keptFor != w.facts {
		return
	}
	w.kept = w.run.kept
	w.run.kept = nil
	w.server = w.kept.Server
	w.shared = true
	w.adopted = true
}

// do runs a job and fills in its result. It is skipped only if it is on every subject.
func (w *worker) do(ctx context.Context, j *job) {
	began := time.Now()
	judged := false
	for _, subject := range j.subjects {
		outcome := w.runOn(ctx, j, subject)
		findings := session.Trim(outcome.Findings)
		w.run.limits.add(findings)
		j.result.Findings = append(j.result.Findings, findings...)
		j.result.Shown = append(j.result.Shown, outcome.Shown...)
		if outcome.Skip == "" {
			w.run.limits.noteOpening(outcome.Unopened)
		}
		w.wary = w.wary || slices.ContainsFunc(findings, isGrave)
		j.unopened = outcome.Unopened
		j.result.Stopped = j.result.Stopped || outcome.Stopped
		if j.result.Skip == "" || outcome.Lacks {
			j.result.Skip = outcome.Skip
		}
		j.result.Lacks = j.result.Lacks || outcome.Lacks
		judged = judged || outcome.Skip == ""
		if outcome.Stalled {
			j.stalled = true
			w.stop(ctx) // it may be stuck, and the next scenario deserves a fair start
		}
	}
	if judged && !j.result.Lacks && ctx.Err() == nil {
		j.result.Skip = ""
	}
	j.result.Took = time.Since(began)
}

func (w *worker) runOn(ctx context.Context, j *job, subject *role.Operation) script.Outcome {
	dir, err := w.scenarioDir()
	if err != nil {
		return script.Outcome{Findings: []session.Finding{session.Trouble(w.launcher.Rules, err)}}
	}
	defer session.RemoveDir(dir)
	s := j.scenario
	unreachable := false
	outcome := s.Run(ctx, script.Env{
		Facts: w.facts, Dir: dir, Starts: w.run.settings.Starts(), Timeout: w.timeout(s), Profile: w.launcher.Profile,
		Subject: subject, Own: !s.builtin, KeepToSchemas: s.isBehaviour(),
		Note: func(text string) { w.run.results.Note("%s", text) },
		Golden: func(name string, value any, masks []golden.Mask) error {
			store, folder := w.run.goldens.of(s)
			return store.Check(path.Join(folder, name), string(w.facts.Revision), value, masks)
		},
		Connect: func(ctx context.Context, work string, features, env []string) (*session.Session, error) {
			opened, err := w.connect(ctx, j, w.canShare(s, subject) && env == nil, work, features, env)
			unreachable = err != nil
			return opened, err
		},
		Release: func(ctx context.Context, s *session.Session) { w.release(ctx, j, s) },
		Join: func(ctx context.Context, server *target.Server, identity *auth.Identity, features []string) (*session.Session, error) {
			opened, err := w.launcher.OpenAs(ctx, server, identity, w.facts, session.Waits{Reply: w.timeout(s)})
			if err == nil {
				opened.Client.Declare(features)
			}
			return opened, err
		},
	})
	if ctx.Err() != nil {
		outcome = script.Outcome{Skip: "interrupted"}
	}
	outcome.Stalled = outcome.Stalled || unreachable
	return outcome
}

// timeout is how long a scenario waits for a reply. What tools take cannot be told from other replies.
func (w *worker) timeout(s *Scenario) time.Duration {
	whole := w.launcher.Timeout
	callsTools := func(n script.Need) bool { return n.Kind == "tool" || len(w.facts.Allowed) > 0 }
	if !s.isProtocol() || slices.ContainsFunc(s.Needs, callsTools) {
		return whole
	}
	timeout := w.launcher.Pace.Timeout(whole)
	if timeout < whole {
		w.run.limits.shortened.Store(true)
	}
	return timeout
}

func (w *worker) scenarioDir() (dir string, err error) {
	if w.dir == "" {
		w.dir, err = w.launcher.NewDir()
		if err != nil {
			return "", err
		}
	}
	return os.MkdirTemp(w.dir, "")
}

// canShare reports whether a scenario may use a server that others have used.
func (w *worker) canShare(s *Scenario, subject *role.Operation) bool {
	stdio := w.facts.Transport == spec.Stdio
	switch {
	case s.MayHarm && s.isProtocol() && !w.wary:
		return true
	case s.Alone && (stdio || s.isBehaviour()):
		return false
	case s.isProtocol():
		return true
	case subject != nil: // the others count on new folders and an empty store
		return subject.OnlyReads()
	case w.launcher.Profile != nil:
		return w.launcher.Profile.Shared
	}
	return !stdio && !w.launcher.Target.InProcess() && !w.run.settings.NamesFolders()
}

// canResume reports whether the kept conversation can serve a client with these features.
func (w *worker) canResume(features []string) bool {
	if w.kept == nil || !w.kept.Usable() || w.kept.Client.Conn().Log().NearLimit() {
		return false
	}
	return w.facts.Revision.Modern() || slices.Equal(features, w.features)
}

func (w *worker) connect(ctx context.Context, j *job, share bool, work string, features, env []string) (*session.Session, error) {
	s := j.scenario
	if s.isProtocol() && len(features) > 0 && !w.facts.Revision.Modern() {
		features = []string{"elicitation", "roots", "sampling"} // so that one handshake serves them all
	}
	if w.harmed && (!s.MayHarm || w.wary) && w.facts.Transport == spec.Stdio {
		w.stop(ctx)
	}
	defer func() {
		j.before = slices.Clone(w.served)
		j.reused = len(w.served) > 0 || w.adopted
		w.served = append(w.served, j)
		w.harmed = w.harmed || s.MayHarm
	}()
	if share && w.canResume(features) {
		w.kept.Client.Declare(features)
		j.firstEvent = w.kept.Client.Conn().Log().Len()
		w.lastUser = j
		return w.kept, nil
	}
	if !share || !w.shared || w.kept != nil || w.server.Exited() {
		if err := w.restart(ctx, share, work, env); err != nil {
			return nil, err
		}
	}
	if s.isProtocol() || w.run.limits.unopened.Load() > 0 {
		w.server.SetStartTimeout(w.launcher.Pace.StartTimeout(w.run.settings.StartTimeout, w.launcher.Timeout))
	}
	opened, err := w.launcher.Open(ctx, w.server, w.facts, session.Waits{Reply: w.timeout(s)})
	if err != nil {
		return nil, err
	}
	opened.Client.Declare(features)
	if share && w.facts.Transport == spec.Stdio {
		w.kept = opened
		w.features = features
		w.lastUser = j
	}
	return opened, nil
}

// restart replaces the worker's server. One that is to be shared gets folders that outlast the scenario.
func (w *worker) restart(ctx context.Context, share bool, work string, env []string) error {
	w.stop(ctx)
	data := session.DataDir(work)
	if share {
		work = w.dir
		data = w.dir + "-data"
	}
	server, err := w.launcher.Start(ctx, work, data, env...)
	if err != nil {
		return err
	}
	w.server = server
	w.shared = share
	return nil
}

func (w *worker) release(ctx context.Context, j *job, s *session.Session) {
	j.keepSent(s)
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
		last := session.Trim(w.kept.Review(true))
		w.run.limits.add(last)
		if w.lastUser != nil {
			w.lastUser.result.Findings = append(w.lastUser.result.Findings, last...)
		}
	}
	w.server = nil
	w.shared = false
	w.kept = nil
	w.lastUser = nil
	w.served = nil
	w.adopted = false
	w.harmed = false
}
