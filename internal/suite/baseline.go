package suite

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/mcpconform/mcpconform/internal/mcp/spec"
	"github.com/mcpconform/mcpconform/internal/script"
	"github.com/mcpconform/mcpconform/internal/text/textfile"
)

const baselineVersion = 1

// baseline lists a server's known failures. They still run, so that a mended one is noticed.
type baseline struct {
	Version int
	Known   []*baselineEntry

	file       string
	byScenario map[string][]*baselineEntry // under "" are those for any scenario
}

// baselineEntry matches the findings that agree with every field that is set.
type baselineEntry struct {
	Rule      string
	Scenario  string
	Revision  spec.Revision
	Transport spec.Transport
	Message   string // a regexp
	Reason    string
	Flaky     bool // the fault depends on timing, so a run without it proves nothing

	number  int // its place in the file, from 1
	message *regexp.Regexp
}

func loadBaseline(file string) (*baseline, error) {
	b := &baseline{file: file, byScenario: map[string][]*baselineEntry{}}
	if file == "" {
		return b, nil
	}
	data, err := textfile.Read(file)
	if err != nil {
		return nil, fmt.Errorf("baseline: %w", err)
	}
	if err := textfile.DecodeYAML(data, baselineVersion, b); err != nil {
		return nil, fmt.Errorf("baseline %s: %w", file, err)
	}
	for i, e := range b.Known {
		if err := e.check(); err != nil {
			return nil, fmt.Errorf("baseline %s: entry %d: %w", file, i+1, err)
		}
		e.number, b.byScenario[e.Scenario] = i+1, append(b.byScenario[e.Scenario], e)
	}
	return b, nil
}

func (e *baselineEntry) check() (err error) {
	switch {
	case e == nil || e.Rule == "" && e.Scenario == "":
		return errors.New("it needs a rule or a scenario")
	case strings.TrimSpace(e.Reason) == "":
		return errors.New("it needs a reason")
	case e.Rule != "" && spec.Lookup(e.Rule) == nil:
		return fmt.Errorf("unknown rule %q; conformance explain lists them", e.Rule)
	case e.Rule == spec.RuleTrouble:
		return errors.New("the runner's own trouble cannot be a known failure")
	case e.Scenario == "" && spec.Lookup(e.Rule).Level == spec.Expect:
		return fmt.Errorf("%s needs a scenario too, or it would excuse them all", e.Rule)
	case e.Revision != "" && !e.Revision.Known():
		return fmt.Errorf("unknown revision %q", e.Revision)
	case !slices.Contains([]spec.Transport{"", spec.Stdio, spec.HTTP, spec.SSE}, e.Transport):
		return fmt.Errorf("unknown transport %q; want stdio, http or sse", e.Transport)
	}
	if e.message, err = regexp.Compile(e.Message); err != nil {
		return fmt.Errorf("message: %w", err)
	}
	return nil
}

func (e *baselineEntry) covers(a *attempt) bool {
	return (e.Scenario == "" || e.Scenario == a.scenario.Name) &&
		(e.Revision == "" || e.Revision == a.revision) && (e.Transport == "" || e.Transport == a.transport)
}

// match returns the first entry that excuses a finding, and notes all that do. An entry
// without a rule excuses what its scenario is about, not whatever else the judge sees meanwhile.
func (b *baseline) match(a *attempt, f script.Finding, matched map[*baselineEntry]bool) (first *baselineEntry) {
	own := spec.Lookup(f.Rule).Level == spec.Expect || slices.Contains(a.scenario.Rules, f.Rule)
	for _, e := range slices.Concat(b.byScenario[a.scenario.Name], b.byScenario[""]) {
		if e.covers(a) && (e.Rule == f.Rule || e.Rule == "" && own) && e.message.MatchString(f.Message) {
			if matched[e] = true; first == nil || e.number < first.number {
				first = e
			}
		}
	}
	return first
}

// review reports the entries that matched nothing although this run would have shown their faults.
func (b *baseline) review(r *run, matched map[*baselineEntry]bool) {
	whole := r.isWhole()
	exists := map[string]bool{"": true}
	for _, s := range r.all {
		exists[s.Name] = true
	}
	attempts := map[string][]*attempt{"": r.attempts}
	for _, a := range r.attempts {
		attempts[a.scenario.Name] = append(attempts[a.scenario.Name], a)
	}
	for _, e := range b.Known {
		name := fmt.Sprintf("%s: entry %d (%s)", b.file, e.number, strings.TrimSpace(e.Rule+" "+e.Scenario))
		mended, shard := name+" no longer fails; remove it", r.report.Shard
		forMerge := shard != nil && e.Scenario == ""
		switch {
		case matched[e] && forMerge:
			shard.Seen = append(shard.Seen, e.number)
		case matched[e]:
		case !exists[e.Scenario] && r.wouldHold(e.Scenario):
			r.report.Stale = append(r.report.Stale, name+" names no scenario; correct or remove it")
		case e.Flaky || !slices.ContainsFunc(attempts[e.Scenario], func(a *attempt) bool { return e.disprovedBy(a, whole) }):
		case forMerge:
			shard.Unseen[e.number] = mended
		default:
			r.report.Stale = append(r.report.Stale, mended)
		}
	}
	slices.Sort(r.report.Stale)
}

func (e *baselineEntry) disprovedBy(a *attempt, wholeRun bool) bool {
	if !e.covers(a) || a.Skip != "" || a.Stopped {
		return false
	}
	if e.Rule != "" && !spec.Lookup(e.Rule).Binds(a.revision, a.transport) {
		return false
	}
	// A rule's fault may show in any scenario, so only all of them together clear it.
	return e.Scenario != "" || wholeRun
}
