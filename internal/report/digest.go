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

func counted(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// listed joins the words that are not empty.
func listed(words ...string) string {
	return strings.Join(slices.DeleteFunc(slices.Clone(words), func(w string) bool { return w == "" }), ", ")
}

func isBuiltin(res Result) bool { return res.File == "testdata/scripts/"+res.Scenario+".txtar" }

// ownFile returns the scenario's file, or "" if it has one only inside the runner.
func ownFile(res Result) string {
	if isBuiltin(res) {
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
