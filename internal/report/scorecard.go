package report

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/mcpconform/mcpconform/internal/mcp/spec"
)

// score is how a server did in one role. Each list has the short names of scenarios.
type score struct {
	Role         string
	Kept, Broken []string // laws
	Had, Lacking []string // qualities
	Unjudged     []string // either
}

// Laws and Qualities count those that were judged.
func (s score) Laws() int      { return len(s.Kept) + len(s.Broken) }
func (s score) Qualities() int { return len(s.Had) + len(s.Lacking) }

// scorecard returns a score for each role in which anything was judged. A law counts
// as broken, and a quality as lacking, if that is so in any revision.
func scorecard(results []Result) (scores []score) {
	byRole := map[string]map[string][]Result{}
	for _, res := range results {
		if res.Role == "" {
			continue
		}
		if byRole[res.Role] == nil {
			byRole[res.Role] = map[string][]Result{}
		}
		name := path.Base(res.Scenario)
		byRole[res.Role][name] = append(byRole[res.Role][name], res)
	}
	for _, role := range slices.Sorted(maps.Keys(byRole)) {
		s := score{Role: role}
		for _, name := range slices.Sorted(maps.Keys(byRole[role])) {
			s.add(name, byRole[role][name])
		}
		if s.Laws()+s.Qualities() > 0 {
			scores = append(scores, s)
		}
	}
	return scores
}

func (s *score) add(name string, results []Result) {
	failed := slices.ContainsFunc(results, func(res Result) bool { return res.Lacks || slices.ContainsFunc(res.Findings, isBehaviour) })
	held := slices.ContainsFunc(results, func(res Result) bool { return res.Outcome == Pass || res.Outcome == Warn })
	list := &s.Unjudged
	switch quality := results[0].Quality; {
	case failed && quality:
		list = &s.Lacking
	case failed:
		list = &s.Broken
	case held && quality:
		list = &s.Had
	case held:
		list = &s.Kept
	}
	*list = append(*list, name)
}

// isBehaviour reports whether a finding is about what a tool does, and not about the protocol.
func isBehaviour(f Finding) bool {
	return f.Level == string(spec.Expect) || f.Level == string(spec.Doubt)
}

// faultsByKind counts the different failures of each kind, in words. It is "" if behaviour played no part in the verdict.
func faultsByKind(results []Result) string {
	var protocol, behaviour int
	for _, e := range gather(results) {
		switch {
		case e.finding.Outcome != Fail:
		case isBehaviour(e.finding):
			behaviour++
		default:
			protocol++
		}
	}
	judgedBehaviour := slices.ContainsFunc(results, func(res Result) bool { return res.Suite != "protocol" && res.Outcome == Pass })
	if behaviour == 0 && (protocol == 0 || !judgedBehaviour) {
		return ""
	}
	return countFaults(protocol, "protocol") + " and " + countFaults(behaviour, "behaviour")
}

func countFaults(n int, kind string) string {
	if n == 0 {
		return "no " + kind + " fault"
	}
	return counted(n, kind+" fault")
}

func (t Text) scorecard(results []Result) {
	scores := scorecard(results)
	if len(scores) > 0 {
		t.printf("\n")
	}
	for _, s := range scores {
		var laws, qualities string
		if s.Laws() > 0 {
			laws = fmt.Sprintf("keeps %d of %d laws", len(s.Kept), s.Laws())
		}
		if s.Qualities() > 0 {
			qualities = fmt.Sprintf("has %d of %d qualities", len(s.Had), s.Qualities())
		}
		t.printf("%-9s %s\n", Plain(s.Role), listed(laws, qualities))
		t.scoreLine("breaks", s.Broken)
		t.scoreLine("has", s.Had)
		t.scoreLine("lacks", s.Lacking)
		if t.Verbose {
			t.scoreLine("keeps", s.Kept)
			t.scoreLine("not judged", s.Unjudged)
		}
	}
}

func (t Text) scoreLine(label string, names []string) {
	if len(names) > 0 {
		t.printf("%-9s   %s: %s\n", "", label, Plain(strings.Join(names, ", ")))
	}
}
