package mutants

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/mcpconform/mcpconform"
	"github.com/mcpconform/mcpconform/internal/mcp/spec"
	"github.com/mcpconform/mcpconform/internal/testkit"
	"github.com/mcpconform/mcpconform/internal/testkit/fake"
	"github.com/mcpconform/mcpconform/internal/testkit/product"
)

var whole = flag.Bool("whole", false, "run each mutant against the whole protocol suite")

// The mutant for this rule would have to listen beyond loopback. So it is proven
// in internal/e2e/peers, on real servers of both kinds inside a network namespace.
const (
	loopbackRule     = "http.loopback"
	loopbackScenario = "protocol/http/loopback"
)

// The mutant for this rule would take half a minute to start. So it is proven in
// internal/mcp/judge, on a transcript whose times are set.
const startTimeRule = "client.start-time"

// shortTimeout is what a silent mutant is tried with first.
const shortTimeout = 500 * time.Millisecond

// mutant is a server with one bug.
type mutant struct {
	rule      string
	bug       string
	setting   setting
	scenarios string // a regexp for the ends of their names
	behaviour fake.Behaviour
}

func (m mutant) name() string { return m.rule + "/" + m.bug }

func mutants() []mutant {
	return slices.Concat(
		stdioMutants(), jsonrpcMutants(), robustMutants(), lifecycleMutants(), discoveryMutants(), listMutants(),
		toolMutants(), clientMutants(), featureMutants(), notificationMutants(), subscriptionMutants(), inputMutants(),
		taskMutants(), replyMutants(), httpMutants(), sessionMutants(), routingMutants(), authMutants(), callMutants(),
		oneMethodMutants(), oneVerbMutants(), browserMutants(), statelessMutants(), everydayMutants(),
		tokenMutants(), issuerMutants(), ownerMutants(), corsMutants(), tasksExtensionMutants(),
	)
}

func TestMutants(t *testing.T) {
	t.Parallel()
	var mu sync.Mutex
	all := mutants()
	runner := product.Build(t, product.Runner)
	caught := 0
	failedLines := map[string]bool{}
	each(t, all, mutant.name, func(t *testing.T, m mutant) {
		first := slices.IndexFunc(all, func(other mutant) bool { return other.rule == m.rule })
		if m.bug != all[first].bug {
			testkit.SkipUnlessFull(t)
		}
		rep := m.try(t)
		if fault := m.misjudged(rep); fault != "" {
			t.Fatalf("%s (%s):%s", fault, m.setting, describe(rep, !*whole))
		}
		for _, r := range rep.Results {
			for _, f := range r.Findings {
				if f.Rule != spec.RuleTrouble && !*whole {
					product.Reproduces(t, runner, r.Rerun, f.Rule)
				}
			}
		}
		mu.Lock()
		defer mu.Unlock()
		caught++
		for _, r := range rep.Results {
			for _, f := range r.Findings {
				failedLines[fmt.Sprintf("%s:%d", r.Scenario, f.Line)] = true
			}
		}
	})
	if caught < len(all) || *whole {
		return // only a run of every mutant, each on its own scenarios, shows which lines none of them fails
	}
	for _, line := range expectations(t) {
		if !failedLines[line] && !strings.HasPrefix(line, loopbackScenario) {
			t.Errorf("no mutant fails the expectation at %s", line)
		}
	}
}

func (m mutant) try(t *testing.T) *mcpconform.Report {
	t.Helper()
	if m.setting.linux && runtime.GOOS != "linux" {
		t.Skip("the runner sees this only on Linux")
	}
	once := func(timeout time.Duration) *mcpconform.Report {
		cfg := m.setting.config(t, m.name(), m.behaviour)
		cfg.Timeout = timeout
		if !*whole {
			cfg.Run = "(" + m.scenarios + ")$"
		}
		return run(t, cfg)
	}
	// A busy machine can make an honest reply miss the short timeout, so only the default one may fail the test.
	if m.setting.silent {
		if rep := once(shortTimeout); m.misjudged(rep) == "" {
			return rep
		}
	}
	return once(0)
}

// misjudged says what is wrong with the verdict on a mutant, or returns "".
func (m mutant) misjudged(rep *mcpconform.Report) string {
	outcome, status := mcpconform.Warn, 0
	if spec.Builtin().Lookup(m.rule).Level.Fails() {
		outcome = mcpconform.Fail
		status = 1
	}
	var findings []mcpconform.Finding
	for _, r := range rep.Results {
		findings = append(findings, r.Findings...)
	}
	if also := secondEffects()[m.name()]; *whole && also != nil {
		findings = slices.DeleteFunc(findings, func(f mcpconform.Finding) bool { return slices.Contains(also, f.Rule) })
		if slices.ContainsFunc(also, func(rule string) bool { return spec.Builtin().Lookup(rule).Level.Fails() }) {
			status = 1
		}
	}
	if m.setting.locked { // the runner rightly says, too, that it could not judge the rest
		findings = slices.DeleteFunc(findings, func(f mcpconform.Finding) bool { return f.Rule == spec.RuleTrouble })
		status = 2
	}
	switch {
	case !slices.ContainsFunc(findings, func(f mcpconform.Finding) bool { return f.Rule == m.rule }):
		return "it escaped"
	case slices.ContainsFunc(findings, func(f mcpconform.Finding) bool { return f.Rule != m.rule }):
		return "another rule is blamed too"
	case len(findings) > 1 && !*whole:
		return "it is reported more than once"
	case findings[0].Outcome != outcome || rep.ExitCode() != status:
		return fmt.Sprintf("the outcome is %s with the status %d; want %s and %d", findings[0].Outcome, rep.ExitCode(), outcome, status)
	}
	return ""
}

// expectations lists the lines of the protocol scenarios that are written to check something.
func expectations(t *testing.T) (lines []string) {
	t.Helper()
	checks := regexp.MustCompile(`^(\[\S+\] )*(expect|!) `)
	for _, s := range scenarios(t) {
		text, err := os.ReadFile(filepath.Join("..", "..", "..", "testdata", "scripts", s.Name+".txtar"))
		if err != nil {
			t.Fatal(err)
		}
		for i, line := range strings.Split(string(text), "\n") {
			if checks.MatchString(line) {
				lines = append(lines, fmt.Sprintf("%s:%d", s.Name, i+1))
			}
		}
	}
	return lines
}

func scenarios(t *testing.T) []mcpconform.Scenario {
	t.Helper()
	list, err := mcpconform.List(mcpconform.Config{Suites: []string{"protocol"}})
	if err != nil {
		t.Fatal(err)
	}
	return list
}

func TestEveryCheckedRuleHasAMutant(t *testing.T) {
	names, proven := map[string]bool{}, map[string]bool{loopbackRule: true, startTimeRule: true}
	for _, m := range mutants() {
		if rule := spec.Builtin().Lookup(m.rule); rule == nil || rule.Unseen != "" {
			t.Errorf("%s: the catalogue has no such checked rule", m.name())
		}
		if names[m.name()] {
			t.Errorf("two mutants are called %s", m.name())
		}
		names[m.name()] = true
		proven[m.rule] = true
	}
	for name := range secondEffects() {
		if !names[name] {
			t.Errorf("secondEffects names %s, which is no mutant", name)
		}
	}
	for _, rule := range spec.Builtin().Rules() {
		// The rules of these levels are not about the protocol.
		if rule.Unseen == "" && !slices.Contains([]spec.Level{spec.Expect, spec.Doubt, spec.Advice, spec.Trouble}, rule.Level) && !proven[rule.ID] {
			t.Errorf("%s has no mutant", rule.ID)
		}
	}
}
