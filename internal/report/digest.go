package report

import (
	"cmp"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/mcpconform/mcpconform/internal/mcp/spec"
)

// gravity orders outcomes, the gravest first.
func gravity(a, b Outcome) int {
	order := []Outcome{Fail, Error, Warn, Known, Pass, Skip}
	return cmp.Compare(slices.Index(order, a), slices.Index(order, b))
}

// verdict is the exit status in words.
type verdict struct {
	Words, Meaning string
	Outcome        Outcome
}

func verdictOf(r *Report) verdict {
	switch code := r.ExitCode(); {
	case code == 1 && r.Summary.Fail == 0:
		return verdict{"Baseline is stale", "Nothing failed, but the baseline lists failures that no longer happen.", Fail}
	case code == 1 && faultsByKind(r.Results) != "":
		return verdict{"Does not conform", "It has " + faultsByKind(r.Results) + ".", Fail}
	case code == 1:
		return verdict{"Does not conform", "The server failed at least one scenario.", Fail}
	case code == 2 && r.Summary.Error > 0:
		return verdict{"No verdict", "Nothing failed, but something could not be judged.", Error}
	case code == 2:
		return verdict{"No verdict", "Nothing was judged.", Error}
	case r.Summary.Known > 0:
		return verdict{"No new failures", "Every failure is in the baseline.", Pass}
	}
	return verdict{"Conforms", "No scenario failed.", Pass}
}

func serverName(s Server) string {
	return cmp.Or(strings.TrimSpace(s.Name+" "+s.Version), "the server")
}

// whatWasTested names the server, its transport and the revisions.
func whatWasTested(s Server) string {
	if how := listed(append([]string{s.Transport}, s.Revisions...)...); how != "" {
		return serverName(s) + " over " + how
	}
	return serverName(s)
}

func tally(s Summary) string {
	return fmt.Sprintf("%d pass, %d fail, %d warn, %d known, %d error, %d skip", s.Pass, s.Fail, s.Warn, s.Known, s.Error, s.Skip)
}

// listed joins the words that are not empty.
func listed(words ...string) string {
	return strings.Join(slices.DeleteFunc(slices.Clone(words), func(w string) bool { return w == "" }), ", ")
}

// entry is a finding, and the revisions in which one scenario shows it over one transport.
type entry struct {
	result    Result
	finding   Finding
	revisions []string
}

func gather(results []Result) []*entry {
	type key struct {
		scenario, transport, rule, message string
		outcome                            Outcome
	}
	var entries []*entry
	seen := map[key]*entry{}
	for _, res := range results {
		for _, f := range res.Findings {
			k := key{res.Scenario, res.Transport, f.Rule, f.Message, f.Outcome}
			if seen[k] == nil {
				seen[k] = &entry{result: res, finding: f}
				entries = append(entries, seen[k])
			}
			if e := seen[k]; !slices.Contains(e.revisions, res.Revision) {
				e.revisions = append(e.revisions, res.Revision)
			}
		}
	}
	return entries
}

// gravestFirst returns the entries of results in order of gravity.
func gravestFirst(results ...Result) []*entry {
	entries := gather(results)
	slices.SortStableFunc(entries, func(a, b *entry) int { return gravity(a.finding.Outcome, b.finding.Outcome) })
	return entries
}

func (e *entry) place() string {
	place := e.result.Scenario
	if e.finding.Line > 0 {
		place += fmt.Sprintf(":%d", e.finding.Line)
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

// skipsByReason groups the skipped results, the commonest reason first.
func skipsByReason(results []Result) [][]Result {
	var groups [][]Result
	index := map[string]int{}
	for _, res := range results {
		if res.Outcome != Skip {
			continue
		}
		i, seen := index[res.Reason]
		if !seen {
			i = len(groups)
			groups = append(groups, nil)
			index[res.Reason] = i
		}
		groups[i] = append(groups[i], res)
	}
	slices.SortStableFunc(groups, func(a, b []Result) int { return cmp.Compare(len(b), len(a)) })
	return groups
}

// ownFile returns the scenario's file, or "" if it has one only inside the runner.
func ownFile(res Result) string {
	if res.File == "testdata/scripts/"+res.Scenario+".txtar" {
		if _, err := os.Stat(res.File); err != nil {
			return ""
		}
	}
	return res.File
}

// specLink returns the finding's link if it is one that the catalogue gives. A report
// that was read from a file could hold any other.
func specLink(res Result, f Finding) string {
	if rule := spec.Builtin().Lookup(f.Rule); rule != nil && rule.URL(spec.Revision(res.Revision)) == f.Spec {
		return f.Spec
	}
	return ""
}
