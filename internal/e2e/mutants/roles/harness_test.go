package roles

import (
	"cmp"
	"flag"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/sourcegraph/conc/pool"

	"github.com/mcpconform/mcpconform"
	"github.com/mcpconform/mcpconform/internal/mcp/spec"
	"github.com/mcpconform/mcpconform/internal/testkit"
	"github.com/mcpconform/mcpconform/internal/testkit/fake"
)

// atOnce is how many runs overlap. They mostly wait, so t.Parallel's one a core would be slow.
const atOnce = 8

var whole = flag.Bool("whole", false, "run each mutant against all the scenarios of its role")

// roles lists what is tested. Each role has a function in a file of its own.
func roles() []role {
	return []role{pagingRole(), rankingRole(), searchRole(), processRole(), timeoutsRole()}
}

// role has the servers that test the scenarios under NAME/any.
type role struct {
	name    string
	legal   []design
	mutants []mutant
	others  []design // each has a test of its own
}

// design is a server, and what its user would tell the runner.
type design struct {
	name    string // a mutant's says what is wrong with it
	server  fake.Behaviour
	profile string // the text, without its version line; with "", the run has --call-read-only and no profile

	revision spec.Revision // 2025-11-25 by default
	overHTTP bool          // served from the test's own process, so the profile cannot set its environment
	quick    bool          // a quick run includes it

	// These are for a legal design, and hold the short names of scenarios.
	has, lacks []string          // qualities
	skips      map[string]string // laws that cannot be judged, each with a regexp for the reason
}

// mutant is a design that breaks one law.
type mutant struct {
	law  string // the scenario's short name
	says string // a regexp for the message, which must give the true cause
	design
}

func TestMain(m *testing.M) {
	servers := fake.Catalogue{"scribbler": scribbler, "long poll": longPoll()}
	for _, r := range roles() {
		for _, d := range r.designs() {
			servers[r.name+"/"+d.name] = d.server
		}
	}
	servers.Main()
	// No test may be able to reach the real program.
	if err := os.Setenv("CLAUDE_CLI_PATH", os.DevNull); err != nil {
		panic(err)
	}
	os.Exit(m.Run())
}

func TestLegalDesignsKeepEveryLaw(t *testing.T) {
	runs := newOverlap(t)
	for _, r := range roles() {
		for _, d := range r.legal {
			runs.start(r.name+"/"+d.name, d.quick, func(t *testing.T) {
				checkLegal(t, d, run(t, r.config(t, d)))
			})
		}
	}
	runs.wait()
}

func TestMutantsAreCaught(t *testing.T) {
	runs := newOverlap(t)
	for _, r := range roles() {
		for _, m := range r.mutants {
			runs.start(r.name+"/"+m.law+"/"+m.name, m.quick, func(t *testing.T) {
				cfg := r.config(t, m.design)
				if !*whole {
					cfg.Run += regexp.QuoteMeta(m.law) + "$"
				}
				checkCaught(t, m, run(t, cfg))
			})
		}
	}
	runs.wait()
}

func TestEveryScenarioIsTriedBothWays(t *testing.T) {
	for _, r := range roles() {
		names := map[string]bool{}
		for _, d := range r.designs() {
			if names[d.name] {
				t.Errorf("%s has two designs named %q", r.name, d.name)
			}
			names[d.name] = true
		}
		laws, qualities := r.scenarios(t)
		for _, law := range laws {
			if !slices.ContainsFunc(r.mutants, func(m mutant) bool { return m.law == law }) {
				t.Errorf("the law %s/any/%s has no mutant", r.name, law)
			}
		}
		for _, quality := range qualities {
			had := slices.ContainsFunc(r.legal, func(d design) bool { return slices.Contains(d.has, quality) })
			lacked := slices.ContainsFunc(r.legal, func(d design) bool { return slices.Contains(d.lacks, quality) })
			if !had || !lacked {
				t.Errorf("the quality %s/any/%s needs a legal design that has it and one that lacks it", r.name, quality)
			}
		}
	}
}

func (r role) designs() []design {
	all := slices.Concat(r.legal, r.others)
	for _, m := range r.mutants {
		all = append(all, m.design)
	}
	return all
}

// scenarios returns the short names of the role's scenarios.
func (r role) scenarios(t *testing.T) (laws, qualities []string) {
	t.Helper()
	files, err := fs.Glob(mcpconform.Files(), "testdata/scripts/"+r.name+"/any/*.txtar")
	if err != nil || len(files) == 0 {
		t.Fatalf("%s has no scenarios: %v", r.name, err)
	}
	for _, file := range files {
		text, err := fs.ReadFile(mcpconform.Files(), file)
		if err != nil {
			t.Fatal(err)
		}
		name := strings.TrimSuffix(path.Base(file), ".txtar")
		if strings.Contains(string(text), "\nquality\n") {
			qualities = append(qualities, name)
		} else {
			laws = append(laws, name)
		}
	}
	return laws, qualities
}

