package suite

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/mcpconform/mcpconform/internal/mcp/judge"
	"github.com/mcpconform/mcpconform/internal/mcp/spec"
	"github.com/mcpconform/mcpconform/internal/report"
	"github.com/mcpconform/mcpconform/internal/role"
	"github.com/mcpconform/mcpconform/internal/script"
	"github.com/mcpconform/mcpconform/internal/target/session"
	"github.com/mcpconform/mcpconform/internal/text/suggest"
)

// prepare decides whether a job can run in this revision, and on which operations. If not, it says why.
func (r *revisionRun) prepare(ctx context.Context, j *job) (whyNot string) {
	s := j.scenario
	j.result.Unfit = r.unfit(s)
	if reason := cmp.Or(r.whyNotInSuite(s), r.whyNotHere(s)); reason != "" {
		return reason
	}
	if s.Subjects == nil {
		j.subjects = []*role.Operation{nil}
		return r.whyNotOn(ctx, s, nil)
	}
	candidates, whyNone := r.facts.Roles.Find(s.Subjects...)
	for _, op := range candidates {
		if reason := r.whyNotOn(ctx, s, op); reason != "" {
			whyNone = cmp.Or(whyNone, reason)
		} else {
			j.subjects = append(j.subjects, op)
		}
	}
	if len(j.subjects) > 0 {
		return ""
	}
	return whyNone
}

// failIfToolIsMissing turns the skip of a user's scenario into a failure, under --strict, if only a tool is lacking.
func (r *revisionRun) failIfToolIsMissing(j *job) {
	s := j.scenario
	if !r.run.settings.Strict || s.builtin || j.result.Skip == "" || r.facts.Locked || slices.Contains(r.facts.Unread, "tools") {
		return
	}
	env := script.Env{Facts: r.facts, Profile: r.run.launcher.Profile}
	unmet := slices.DeleteFunc(slices.Clone(s.Needs), func(n script.Need) bool { return n.Unmet(env) == "" })
	if len(unmet) == 0 || slices.ContainsFunc(unmet, func(n script.Need) bool { return n.Kind != "tool" }) {
		return
	}
	message := unmet[0].Unmet(env) + suggest.Hint(unmet[0].Values[0], slices.Sorted(maps.Keys(r.facts.Tools)))
	j.result.Skip = ""
	j.result.Stopped = true
	j.result.Findings = []session.Finding{{Finding: judge.Finding{Rule: r.run.settings.Rules.Rule("scenario.tool-listed"), Message: message}}}
}

// unfit says whether a scenario is bound to be skipped, as report.Result.Unfit does.
func (r *revisionRun) unfit(s *Scenario) string {
	env := script.Env{Facts: r.facts, Profile: r.run.launcher.Profile}
	lacks := func(kinds ...string) bool {
		return slices.ContainsFunc(s.Needs, func(n script.Need) bool { return slices.Contains(kinds, n.Kind) && n.Unmet(env) != "" })
	}
	// Whoever names a suite is told why it does not run.
	otherSuite := r.whyNotInSuite(s) != "" && !slices.Contains(r.run.settings.Suites, s.Suite)
	switch {
	case otherSuite || !r.bindsItsRule(s) || lacks("transport", "era", "since", "until"):
		return report.Elsewhere
	case s.builtin && !r.facts.Locked && len(r.facts.Unread) == 0 && lacks("tool", "prompt", "resource", "capability", "extension", "has"):
		return report.Absent
	}
	return ""
}

func (r *revisionRun) bindsItsRule(s *Scenario) bool {
	return !s.builtin || len(s.Rules) == 0 || r.run.settings.Rules.Rule(s.Rules[0]).Binds(r.facts.Revision, r.facts.Transport)
}

