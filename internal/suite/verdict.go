package suite

import (
	"slices"
	"time"

	"github.com/mcpconform/mcpconform/internal/judge"
	"github.com/mcpconform/mcpconform/internal/report"
	"github.com/mcpconform/mcpconform/internal/script"
	"github.com/mcpconform/mcpconform/internal/spec"
)

// Handshake is the name of the result for a server with which no scenario could run.
const Handshake = "handshake"

// maxAlso is how many other messages a finding lists.
const maxAlso = 9

// attempt is one scenario in one revision.
type attempt struct {
	script.Outcome
	scenario  *Scenario
	revision  spec.Revision
	transport spec.Transport
	took      time.Duration
}

func handshakeScenario() *Scenario {
	return &Scenario{Scenario: &script.Scenario{Name: Handshake}, Suite: protocolSuite}
}

func handshakeAttempt(p *probe) *attempt {
	a := &attempt{scenario: handshakeScenario(), revision: p.revision, transport: p.transport}
	for _, f := range p.findings {
		a.Findings = append(a.Findings, script.Finding{Finding: f, Stderr: p.stderr})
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

// root is one cause, and every time it was seen in one revision.
type root struct {
	owner    *attempt
	first    script.Finding
	entry    *baselineEntry
	count    int
	messages []string // the first few
	seen     map[string]bool
	about    []*attempt // those that saw it and are about its rule
}

// conclude makes the report's results. A root cause is reported once in each
// revision, by a scenario that is about its rule if one saw it, and else by the
// first that did; the other scenarios are judged on what is left.
func (r *run) conclude(complete bool) {
	type key struct {
		revision    spec.Revision
		rule, cause string
		entry       *baselineEntry
	}
	byKey, matched := map[key]*root{}, map[*baselineEntry]bool{}
	var roots []*root
	for _, a := range r.attempts {
		for _, f := range a.Findings {
			f.Message = r.secrets.Clean(f.Message, maxMessage)
			entry := r.baseline.match(a, f, matched)
			k := key{a.revision, f.Rule, f.Cause, entry}
			if !a.scenario.builtin || f.Rule == spec.RuleTrouble {
				k.cause += "\x00" + a.scenario.Name // a user's scenario has a verdict of its own
			}
			c := byKey[k]
			if c == nil {
				c = &root{owner: a, first: f, entry: entry, seen: map[string]bool{}}
				byKey[k], roots = c, append(roots, c)
			}
			c.add(a, f)
		}
	}
	owned := map[*attempt][]report.Finding{}
	for _, c := range roots {
		owned[c.owner] = append(owned[c.owner], r.describe(c))
		for _, a := range c.about {
			if a != c.owner {
				a.Skip = "shows the fault that " + c.owner.scenario.Name + " reports"
			}
		}
	}
	r.report.Results = []report.Result{}
	for _, a := range r.attempts {
		r.report.Results = append(r.report.Results, r.result(a, owned[a]))
	}
	r.report.Summary = report.Summarise(r.report.Results)
	if complete && len(r.report.Server.Revisions) > 0 {
		r.report.Stale = r.baseline.stale(r, matched)
	}
}

func (c *root) add(a *attempt, f script.Finding) {
	if !f.Standing || !c.seen[f.Message] {
		c.count++
	}
	c.seen[f.Message] = true
	if slices.Contains(a.scenario.Rules, f.Rule) && !slices.Contains(c.about, a) {
		if c.about = append(c.about, a); len(c.about) == 1 {
			c.owner, c.first = a, f
		}
	}
	if len(c.messages) <= maxAlso && !slices.Contains(c.messages, f.Message) {
		c.messages = append(c.messages, f.Message)
	}
}

func (r *run) describe(c *root) report.Finding {
	f, rule := c.first, spec.Lookup(c.first.Rule)
	out := report.Finding{
		Rule: rule.ID, Level: string(rule.Level), Asks: rule.Asks, Why: rule.Why, Spec: rule.URL(c.owner.revision),
		Message: f.Message, Count: c.count, Line: f.Line, Outcome: report.Warn,
		Also:   slices.DeleteFunc(c.messages, func(m string) bool { return m == f.Message }),
		Sent:   r.secrets.Clean(showEvent(f.Sent), maxFrame),
		Detail: r.secrets.Clean(f.Detail, maxDetail),
		Stderr: r.secrets.Clean(f.Stderr, maxDetail),
	}
	out.Received = r.secrets.Clean(showEvent(f.Received), maxFrame)
	switch {
	case rule.Level == spec.Trouble:
		out.Outcome = report.Error
	case c.entry != nil:
		out.Outcome, out.Known = report.Known, c.entry.Reason
	case rule.Level.Fails() || r.cfg.Strict:
		out.Outcome = report.Fail
	}
	return out
}

func (r *run) result(a *attempt, findings []report.Finding) report.Result {
	s := a.scenario
	res := report.Result{
		Scenario: s.Name, Suite: s.Suite, Transport: string(a.transport), Revision: string(a.revision), File: s.File,
		Outcome: report.Pass, Findings: append([]report.Finding{}, findings...), Millis: a.took.Milliseconds(),
	}
	for _, outcome := range []report.Outcome{report.Fail, report.Error, report.Warn, report.Known} {
		if slices.ContainsFunc(findings, func(f report.Finding) bool { return f.Outcome == outcome }) {
			res.Outcome, res.Rerun = outcome, r.rerun(a)
			return res
		}
	}
	switch {
	case a.Skip != "":
		res.Outcome, res.Reason = report.Skip, r.secrets.Clean(a.Skip, maxMessage)
	case a.Stopped:
		res.Outcome, res.Reason = report.Skip, "cut short by a fault that another scenario reports"
	}
	return res
}
