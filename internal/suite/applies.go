package suite

import (
	"context"
	"fmt"
	"slices"

	"github.com/mcpconform/mcpconform/internal/mcp/spec"
	"github.com/mcpconform/mcpconform/internal/script"
)

// whyNot says why a scenario cannot run in this revision, or returns "".
func (r *revisionRun) whyNot(ctx context.Context, s *Scenario) string {
	profile := r.run.launcher.Profile
	switch {
	case s.isBehaviour() && profile == nil:
		return fmt.Sprintf("the %s suite runs only under a --profile", s.Suite)
	case s.isBehaviour() && !slices.Contains(profile.Suites, s.Suite):
		return fmt.Sprintf("the profile %s does not take part in the %s suite", profile.Name, s.Suite)
	case r.facts.Locked && !s.WithoutCredentials:
		return "the server wants credentials"
	case s.builtin && len(s.Rules) > 0 && !r.run.settings.Rules.Rule(s.Rules[0]).Binds(r.facts.Revision, r.facts.Transport):
		return "it is about a rule of another revision or transport"
	}
	for _, need := range s.Needs {
		if reason := need.Unmet(r.facts, profile); reason != "" {
			return reason
		}
	}
	for _, proof := range r.run.plan.proofs {
		guarded := func(n script.Need) bool { return n.Kind == "tool" && slices.Contains(n.Values, proof.Name) }
		if s.isBehaviour() && slices.ContainsFunc(s.Needs, guarded) {
			if reason := r.prove(ctx, proof); reason != "" {
				return reason
			}
		}
	}
	return ""
}

// prove runs, once, the scenario that shows the profile to have confined the
// tool that it is named for. A flag, a container or a URL can defeat a profile.
func (r *revisionRun) prove(ctx context.Context, proof *Scenario) string {
	reason, tried := r.proven[proof.Name]
	if tried {
		return reason
	}
	j := r.newJob(proof)
	w := newWorker(r.run, r.facts)
	w.do(ctx, j)
	w.stop(ctx)
	failure := j.result.Skip
	for _, f := range j.result.Findings {
		if f.Rule.Level == spec.Expect || f.Rule.Level == spec.Trouble || j.stalled {
			failure = f.Message
		}
	}
	if failure != "" {
		reason = fmt.Sprintf("cannot show that %s is confined to the scenario's folders: %s", proof.Name, failure)
	}
	r.proven[proof.Name] = reason
	return reason
}
