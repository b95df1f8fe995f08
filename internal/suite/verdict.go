package suite

import (
	"slices"
	"time"

	"github.com/mcpconform/mcpconform/internal/mcp/judge"
	"github.com/mcpconform/mcpconform/internal/mcp/spec"
	"github.com/mcpconform/mcpconform/internal/report"
	"github.com/mcpconform/mcpconform/internal/script"
)

// attempt is one scenario in one revision.
type attempt struct {
	script.Outcome
	scenario  *Scenario
	revision  spec.Revision
	transport spec.Transport
	took      time.Duration
	rerun     string // the command that repeats it, if that is not conformance run
}

func handshakeScenario() *Scenario {
	return &Scenario{Scenario: &script.Scenario{Name: report.Handshake}, Suite: protocolSuite}
}

func handshakeAttempt(p *probe) *attempt {
	a := &attempt{scenario: handshakeScenario(), revision: p.revision, transport: p.transport}
	for _, f := range p.findings {
		f.Stderr = p.stderr
		a.Findings = append(a.Findings, f)
	}
	return a
}

func trouble(err error) script.Finding {
	return script.Finding{Finding: judge.Finding{Rule: spec.RuleTrouble, Message: err.Error()}}
}

func troubled(transport string, err error) *attempt {
	a := &attempt{scenario: handshakeScenario(), transport: spec.Transport(transport)}
	a.Findings = []script.Finding{trouble(err)}
	return a
}

// conclude makes the report's results.
func (r *run) conclude(complete bool) {
	matched := map[*baselineEntry]bool{}
	attempts := []report.Attempt{}
	for _, a := range r.attempts {
		attempts = append(attempts, r.summarise(a, matched))
	}
	r.report.Results = report.Fold(attempts)
	r.report.Summary = report.Summarise(r.report.Results)
	if r.shard != nil {
		shard := *r.shard
		shard.Plan, shard.Attempts, shard.Unseen = digest(shard.Plan, r.report.Server.Transport), attempts, map[int]string{}
		r.report.Shard = &shard
		r.note("%s", shard.Note())
	}
	if complete && len(r.report.Server.Revisions) > 0 {
		r.baseline.review(r, matched)
	}
}

// summarise groups an attempt's findings by their root causes, and takes the secrets out.
func (r *run) summarise(a *attempt, matched map[*baselineEntry]bool) report.Attempt {
	s := a.scenario
	out := report.Attempt{Order: s.order, Rules: s.Rules, Stopped: a.Stopped, Result: report.Result{
		Scenario: s.Name, Suite: s.Suite, Transport: string(a.transport), Revision: string(a.revision), File: s.File,
		Reason: r.secrets.Clean(a.Skip, maxMessage), Millis: a.took.Milliseconds(),
	}}
	type root struct {
		rule, cause string
		entry       int
	}
	index := map[root]int{}
	for _, f := range a.Findings {
		f.Message = r.secrets.Clean(f.Message, maxMessage)
		entry := r.baseline.match(a, f, matched)
		key := root{f.Rule, f.Cause, -1}
		if entry != nil {
			key.entry = entry.number - 1
		}
		if !s.builtin || f.Rule == spec.RuleTrouble && !isLimit(f) {
			key.cause += "\x00" + s.Name // a user's scenario has a verdict of its own
		}
		if _, seen := index[key]; !seen {
			index[key] = len(out.Sightings)
			out.Sightings = append(out.Sightings, report.Sighting{Root: digest(key), First: r.describe(f, a.revision, entry)})
		}
		sighting := &out.Sightings[index[key]]
		if f.Standing {
			sighting.Standing = append(sighting.Standing, digest(f.Message))
		} else {
			sighting.Events++
		}
		if len(sighting.Messages) < report.MaxMessages && !slices.Contains(sighting.Messages, f.Message) {
			sighting.Messages = append(sighting.Messages, f.Message)
		}
	}
	if out.Result.Rerun = a.rerun; a.rerun == "" && len(a.Findings) > 0 {
		out.Result.Rerun = r.rerun(a, r.cfg, "run")
	}
	return out
}

func (r *run) describe(f script.Finding, rev spec.Revision, entry *baselineEntry) report.Finding {
	rule := spec.Lookup(f.Rule)
	out := report.Finding{
		Rule: rule.ID, Level: string(rule.Level), Asks: rule.Asks, Why: rule.Why, Spec: rule.URL(rev),
		Message: f.Message, Line: f.Line, Outcome: report.Warn,
		Sent:       r.cleanFrame(showEvent(f.Sent), f.Sent, maxFrame),
		Received:   r.cleanFrame(showEvent(f.Received), f.Received, maxFrame),
		Detail:     r.secrets.Clean(f.Detail, maxDetail),
		Stderr:     r.secrets.Clean(f.Stderr, maxDetail),
		Transcript: r.transcript(f),
	}
	switch {
	case rule.Level == spec.Trouble:
		out.Outcome = report.Error
	case entry != nil:
		out.Outcome, out.Known = report.Known, entry.Reason
	case rule.Level.Fails() || r.cfg.Strict:
		out.Outcome = report.Fail
	}
	return out
}
