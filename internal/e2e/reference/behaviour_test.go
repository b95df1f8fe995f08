package reference_test

import (
	"os/exec"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/imports"

	"github.com/mcpconform/mcpconform"
	"github.com/mcpconform/mcpconform/internal/config"
	"github.com/mcpconform/mcpconform/internal/mcp/spec"
	"github.com/mcpconform/mcpconform/internal/report"
	"github.com/mcpconform/mcpconform/internal/suite"
	"github.com/mcpconform/mcpconform/internal/testkit"
	"github.com/mcpconform/mcpconform/internal/testkit/product"
)

// maxTries is how often a scenario may be run before its skip counts. A few skip
// themselves when a busy machine has upset their timing.
const maxTries = 3

// The reference server has every tool, so a behaviour scenario that it skips checks
// nothing anywhere. A misspelt need or a failed proof of isolation would do that.
func TestBehaviourScenariosPass(t *testing.T) {
	t.Parallel()
	server := product.Build(t, product.Server)
	version, err := exec.Command(server, "--version").Output()
	if err != nil {
		t.Fatal(err)
	}
	hasCgo := strings.Contains(string(version), "built with cgo")
	all := behaviourScenarios(t)

	for _, revision := range spec.Revisions() {
		t.Run(string(revision), func(t *testing.T) {
			if revision != slices.Max(spec.Revisions()) {
				testkit.SkipUnlessFull(t)
			}
			t.Parallel()
			results := runScenarios(t, server, revision, all...)
			for _, s := range all {
				if !appliesTo(s, revision) {
					continue
				}
				t.Run(s.Name, func(t *testing.T) {
					result := results[s.Name]
					if need := unmetByMachine(s, hasCgo); need != "" && result.Outcome == report.Skip {
						t.Skip("this machine does not meet " + need)
					}
					for try := 1; try < maxTries && result.Outcome == report.Skip && !result.Lacks; try++ {
						t.Log("skipped, and tried again: " + result.Reason)
						result = runScenarios(t, server, revision, s)[s.Name]
					}
					if result.Outcome != report.Pass && !result.Lacks { // a quality that the profile claims would have failed
						t.Errorf("the outcome is %q; want a pass. %s", result.Outcome, result.Reason)
					}
				})
			}
		})
	}
}

func behaviourScenarios(t *testing.T) []mcpconform.Scenario {
	t.Helper()
	all, err := mcpconform.List(mcpconform.Config{})
	if err != nil {
		t.Fatal(err)
	}
	return slices.DeleteFunc(all, func(s mcpconform.Scenario) bool { return s.Suite == protocolSuite })
}

// runScenarios returns the results by the name of their scenario. Any finding fails the test.
func runScenarios(t *testing.T, server string, revision spec.Revision, scenarios ...mcpconform.Scenario) map[string]report.Result {
	t.Helper()
	var names []string
	for _, s := range scenarios {
		names = append(names, regexp.QuoteMeta(s.Name))
	}
	plan, err := suite.Load(mcpconform.Files(), config.Config{
		Command: []string{server},
		// With many cores, the searches that must be seen running would end too soon.
		Env:      []string{"GOMAXPROCS=2"},
		Revision: string(revision),
		Run:      "^(" + strings.Join(names, "|") + ")$",
		Strict:   true,
	})
	if err != nil {
		t.Fatal(err)
	}
	rep, err := plan.Run(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	results := map[string]report.Result{}
	for _, result := range rep.Results {
		results[result.Scenario] = result
		if len(result.Findings) > 0 {
			report.Text{Out: t.Output()}.WriteResult(result)
			t.Fail()
		}
	}
	return results
}

// appliesTo reads the needs itself, as unmetByMachine does, so that a fault in the
// runner's reading of them cannot excuse the skip that it causes.
func appliesTo(s mcpconform.Scenario, revision spec.Revision) bool {
	if s.Name == "paging/any/total" {
		return false // list_memories gives no total; the designs in internal/e2e/mutants/roles do
	}
	if slices.Contains(s.Needs, "os:windows") && runtime.GOOS != "windows" {
		return false // .ci/wine runs these
	}
	return !slices.ContainsFunc(s.Needs, func(need string) bool {
		since, found := strings.CutPrefix(need, "since:")
		return found && string(revision) < since
	})
}

// unmetByMachine returns a need of the scenario that this machine may not meet, or "".
func unmetByMachine(s mcpconform.Scenario, hasCgo bool) string {
	for _, need := range s.Needs {
		kind, values, _ := strings.Cut(need, ":")
		met := slices.ContainsFunc(strings.Split(values, ","), func(value string) bool {
			switch kind {
			case "os":
				return value == runtime.GOOS || value == "unix" && imports.UnixOS[runtime.GOOS]
			case "exec":
				_, err := exec.LookPath(value)
				return err == nil
			case "language":
				return hasCgo || value == "go"
			}
			return true
		})
		if !met {
			return need
		}
	}
	return ""
}