// config holds a design to all the scenarios of the role. Its Run is a prefix that can be added to.
func (r role) config(t *testing.T, d design) mcpconform.Config {
	t.Helper()
	cfg := mcpconform.Config{Run: "^" + r.name + "/any/", Revision: string(cmp.Or(d.revision, spec.V20251125))}
	if d.overHTTP {
		cfg.URL = fake.Listen(t.Cleanup, d.server) + "/mcp"
	} else {
		cfg.Command = fake.Command(t, r.name+"/"+d.name)
	}
	if d.profile == "" {
		cfg.CallReadOnly = true
	} else {
		cfg.Profile = saveProfile(t, "version: 1\n"+d.profile)
	}
	return cfg
}

func saveProfile(t *testing.T, text string) string {
	t.Helper()
	file := filepath.Join(t.TempDir(), "profile.yaml")
	if err := os.WriteFile(file, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return file
}

func run(t *testing.T, cfg mcpconform.Config) *mcpconform.Report {
	t.Helper()
	rep, err := mcpconform.Run(t.Context(), cfg)
	if err != nil {
		t.Fatal(err)
	}
	return rep
}

// checkLegal wants every law kept, apart from those that need something which the design does not bind.
func checkLegal(t *testing.T, d design, rep *mcpconform.Report) {
	t.Helper()
	unbound := regexp.MustCompile(`^no profile binds|uses no \$`)
	for _, res := range rep.Results {
		name := path.Base(res.Scenario)
		reason, mustSkip := d.skips[name]
		var ok bool
		switch {
		case mustSkip:
			ok = res.Outcome == mcpconform.Skip && regexp.MustCompile(reason).MatchString(res.Reason)
		case slices.Contains(d.lacks, name):
			ok = res.Outcome == mcpconform.Skip && res.Lacks
		case slices.Contains(d.has, name):
			ok = res.Outcome == mcpconform.Pass
		case res.Outcome == mcpconform.Skip:
			ok = res.Quality || unbound.MatchString(res.Reason)
		default:
			ok = res.Outcome == mcpconform.Pass
		}
		if !ok {
			t.Error(describe(res))
		}
	}
	if rep.Summary.Pass == 0 && len(d.skips) == 0 {
		t.Errorf("nothing passed; the notes are %q", rep.Notes)
	}
}

// checkCaught wants the mutant's own law to fail for the true cause, and nothing else to be blamed.
func checkCaught(t *testing.T, m mutant, rep *mcpconform.Report) {
	t.Helper()
	says := regexp.MustCompile(m.says)
	isOtherCause := func(f mcpconform.Finding) bool { return f.Rule != spec.RuleExpect || !says.MatchString(f.Message) }
	ran := false
	for _, res := range rep.Results {
		if path.Base(res.Scenario) != m.law {
			if len(res.Findings) > 0 {
				t.Errorf("also %s", describe(res))
			}
			continue
		}
		ran = true
		t.Log(describe(res))
		if res.Outcome != mcpconform.Fail || slices.ContainsFunc(res.Findings, isOtherCause) {
			t.Errorf("want a failure that says %q; the notes are %q", m.says, rep.Notes)
		}
	}
	if !ran {
		t.Errorf("%s did not run; the notes are %q", m.law, rep.Notes)
	}
}

func describe(res mcpconform.Result) string {
	var out strings.Builder
	fmt.Fprintf(&out, "%s %s %s", res.Outcome, res.Scenario, res.Reason)
	for _, f := range res.Findings {
		fmt.Fprintf(&out, "\n  line %d, %s: %s %.300s", f.Line, f.Rule, f.Message, f.Stderr)
	}
	return out.String()
}

// overlap runs subtests, several at once.
type overlap struct {
	t    *testing.T
	pool *pool.Pool
}

func newOverlap(t *testing.T) overlap {
	t.Helper()
	return overlap{t, pool.New().WithMaxGoroutines(atOnce)}
}

func (o overlap) start(name string, quick bool, test func(*testing.T)) {
	o.pool.Go(func() {
		o.t.Run(name, func(t *testing.T) {
			if !quick {
				testkit.SkipUnlessFull(t)
			}
			test(t)
		})
	})
}

func (o overlap) wait() { o.pool.Wait() }

// serving makes a server that has only these tools.
func serving(tools ...fake.Tool) fake.Behaviour {
	return fake.All(fake.Plain, func(s *fake.Server) {
		s.Tools = tools
		s.PageSize = len(tools)
	})
}
