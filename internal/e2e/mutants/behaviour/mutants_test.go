package behaviour

import (
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/mcpconform/mcpconform"
	"github.com/mcpconform/mcpconform/internal/mcp/spec"
	"github.com/mcpconform/mcpconform/internal/testkit"
	"github.com/mcpconform/mcpconform/internal/testkit/product"
)

// proxyFlag makes the test binary a proxy. The mutant's name and the server follow it.
const proxyFlag = "-be-mutant"

// maxTries is how often a scenario may be run before its skip counts as a miss.
// A few skip themselves when a change in the machine's load has upset their timing.
const maxTries = 3

// mutant is one fault in one tool, and the scenario that must catch it.
type mutant struct {
	name, scenario string
	tool           string // or several, with spaces between them
	// jq that rewrites the arguments and the structured result, or the whole of a result
	// in prose. The client's arguments are in $args.
	onArguments, onResult string
	drop                  string // the method of a notification that the server never gets
}

func result(name, scenario, tool, edit string) mutant {
	return mutant{name, scenario, tool, "", edit, ""}
}

func arguments(name, scenario, tool, edit string) mutant {
	return mutant{name, scenario, tool, edit, "", ""}
}

func mutants() []mutant {
	return slices.Concat(searchMutants(), processMutants(), timeoutMutants(), memoryMutants(), symbolMutants(), webMutants())
}

// harmless goes through all of the proxy's rewriting, and changes nothing.
func harmless() mutant { return result("harmless", "", more, ".") }

func TestMain(m *testing.M) {
	if len(os.Args) == 4 && os.Args[1] == proxyFlag {
		all := append(mutants(), harmless())
		p := proxy{mutant: all[slices.IndexFunc(all, func(m mutant) bool { return m.name == os.Args[2] })]}
		if err := p.serve(os.Args[3]); err != nil {
			fmt.Fprintln(os.Stderr, "proxy:", err)
			os.Exit(1)
		}
		return
	}
	// No test may be able to reach the real program.
	if err := os.Setenv("CLAUDE_CLI_PATH", os.DevNull); err != nil {
		panic(err)
	}
	m.Run()
}

func TestMutantsAreCaught(t *testing.T) {
	server := product.Build(t, product.Server)

	var scenarios []string
	seen := map[string]bool{}
	for _, m := range mutants() {
		scenarios = append(scenarios, regexp.QuoteMeta(m.scenario))
		// A quick run tries only the first mutant of each tool.
		tool, _, _ := strings.Cut(m.tool, " ")
		quick := !seen[tool]
		seen[tool] = true
		t.Run(m.name, func(t *testing.T) {
			if !quick {
				testkit.SkipUnlessFull(t)
			}
			t.Parallel()
			rep := run(t, server, m, regexp.QuoteMeta(m.scenario))
			for try := 1; try < maxTries && rep.Summary.Skip > 0; try++ {
				rep = run(t, server, m, regexp.QuoteMeta(m.scenario))
			}
			if len(rep.Results) != 1 || !failsItsOwnCheck(rep.Results[0]) || rep.ExitCode() != 1 {
				t.Errorf("status %d; want 1, from a check of %s", rep.ExitCode(), m.scenario)
			}
		})
	}
	t.Run("the proxy alone is no fault", func(t *testing.T) {
		testkit.SkipUnlessFull(t)
		t.Parallel()
		if rep := run(t, server, harmless(), strings.Join(scenarios, "|")); rep.ExitCode() != 0 {
			t.Errorf("status %d; want 0", rep.ExitCode())
		}
	})
}

// failsItsOwnCheck is false for a skip, and for a failure that a broken proxy would cause.
func failsItsOwnCheck(res mcpconform.Result) bool {
	return res.Outcome == mcpconform.Fail && !slices.ContainsFunc(res.Findings, func(f mcpconform.Finding) bool {
		return f.Rule != spec.RuleExpect && f.Rule != spec.RuleGolden
	})
}

// run holds a mutant to the scenarios whose whole names match a regexp.
func run(t *testing.T, server string, m mutant, scenarios string) *mcpconform.Report {
	t.Helper()
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	rep, err := mcpconform.Run(t.Context(), mcpconform.Config{
		Command: []string{self, proxyFlag, m.name, server},
		// With many cores, the searches that must be seen running would end too soon.
		Env:     []string{"GOMAXPROCS=2"},
		Profile: "reference", Revision: string(spec.V20251125), Run: "^(" + scenarios + ")$",
	})
	if err != nil {
		t.Fatal(err)
	}
	t.Log(describe(rep))
	return rep
}

func describe(rep *mcpconform.Report) string {
	var out strings.Builder
	for _, r := range rep.Results {
		fmt.Fprintf(&out, "\n%s %s %s", r.Outcome, r.Scenario, r.Reason)
		for _, f := range r.Findings {
			fmt.Fprintf(&out, "\n  line %d, %s: %s %s", f.Line, f.Rule, f.Message, f.Stderr)
		}
	}
	return out.String()
}
