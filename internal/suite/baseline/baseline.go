// Package baseline reads a file of known failures, excuses the findings that it
// lists, and finds its entries that no longer apply.
package baseline

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/mcpconform/mcpconform/internal/mcp/spec"
	"github.com/mcpconform/mcpconform/internal/report"
	"github.com/mcpconform/mcpconform/internal/target/session"
	"github.com/mcpconform/mcpconform/internal/text/textfile"
)

const formatVersion = 1

// comparison matches a pattern that was written for a message such as "the status is 400; want 404".
// A release worded so what built-in scenarios now say in a sentence.
var comparison = regexp.MustCompile(`\b(is|want) ([-\d"<>!~(\\]|true|false|null)`)

// Baseline lists a server's known failures. They still run, so that a fixed one is noticed.
// It serves one run, since it remembers which entries have excused a finding.
type Baseline struct {
	file       string
	text       []byte // the file's
	entries    []*entry
	byScenario map[string][]*entry // under "" are those for any scenario
}

// entry matches the findings that agree with every field that is set.
type entry struct {
	Rule      string         `yaml:",omitempty"`
	Scenario  string         `yaml:",omitempty"`
	Revision  spec.Revision  `yaml:",omitempty"`
	Transport spec.Transport `yaml:",omitempty"`
	Message   string         `yaml:",omitempty"` // a regexp
	Reason    string
	Flaky     bool `yaml:",omitempty"` // the fault depends on timing, so a run without it proves nothing

	number  int        // its place in the file, from 1
	rule    *spec.Rule // nil if it names none
	message *regexp.Regexp
	matched bool // it has excused a finding
	stale   bool
}

// New returns a baseline that excuses nothing, for a file that has yet to be written.
func New(file string) *Baseline { return &Baseline{file: file, byScenario: map[string][]*entry{}} }

// Load reads a baseline. Without a file, it returns one that excuses nothing.
func Load(file string, rules *spec.Catalogue) (*Baseline, error) {
	if file == "" {
		return New(""), nil
	}
	data, err := textfile.Read(file)
	if err != nil {
		return nil, fmt.Errorf("baseline: %w", err)
	}
	return parse(file, data, rules)
}

func parse(file string, data []byte, rules *spec.Catalogue) (*Baseline, error) {
	b := New(file)
	b.text = data
	var content struct {
		Version int
		Known   []*entry
	}
	if err := textfile.DecodeYAML(data, formatVersion, &content); err != nil {
		return nil, fmt.Errorf("baseline %s: %w", file, err)
	}
	b.entries = content.Known
	for i, e := range b.entries {
		if err := e.check(rules); err != nil {
			return nil, fmt.Errorf("baseline %s: entry %d: %w", file, i+1, err)
		}
		e.number = i + 1
		b.byScenario[e.Scenario] = append(b.byScenario[e.Scenario], e)
	}
	return b, nil
}

func (e *entry) check(rules *spec.Catalogue) (err error) {
	if e == nil || e.Rule == "" && e.Scenario == "" {
		return errors.New("it needs a rule or a scenario")
	}
	e.rule = rules.Lookup(e.Rule)
	switch {
	case strings.TrimSpace(e.Reason) == "":
		return errors.New("it needs a reason")
	case e.Rule != "" && e.rule == nil:
		return fmt.Errorf("unknown rule %q; conformance explain lists them", e.Rule)
	case e.Rule == spec.RuleTrouble:
		return errors.New("the runner's own trouble cannot be a known failure")
	case e.Scenario == "" && e.rule.Level == spec.Expect:
		return fmt.Errorf("%s needs a scenario too, or it would excuse them all", e.Rule)
	case e.Revision != "" && !e.Revision.Known():
		return fmt.Errorf("unknown revision %q", e.Revision)
	case !slices.Contains([]spec.Transport{"", spec.Stdio, spec.HTTP, spec.SSE}, e.Transport):
		return fmt.Errorf("unknown transport %q; want stdio, http or sse", e.Transport)
	}
	e.message, err = regexp.Compile(e.Message)
	if err != nil {
		return fmt.Errorf("message: %w", err)
	}
	return nil
}

func (e *entry) covers(run *report.Execution) bool {
	return (e.Scenario == "" || e.Scenario == run.Scenario || run.Scenario == report.Detection && e.Rule != "") &&
		(e.Revision == "" || e.Revision == run.Revision) &&
		(e.Transport == "" || e.Transport == run.Transport)
}

// Excuse returns the first entry that excuses a finding, or nil. An entry without a
// rule excuses what its scenario is about, not whatever else the judge sees meanwhile.
func (b *Baseline) Excuse(run *report.Execution, f session.Finding) *report.Excuse {
	isAbout := f.Rule.Level == spec.Expect || slices.Contains(run.Rules, f.Rule.ID)
	var first *report.Excuse
	candidates := slices.Concat(b.byScenario[run.Scenario], b.byScenario[""])
	if run.Scenario == report.Detection { // a scenario that this run left out may be the one that reports it otherwise
		candidates = b.entries
	}
	for _, e := range candidates {
		sameRule := e.Rule == f.Rule.ID || e.Rule == "" && isAbout || e.Rule != "" && e.Rule == f.Rule.From
		sameWords := e.message.MatchString(f.Message) || f.Formerly != "" && e.message.MatchString(f.Formerly)
		sameFault := sameWords || run.Builtin && f.Reworded && comparison.MatchString(e.Message)
		if !sameRule || !sameFault || !e.covers(run) {
			continue
		}
		e.matched = true
		if first == nil || e.number < first.Number {
			first = &report.Excuse{Number: e.number, Reason: e.Reason}
		}
	}
	return first
}
