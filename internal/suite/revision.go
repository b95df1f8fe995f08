package suite

import (
	"cmp"
	"context"
	"fmt"
	"runtime"
	"slices"

	"github.com/sourcegraph/conc"
	"github.com/sourcegraph/conc/pool"

	"github.com/mcpconform/mcpconform/internal/mcp/spec"
	"github.com/mcpconform/mcpconform/internal/mcp/wire"
	"github.com/mcpconform/mcpconform/internal/report"
	"github.com/mcpconform/mcpconform/internal/role"
	"github.com/mcpconform/mcpconform/internal/target/session"
)

// maxStalls is how many scenarios in a row may end without a reply before the
// rest of their suite is skipped, since each would only wait as long for the same.
const maxStalls = 4

// revisionRun runs the selected scenarios in one revision.
type revisionRun struct {
	run       *run
	facts     *session.Facts
	proven    map[string]string // why a proof failed, by its name; "" if it held
	confirmed confirmations
}

// job is one scenario in one revision.
type job struct {
	scenario   *Scenario
	result     *report.Execution
	subjects   []*role.Operation // it is run once for each; outside the roles there is one, which is nil
	before     []*job            // those that its server process had served already
	reused     bool              // that process was not started for it
	firstEvent int               // how many its conversation had when it began
	sent       []*wire.Event     // its own frames over stdio, for finding the one that harmed the server
	unopened   bool              // it could not open a conversation
	stalled    bool              // it ended because a reply did not come
}

func newRevisionRun(r *run, facts *session.Facts) *revisionRun {
	return &revisionRun{run: r, facts: facts, proven: map[string]string{}}
}

func (r *revisionRun) newJob(s *Scenario) *job {
	j := &job{scenario: s, result: &report.Execution{
		Scenario: s.Name, Suite: s.Suite, File: s.File, Order: s.order, Rules: s.Rules, Builtin: s.builtin,
		Revision: r.facts.Revision, Transport: r.facts.Transport, Repeat: s.repeat(),
	}}
	if s.builtin && s.Subjects != nil {
		j.result.Role = s.Suite
		j.result.Quality = s.IsQuality
	}
	return j
}

func (r *revisionRun) execute(ctx context.Context) (results []*report.Execution) {
	selected := r.run.plan.Selected
	suites := suiteNames(selected)
	bySuite := map[string][]*report.Execution{}
	// The protocol suite goes first, since it takes over the server that detection has left running.
	for _, suite := range slices.SortedStableFunc(slices.Values(suites), protocolFirst) {
		if suite != protocolSuite {
			r.run.dropKept(ctx) // a proof may start a server
		}
		var todo []*job
		for _, s := range selected {
			if s.Suite != suite || s.isLock {
				continue
			}
			j := r.newJob(s)
			j.result.Skip = r.prepare(ctx, j)
			if j.result.Skip == "" {
				todo = append(todo, j)
			}
			r.failIfToolIsMissing(j)
			bySuite[suite] = append(bySuite[suite], j.result)
		}
		// A folder of a project's scenarios may have the name of a built-in suite.
		for _, builtin := range []bool{true, false} {
			r.runSuite(ctx, suite, slices.DeleteFunc(slices.Clone(todo), func(j *job) bool { return j.scenario.builtin != builtin }))
		}
	}
	for _, suite := range suites {
		results = append(results, bySuite[suite]...)
	}
	results = append(results, r.ofDetection(results)...)
	if r.run.limits.shortened.Load() {
		r.run.results.Note("after replies had failed to come within %v, the runner waited less for others", r.run.settings.Timeout)
	}
	return results
}

func protocolFirst(a, b string) int {
	place := func(suite string) int { return slices.Index([]string{protocolSuite}, suite) }
	return place(b) - place(a)
}

// ofDetection returns a result for the failures that only detection has seen, if there are any.
func (r *revisionRun) ofDetection(results []*report.Execution) []*report.Execution {
	seen := map[rootCause]bool{}
	for _, result := range results {
		for _, f := range result.Findings {
			seen[rootOf(f)] = true
		}
	}
	findings := slices.DeleteFunc(slices.Clone(r.facts.Findings), func(f session.Finding) bool {
		unjudged := f.Rule.Level == spec.Trouble && !f.IsLimit()
		return !f.Rule.Level.Fails() && !r.run.settings.StopsClient(f) && !unjudged || seen[rootOf(f)]
	})
	if len(findings) == 0 || len(results) == 0 {
		return nil
	}
	return []*report.Execution{{
		Scenario: report.Detection, Suite: protocolSuite, Order: len(r.run.plan.all), Builtin: true,
		Revision: r.facts.Revision, Transport: r.facts.Transport, Findings: findings, Repeat: results[0].Repeat,
	}}
}

func (r *revisionRun) runSuite(ctx context.Context, suite string, todo []*job) {
	if len(todo) == 0 {
		return
	}
	r.run.progress.Stage(fmt.Sprintf("%s, %s", suite, r.facts.Revision), len(todo))
	if todo[0].scenario.isProtocol() {
		slices.SortStableFunc(todo, func(a, b *job) int { return cmp.Compare(sharingOrder(a.scenario), sharingOrder(b.scenario)) })
	} else {
		r.run.dropKept(ctx)
	}
	for _, tracks := range stages(todo, canOverlap(r.run.settings.Config, r.facts)) {
		running := pool.New().WithMaxGoroutines(maxTracks)
		for _, track := range tracks {
			running.Go(func() { r.runTrack(ctx, track) })
		}
		running.Wait()
	}
}

func (r *revisionRun) runTrack(ctx context.Context, todo track) {
	queue := make(chan *job, len(todo))
	for _, j := range todo {
		queue <- j
	}
	close(queue)
	var workers conc.WaitGroup
	for range min(r.parallelism(todo[0].scenario), len(todo)) {
		workers.Go(func() { r.work(ctx, queue) })
	}
	workers.Wait()
}

// work runs jobs, one after another, until there are no more.
func (r *revisionRun) work(ctx context.Context, queue <-chan *job) {
	w := newWorker(r.run, r.facts)
	defer w.stop(ctx)
	w.adopt()
	stalls := 0
	for j := range queue {
		switch {
		case ctx.Err() != nil:
			j.result.Skip = "interrupted"
		case r.run.limits.tooMany() && j.scenario.isProtocol():
			j.result.Skip = fmt.Sprintf("the server went beyond the runner's limits in %d scenarios", maxOverflows)
		case r.run.limits.serverGone():
			j.result.Skip = fmt.Sprintf("no conversation could be opened for %d scenarios in a row", maxUnopened)
		case stalls >= maxStalls && j.scenario.builtin:
			j.result.Skip = fmt.Sprintf("the server left %d scenarios in a row without a reply", maxStalls)
		default:
			r.run.progress.Step(j.scenario.Name)
			w.do(ctx, j)
			r.confirm(ctx, w, j)
			if j.stalled {
				stalls++
			} else {
				stalls = 0
			}
		}
	}
}

// parallelism is 1 unless asked for or known to be safe: many servers hold a
// lock or a port, so that a second copy fails.
func (r *revisionRun) parallelism(s *Scenario) int {
	settings := r.run.settings
	switch {
	case settings.URL != "" && len(settings.Command) > 0:
		return 1
	case settings.Parallel > 0:
		return settings.Parallel
	case s.isBehaviour() && s.Suite != role.Paging && settings.URL == "" && !r.run.launcher.Profile.Shared:
		return min(runtime.GOMAXPROCS(0), 4)
	}
	return 1
}
