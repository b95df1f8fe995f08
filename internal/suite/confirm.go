package suite

import (
	"context"
	"slices"
	"sync"

	"github.com/mcpconform/mcpconform/internal/mcp/spec"
	"github.com/mcpconform/mcpconform/internal/target/session"
)

// maxSearches is how often, in one revision, the runner looks for the earlier frame that caused a failure.
const maxSearches = 3

// rootCause is the same for findings that are reported once.
type rootCause struct{ rule, cause string }

func rootOf(f session.Finding) rootCause { return rootCause{f.Rule.ID, f.Cause} }

// isGrave reports whether a finding fails the run, or shows that the server did not survive.
func isGrave(f session.Finding) bool { return f.Rule.Level.Fails() || f.Rule.ID == spec.RuleSurvival }

// confirmations records the failures that have been seen in a new process.
type confirmations struct {
	mu       sync.Mutex
	roots    map[rootCause]bool
	searches int
}

// add notes a job's failures, and returns those that are new.
func (c *confirmations) add(j *job) (news []session.Finding) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.roots == nil {
		c.roots = map[rootCause]bool{}
	}
	for _, f := range j.result.Findings {
		if isGrave(f) && !c.roots[rootOf(f)] {
			c.roots[rootOf(f)] = true
			news = append(news, f)
		}
	}
	return news
}

func (c *confirmations) forget(f session.Finding) {
	c.mu.Lock()
	defer c.mu.Unlock()
	delete(c.roots, rootOf(f))
}

func (c *confirmations) maySearch() bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.searches++
	return c.searches <= maxSearches
}

// confirm runs a protocol scenario again in a new process, if it has failed in one that others had used.
// A failure that does not recur is moved to the earlier scenario that caused it.
func (r *revisionRun) confirm(ctx context.Context, w *worker, j *job) {
	news := r.confirmed.add(j)
	if len(news) == 0 || !j.reused || !j.scenario.isProtocol() || !r.run.settings.Starts() || ctx.Err() != nil {
		return
	}
	w.stop(ctx)
	before := slices.DeleteFunc(slices.Clone(j.before), func(other *job) bool { return other == j }) // it may connect twice
	again := r.runFresh(ctx, w, j)
	// Of several, the first is the likeliest to have brought about the others.
	i := slices.IndexFunc(news, func(f session.Finding) bool { return !again.shows(f) })
	if ctx.Err() != nil || i < 0 || again.unopened {
		return
	}
	failure := news[i]
	w.stop(ctx)
	search := &causeSearch{revision: r, victim: j, failure: failure}
	if len(before) == 0 || !r.confirmed.maySearch() || !search.recursAfter(ctx, before) {
		// It was on the wire, so it stands. Only a rerun of all that came before it can show it again.
		j.needsForRerun(append(before, j))
		r.run.results.Note("%s broke %s once, and not again in a new process", j.scenario.Name, failure.Rule.ID)
		return
	}
	search.blame(ctx, before)
	for _, f := range news {
		if !again.shows(f) {
			r.confirmed.forget(f)
		}
	}
	j.result.Findings = again.result.Findings
	j.result.Skip = again.result.Skip
	j.result.Stopped = again.result.Stopped
	j.stalled = again.stalled
}

// runFresh runs a job's scenario once more, for a result of its own.
func (r *revisionRun) runFresh(ctx context.Context, w *worker, j *job) *job {
	again := r.newJob(j.scenario)
	again.subjects = j.subjects
	w.do(ctx, again)
	// What its server shows later belongs to the job whose result is reported.
	if w.lastUser == again {
		w.lastUser = j
	}
	if n := len(w.served); n > 0 && w.served[n-1] == again {
		w.served[n-1] = j
	}
	return again
}

func (j *job) shows(failure session.Finding) bool {
	return slices.ContainsFunc(j.result.Findings, func(f session.Finding) bool { return rootOf(f) == rootOf(failure) })
}

// needsForRerun adds scenarios to the job's rerun line, which keeps those that its other failures need.
func (j *job) needsForRerun(jobs []*job) {
	repeat := &j.result.Repeat
	for _, needed := range jobs {
		if !slices.Contains(repeat.Scenarios, needed.scenario.Name) {
			repeat.Scenarios = append(repeat.Scenarios, needed.scenario.Name)
		}
	}
}