func (r *revisionRun) whyNotInSuite(s *Scenario) string {
	p := r.run.launcher.Profile
	bound, _ := r.facts.Roles.Find(s.Subjects...)
	switch {
	case !s.isBehaviour() || len(bound) > 0 || s.Suite == role.Paging:
	case p == nil:
		return fmt.Sprintf("the %s suite runs only under a --profile", s.Suite)
	case s.Subjects == nil && len(p.Roles[s.Suite]) > 0 && !slices.Contains(p.Suites, s.Suite):
		return "it is for the tools of one design, and the profile binds the role instead"
	case len(p.Roles[s.Suite]) == 0 && !slices.Contains(p.Suites, s.Suite):
		return fmt.Sprintf("the profile %s does not take part in the %s suite", p.Name, s.Suite)
	}
	return ""
}

func (r *revisionRun) whyNotHere(s *Scenario) string {
	switch {
	case r.facts.Locked && !s.WithoutCredentials:
		return "the server wants credentials"
	case !r.bindsItsRule(s):
		return "it is about a rule of another revision or transport"
	}
	return ""
}

// whyNotOn checks a scenario's needs, and the isolation of what it will call. subject is nil outside the roles.
func (r *revisionRun) whyNotOn(ctx context.Context, s *Scenario, subject *role.Operation) string {
	for _, need := range s.Needs {
		if reason := need.Unmet(script.Env{Facts: r.facts, Profile: r.run.launcher.Profile, Subject: subject}); reason != "" {
			return reason
		}
	}
	if subject != nil && subject.Fill {
		stores, whyNone := r.facts.Roles.Find("ranking.query")
		if len(stores) == 0 {
			return whyNone
		}
		subject = stores[0]
	}
	for _, proof := range r.run.plan.proofs {
		usesTool := func(n script.Need) bool { return n.Kind == "tool" && slices.Contains(n.Values, proof.Name) }
		reason := ""
		switch {
		case subject == nil && s.isBehaviour() && slices.ContainsFunc(s.Needs, usesTool):
			reason = r.prove(ctx, proof, nil)
		case subject != nil && proof.Name == "roles/"+subject.Role():
			reason = r.proveRole(ctx, proof, subject)
		}
		if reason != "" {
			return reason
		}
	}
	return ""
}

// proveRole proves the subject itself, or if the proof is not written for that, all the operations that it is written for.
func (r *revisionRun) proveRole(ctx context.Context, proof *Scenario, subject *role.Operation) string {
	covered, whyNone := r.facts.Roles.Find(proof.Subjects...)
	if slices.Contains(covered, subject) {
		covered = []*role.Operation{subject}
	}
	for _, op := range covered {
		if reason := r.prove(ctx, proof, op); reason != "" {
			return reason
		}
	}
	return whyNone
}

// prove runs, once, the scenario that shows the profile to have confined a tool: the subject's,
// or else the one that the proof is named for. A flag, a container or a URL can defeat a profile.
func (r *revisionRun) prove(ctx context.Context, proof *Scenario, subject *role.Operation) string {
	key, tool := proof.Name, proof.Name
	if subject != nil {
		key, tool = subject.Name(), subject.Tool
	}
	reason, tried := r.proven[key]
	if tried {
		return reason
	}
	isStore := subject != nil && subject.Role() == role.Ranking
	if isStore && r.run.unsafeStore != "" {
		return r.run.unsafeStore
	}
	j := r.newJob(proof)
	j.subjects = []*role.Operation{subject}
	w := newWorker(r.run, r.facts)
	w.do(ctx, j)
	w.stop(ctx)
	failure := j.result.Skip
	for _, f := range j.result.Findings {
		if f.Rule.Level == spec.Expect || f.Rule.Level == spec.Trouble || j.stalled {
			failure = strings.TrimPrefix(f.Message, tool+": ")
		}
	}
	switch {
	case failure == "":
	case subject == nil:
		reason = fmt.Sprintf("cannot show that %s is confined to the scenario's folders: %s", tool, failure)
	default:
		reason = fmt.Sprintf("cannot show that the profile works for %s: %s", tool, failure)
		r.run.results.Note("%s was not judged, since the runner %s", key, reason)
	}
	if isStore {
		r.run.unsafeStore = reason
	}
	r.proven[key] = reason
	return reason
}
