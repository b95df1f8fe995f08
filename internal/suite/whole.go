package suite

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/mcpconform/mcpconform/internal/config"
	"github.com/mcpconform/mcpconform/internal/lock"
	"github.com/mcpconform/mcpconform/internal/mcp/judge"
	"github.com/mcpconform/mcpconform/internal/mcp/spec"
	"github.com/mcpconform/mcpconform/internal/report"
	"github.com/mcpconform/mcpconform/internal/target/session"
)

// The checks here are made once for a whole run, after the scenarios of every revision.

func (r *run) checkLock(ctx context.Context, facts *session.Facts) {
	i := slices.IndexFunc(r.plan.Selected, func(s *Scenario) bool { return s.isLock })
	if i < 0 {
		return
	}
	result := newRevisionRun(r, facts).newJob(r.plan.Selected[i]).result
	result.Rules = []string{"lock.breaking", "lock.current"}
	r.progress.Clear()
	r.updated = append(r.updated, lock.Judge(ctx, r.settings, result)...)
	if ctx.Err() == nil {
		r.results.Add(result)
	}
}

func (r *run) checkCoverage(coverage *report.Coverage, facts *session.Facts) {
	if !r.settings.RequireCoverage {
		return
	}
	rule := r.settings.Rules.Rule("coverage.tools")
	repeat := config.Repeat{Command: slices.Concat([]string{"run", "--require-coverage"}, r.settings.Paths), AllRevisions: true}
	result := &report.Execution{
		Scenario: report.Covered, Suite: report.Covered, Order: len(r.plan.all) + 1, Rules: []string{rule.ID},
		Revision: facts.Revision, Transport: facts.Transport, Repeat: repeat,
	}
	// A scenario that was cut short may have been about to call them, and its own failure is the cause.
	cutShort := slices.ContainsFunc(r.results.Executions(), func(e *report.Execution) bool {
		return e.Stopped && !e.Builtin && slices.ContainsFunc(e.Findings, func(f session.Finding) bool { return r.spoilsVerdict(e, f) })
	})
	switch uncalled := coverage.Uncalled(); {
	case slices.Contains(facts.Unread, "tools"):
		result.Skip = "the list of tools could not be read"
	case cutShort && len(uncalled) > 0:
		result.Skip = "a scenario stopped early, so it is not known which tools it would have called"
	default:
		for _, tool := range uncalled {
			result.Findings = append(result.Findings, session.Finding{Finding: judge.Finding{Rule: rule, Message: "no scenario calls " + tool}})
		}
	}
	r.results.Add(result)
}

// checkBudget takes nil for the cost of a server that lists no tools.
func (r *run) checkBudget(cost *report.ToolTokens, facts *session.Facts) {
	limit := r.settings.MaxToolTokens
	if limit == 0 {
		return
	}
	rule := r.settings.Rules.Rule("budget.tool-tokens")
	result := &report.Execution{
		Scenario: report.Budget, Suite: report.Budget, Order: len(r.plan.all) + 2, Rules: []string{rule.ID}, Revision: facts.Revision, Transport: facts.Transport,
		Repeat: config.Repeat{Command: []string{"run", "--max-tool-tokens", strconv.Itoa(limit)}, Scenarios: []string{"protocol/tools/list"}, AllRevisions: true},
	}
	switch {
	case cost != nil && cost.Total > limit:
		message := fmt.Sprintf("the limit is %d tokens, and the list has %s", limit, cost.Summary())
		result.Findings = []session.Finding{{Finding: judge.Finding{Rule: rule, Message: message}}}
	case !facts.HasAllTools():
		result.Findings = []session.Finding{session.Trouble(r.settings.Rules, errors.New("the list of tools could not be read to its end, so its cost is not known"))}
	}
	r.results.Add(result)
}

// spoilsVerdict reports whether a finding will keep the run from passing, even once the baseline is updated.
func (r *run) spoilsVerdict(e *report.Execution, f session.Finding) bool {
	switch {
	case f.Rule.Level == spec.Trouble:
		return true
	case r.plan.baseline.Excuse(e, f) != nil, r.settings.UpdateBaseline && !f.Unwritten:
		return false
	}
	return r.settings.Fails(f)
}
