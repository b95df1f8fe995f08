package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/mcpconform/mcpconform/internal/mcp/spec"
)

// entry is a finding as a person is shown it: once for all revisions, and a warning also once for all scenarios.
type entry struct {
	result    Result
	finding   Finding
	revisions []string
	scenarios []string
}

// isRemark reports whether a level is one of those that only warn of the server.
func isRemark(level string) bool {
	return slices.Contains([]spec.Level{spec.Should, spec.Robust, spec.Client}, spec.Level(level))
}

func gather(results []Result) []*entry {
	type key struct {
		scenario, transport, rule, message, known, whom string
		outcome                                         Outcome
	}
	var entries []*entry
	seen := map[key]*entry{}
	for _, res := range results {
		for _, f := range res.Findings {
			k := key{res.Scenario, res.Transport, f.Rule, f.Message, f.Known, fmt.Sprint(f.SDK, f.Clients), f.Outcome}
			if isRemark(f.Level) {
				k.scenario = ""
				k.message = ""
			}
			if seen[k] == nil {
				seen[k] = &entry{result: res, finding: f}
				entries = append(entries, seen[k])
			}
			seen[k].add(res, f)
		}
	}
	return entries
}

func (e *entry) add(res Result, f Finding) {
	e.revisions = union(e.revisions, []string{res.Revision})
	e.scenarios = union(e.scenarios, []string{res.Scenario})
	messages := union([]string{e.finding.Message}, slices.Concat(e.finding.Also, []string{f.Message}, f.Also))
	e.finding.Also = messages[1:min(len(messages), maxMessages+1)]
}

// byCost orders findings by their outcomes, then by what they cost users, and puts the server's own before its SDK's.
func byCost(a, b Finding) int {
	harm := func(f Finding) int { return slices.Index(spec.Harms(), spec.Harm(f.Harm)) }
	return cmp.Or(gravity(a.Outcome, b.Outcome), harm(a)-harm(b), cmp.Compare(a.SDK, b.SDK))
}

// gravestFirst returns the entries of results in the order in which they are worth mending.
func gravestFirst(results ...Result) []*entry {
	entries := gather(results)
	slices.SortStableFunc(entries, func(a, b *entry) int { return byCost(a.finding, b.finding) })
	return entries
}

// isDefault reports whether a finding is only a warning of something that the server's SDK does.
// One that a named client suffers from is more than that: its user needs the place and the fix.
func isDefault(f Finding) bool { return f.SDK != "" && f.Outcome == Warn && len(f.Clients) == 0 }

// foldDefaults takes those warnings out of the entries, and returns a sentence on them for each SDK.
func foldDefaults(entries []*entry) (rest []*entry, sentences []string) {
	var sdks []string
	rules := map[string][]string{}
	for _, e := range entries {
		if f := e.finding; isDefault(f) {
			sdks = union(sdks, []string{f.SDK})
			rules[f.SDK] = union(rules[f.SDK], []string{f.Rule})
		} else {
			rest = append(rest, e)
		}
	}
	for _, sdk := range sdks {
		sentences = append(sentences, fmt.Sprintf("%s from the defaults of %s, not from your code: %s", counted(len(rules[sdk]), "warning"), sdk, listed(rules[sdk]...)))
	}
	return rest, sentences
}

// whose says that a finding is the SDK's, and what can be done about it, or returns "".
func whose(f Finding) string {
	if f.SDK == "" {
		return ""
	}
	return "This is a default of " + f.SDK + ". " + cmp.Or(f.Setting, "No setting is known to change it.")
}

func (e *entry) place() string {
	place := e.result.Scenario
	if e.finding.Line > 0 {
		place += fmt.Sprintf(":%d", e.finding.Line)
	}
	if others := len(e.scenarios) - 1; others > 0 {
		place += " and " + counted(others, "other scenario")
	}
	if where := listed(append([]string{e.result.Transport}, e.revisions...)...); where != "" {
		place += "  (" + where + ")"
	}
	return place
}

// text is the entry in full, as a terminal shows it.
func (e *entry) text() string {
	var out strings.Builder
	Text{Out: &out, Verbose: true}.entry(e)
	return strings.TrimSpace(out.String())
}
