package suite

import (
	"cmp"
	"context"
	"fmt"
	"runtime"
	"slices"
	"sync/atomic"

	"github.com/sourcegraph/conc"

	"github.com/mcpconform/mcpconform/internal/mcp/spec"
	"github.com/mcpconform/mcpconform/internal/script"
)

// maxStalls is how many scenarios in a row may end without a reply before the
// rest of their suite is skipped, since each would only wait as long for the same.
const maxStalls = 4

// lane runs the selected scenarios in one revision.
type lane struct {
	*run
	facts  *script.Facts
	proven map[string]string // why a proof failed, by its name; "" if it held
}

func (l *lane) execute(ctx context.Context) []*attempt {
	l.proven = map[string]string{}
	var all []*attempt
	for _, suite := range suiteNames(l.Selected) {
		var todo []*attempt
		for _, s := range l.Selected {
			if s.Suite != suite {
				continue
			}
			a := l.newAttempt(s)
			if a.Skip = l.obstacle(ctx, s); a.Skip == "" {
				todo = append(todo, a)
			}
			all = append(all, a)
		}
		if len(todo) > 0 {
			l.runSuite(ctx, suite, todo)
		}
	}
	if l.learnt.hurried.Load() {
		l.note("after replies had failed to come within %v, the runner waited less for others", l.cfg.Timeout)
	}
	return all
}

func (l *lane) newAttempt(s *Scenario) *attempt {
	return &attempt{scenario: s, revision: l.facts.Revision, transport: l.facts.Transport}
}

func (l *lane) runSuite(ctx context.Context, suite string, todo []*attempt) {
	l.progress.Stage(fmt.Sprintf("%s, %s", suite, l.facts.Revision), len(todo))
	if todo[0].scenario.isProtocol() {
		slices.SortStableFunc(todo, func(a, b *attempt) int { return cmp.Compare(sharingOrder(a.scenario), sharingOrder(b.scenario)) })
	}
	for _, tracks := range l.stages(todo) {
		var running conc.WaitGroup
		for _, track := range tracks {
			running.Go(func() { l.runTrack(ctx, track) })
		}
		running.Wait()
	}
}

func (l *lane) runTrack(ctx context.Context, todo track) {
	if len(todo) == 0 {
		return
	}
	var next atomic.Int64
	var workers conc.WaitGroup
	for range min(l.parallelism(todo[0].scenario), len(todo)) {
		workers.Go(func() {
			w := l.newWorker()
			defer w.stop(ctx)
			stalls := 0
			for i := next.Add(1) - 1; i < int64(len(todo)); i = next.Add(1) - 1 {
				switch a := todo[i]; {
				case ctx.Err() != nil:
					a.Skip = "interrupted"
				case l.learnt.hopeless() != "" && a.scenario.isProtocol():
					a.Skip = l.learnt.hopeless()
				case stalls >= maxStalls && a.scenario.builtin:
					a.Skip = fmt.Sprintf("the server left %d scenarios in a row without a reply", maxStalls)
				default:
					l.progress.Step(a.scenario.Name)
					if w.attempt(ctx, a); a.Stalled {
						stalls++
					} else {
						stalls = 0
					}
				}
			}
		})
	}
	workers.Wait()
}

// sharingOrder puts together the scenarios that can use one server process.
func sharingOrder(s *Scenario) int {
	switch {
	case s.Alone:
		return 3
	case len(s.Features) > 0:
		return 2
	case s.HangsUp:
		return 1
	}
	return 0
}

// parallelism is 1 unless asked for or known to be safe: many servers hold a
// lock or a port, so that a second copy fails.
func (l *lane) parallelism(s *Scenario) int {
	switch {
	case l.target.URL != nil && len(l.target.Command) > 0:
		return 1
	case l.cfg.Parallel > 0:
		return l.cfg.Parallel
	case s.isBehaviour() && l.target.URL == nil && !l.profile.Shared:
		return min(runtime.GOMAXPROCS(0), 4)
	}
	return 1
}

// obstacle says why a scenario cannot run here, or returns "".
func (l *lane) obstacle(ctx context.Context, s *Scenario) string {
	switch {
	case !s.isBehaviour():
	case l.profile == nil:
		return fmt.Sprintf("the %s suite runs only under a --profile", s.Suite)
	case !slices.Contains(l.profile.Suites, s.Suite):
		return fmt.Sprintf("the profile %s does not take part in the %s suite", l.profile.Name, s.Suite)
	}
	if l.facts.Locked && !s.isAuth() {
		return "the server wants credentials"
	}
	if s.builtin && len(s.Rules) > 0 && !spec.Lookup(s.Rules[0]).Binds(l.facts.Revision, l.facts.Transport) {
		return "it is about a rule of another revision or transport"
	}
	for _, need := range s.Needs {
		if reason := need.Unmet(l.facts, l.profile); reason != "" {
			return reason
		}
	}
	for _, proof := range l.proofs {
		guarded := func(n script.Need) bool { return n.Kind == "tool" && slices.Contains(n.Values, proof.Name) }
		if s.isBehaviour() && slices.ContainsFunc(s.Needs, guarded) {
			if reason := l.prove(ctx, proof); reason != "" {
				return reason
			}
		}
	}
	return ""
}

// prove runs, once, the scenario that shows the profile to have confined the
// tool that it is named for. A flag, a container or a URL can defeat a profile.
func (l *lane) prove(ctx context.Context, proof *Scenario) string {
	reason, tried := l.proven[proof.Name]
	if tried {
		return reason
	}
	a, w := l.newAttempt(proof), l.newWorker()
	w.attempt(ctx, a)
	w.stop(ctx)
	failure := a.Skip
	for _, f := range a.Findings {
		if level := spec.Lookup(f.Rule).Level; level == spec.Expect || level == spec.Trouble || a.Stalled {
			failure = f.Message
		}
	}
	if failure != "" {
		reason = fmt.Sprintf("cannot show that %s is confined to the scenario's folders: %s", proof.Name, failure)
	}
	l.proven[proof.Name] = reason
	return reason
}
