package baseline

import (
	"fmt"
	"slices"
	"strings"

	"github.com/mcpconform/mcpconform/internal/report"
)

// Scope says what a run has looked at. A baseline may also serve runs of other scenarios.
type Scope struct {
	Executions []*report.Execution
	// Whole is set if the protocol suite, or all of the user's scenarios, were selected.
	Whole bool
	// Project is set if those were all of a project's, so that no other run could show a fault.
	Project bool
	// Missing reports whether a scenario would have been loaded if it existed, and was not.
	Missing func(scenario string) bool
}

// Review adds to a finished report the entries that excused nothing, although the run would have shown their faults.
func (b *Baseline) Review(r *report.Report, scope Scope) {
	executions := map[string][]*report.Execution{"": scope.Executions}
	for _, run := range scope.Executions {
		executions[run.Scenario] = append(executions[run.Scenario], run)
	}
	for _, e := range b.entries {
		name := fmt.Sprintf("%s: entry %d (%s)", b.file, e.number, strings.TrimSpace(e.Rule+" "+e.Scenario))
		fixed := name + " no longer fails; remove it"
		disproves := func(run *report.Execution) bool { return e.disprovedBy(run, scope) }
		forMerge := r.Shard != nil && e.Scenario == "" // another shard may see its fault
		switch {
		case e.matched && forMerge:
			r.Shard.Seen = append(r.Shard.Seen, e.number)
		case e.matched:
		case e.Scenario != "" && scope.Missing(e.Scenario):
			e.stale = true
			r.Stale = append(r.Stale, name+" names no scenario; correct or remove it")
		case e.Flaky || !slices.ContainsFunc(executions[e.Scenario], disproves):
		case forMerge:
			r.Shard.Unseen[e.number] = fixed
		default:
			e.stale = true
			r.Stale = append(r.Stale, fixed)
		}
	}
	slices.Sort(r.Stale)
}

func (e *entry) disprovedBy(run *report.Execution, scope Scope) bool {
	if !e.covers(run) || run.Skip != "" || run.Stopped {
		return false
	}
	if e.rule != nil && !e.rule.Binds(run.Revision, run.Transport) {
		return false
	}
	// A rule's fault may show in any scenario, so only all of them together clear it, and only if one looks for it.
	return e.Scenario != "" || scope.Whole && (scope.Project || slices.Contains(run.Rules, e.Rule))
}
