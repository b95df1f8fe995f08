package peers

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/mcpconform/mcpconform"
	"github.com/mcpconform/mcpconform/internal/config"
	"github.com/mcpconform/mcpconform/internal/mcp/spec"
	"github.com/mcpconform/mcpconform/internal/report"
	"github.com/mcpconform/mcpconform/internal/suite"
	"github.com/mcpconform/mcpconform/internal/target/sdk"
	"github.com/mcpconform/mcpconform/internal/testkit/product"
)

// minimal is one run of a server in testdata/sdk. By default that has one tool, uses
// the SDK's high-level API, and keeps no sessions. Its options are:
//
//	full      a resource, a prompt and logging too
//	schemas   tools whose types show how the SDK writes schemas
//	progress  a tool that reports progress, without which mcp-go opens no stream
//	low       the low-level API
//	sessions  sessions over HTTP
//	public    the protection that the SDK gives a server on a public address
//	mended    every setting that the table of defaults names
//	faulty    low-level handlers that give just what the high-level API does
type minimal struct {
	library   string // its id in the table of defaults
	server    string
	transport spec.Transport
	options   string

	only     string // selects scenarios; "" for all
	revision string
	baseline bool // it must fail just what the server's baseline lists
	mend     bool // it is run again with the option mended
}

const (
	batches  = "2025-03-26" // the one revision that has them
	ofBatch  = "jsonrpc/batch"
	ofLists  = "tools/(unknown|invalid-cursor)"
	ofOrigin = "http/(origin|response)$"
)

func minimalRuns() []minimal {
	const stdio, http = spec.Stdio, spec.HTTP
	return []minimal{
		{library: "ts1-mcpserver", server: "ts1", transport: stdio, options: "full schemas", baseline: true},
		{library: "ts1-mcpserver", server: "ts1", transport: http, options: "full", baseline: true},
		{library: "ts1-mcpserver", server: "ts1", transport: http, options: "sessions schemas", mend: true},
		{library: "ts1", server: "ts1", transport: stdio, options: "low"},
		{library: "ts1-early-mcpserver", server: "early-ts1", transport: stdio, options: "schemas", mend: true},

		{library: "ts2-mcpserver", server: "ts2", transport: stdio, options: "full schemas", baseline: true},
		{library: "ts2-mcpserver", server: "ts2", transport: http, options: "full", baseline: true},
		{library: "ts2", server: "ts2", transport: http, options: "low sessions", mend: true},
		{library: "ts2", server: "ts2", transport: stdio, options: "low", only: ofBatch, revision: batches},
		{library: "ts2-mcpserver", server: "early-ts2", transport: http, options: "full", only: ofLists + "|logging/invalid-level"},

		{library: "python-fastmcp", server: "python", transport: stdio, options: "full schemas", baseline: true},
		{library: "python-fastmcp", server: "python", transport: http, options: "sessions", baseline: true},
		{library: "python-fastmcp", server: "python", transport: http, options: "sessions public", only: ofOrigin, mend: true},
		{library: "python-fastmcp", server: "python", transport: stdio, only: ofBatch, revision: batches},
		{library: "python-fastmcp", server: "python", transport: http, only: ofBatch + "|http/", revision: batches},
		{library: "python", server: "python", transport: http, options: "low sessions", mend: true},
		{library: "fastmcp", server: "fast", transport: http, options: "full sessions", mend: true},
		{library: "fastmcp", server: "fast", transport: stdio, only: ofLists + "|jsonrpc/not-json", revision: legacy},

		{library: "go-sdk", server: "gosdk", transport: stdio, options: "full", baseline: true},
		{library: "go-sdk", server: "gosdk", transport: http, options: "full", baseline: true},
		{library: "go-sdk", server: "gosdk", transport: http, options: "sessions schemas", mend: true},

		{library: "mcp-go", server: "mcpgo", transport: stdio, options: "full schemas", baseline: true},
		{library: "mcp-go", server: "mcpgo", transport: http, options: "sessions progress", baseline: true, mend: true},
		{library: "mcp-go", server: "mcpgo", transport: stdio, only: ofBatch, revision: batches},
		{library: "mcp-go", server: "mcpgo", transport: http, only: ofBatch + "|http/", revision: batches},
	}
}

func (m minimal) name() string {
	return strings.Join(strings.Fields(m.server+"/"+string(m.transport)+" "+m.options+" "+m.revision), ",")
}

// scenarios returns the regexp that selects the scenarios to run. The Python SDK has a race, which docs/sdks.md
// describes: one scenario crashes a session in a few runs only, so no outcome can be expected of it.
func (m minimal) scenarios(t *testing.T) string {
	t.Helper()
	hasRace := (m.server == "python" || m.server == "fast") && strings.Contains(m.options, "sessions")
	if m.only != "" || !hasRace {
		return m.only
	}
	all, err := mcpconform.List(mcpconform.Config{Suites: []string{"protocol"}})
	must(t, err)
	var names []string
	for _, s := range all {
		if s.Name != "protocol/cancel/at-once" {
			names = append(names, regexp.QuoteMeta(s.Name))
		}
	}
	return "^(" + strings.Join(names, "|") + ")$"
}

// sdkServer returns the command for a minimal server, which serves HTTP if a port is added to it.
func sdkServer(t *testing.T, server string) []string {
	t.Helper()
	switch server {
	case "ts1", "ts2", "early-ts1", "early-ts2":
		modules := "node_modules"
		script, isEarly := strings.CutPrefix(server, "early-")
		if isEarly {
			modules = server + "/node_modules"
		}
		// Node looks for packages beside the script.
		dir := t.TempDir()
		source, err := os.ReadFile(filepath.Join("testdata", "sdk", script+".mjs"))
		must(t, err)
		must(t, os.WriteFile(filepath.Join(dir, "server.mjs"), source, 0o600))
		must(t, os.Symlink(installed(t, modules), filepath.Join(dir, "node_modules")))
		return []string{installed(t, "conda/bin/node"), filepath.Join(dir, "server.mjs")}
	case "python", "fast":
		return []string{installed(t, "python/bin/python"), filepath.Join("testdata", "sdk", server+".py")}
	}
	return []string{installed(t, "bin/"+server)}
}

func (m minimal) run(t *testing.T) *report.Report {
	t.Helper()
	cfg := config.Config{
		Command: append(sdkServer(t, m.server), strings.Fields(m.options)...), Env: []string{"HOME=" + t.TempDir()},
		Suites: []string{"protocol"}, Run: m.scenarios(t), Revision: m.revision, CallReadOnly: true,
	}
	if m.transport == spec.HTTP {
		address := freeAddress(t)
		_, port, _ := strings.Cut(address, ":")
		cfg.Command = append(cfg.Command, port)
		cfg.URL = "http://" + address + "/mcp"
	}
	if m.baseline {
		cfg.Baseline = baseline("minimal-" + m.server)
		return verdict(t, cfg)
	}
	plan, err := suite.Load(mcpconform.Files(), cfg)
	must(t, err)
	rep, err := plan.Run(t.Context())
	must(t, err)
	return rep
}

func libraryOf(t *testing.T, id string) *sdk.Library {
	t.Helper()
	for _, l := range sdk.Libraries() {
		if l.ID == id {
			return l
		}
	}
	t.Fatalf("the table has no library %s", id)
	return nil
}

// proofs records the entries of the table that runs have borne out.
type proofs struct {
	mu     sync.Mutex
	runs   int
	seen   map[*sdk.Default]bool
	mended map[*sdk.Default]bool
}

// Every finding on a minimal server must be its SDK's, every entry of the table must
// be found on one, and every setting must mend its finding. The rerun line of each
// failure in a baseline must show it again.
func TestMinimalServersOnEachSDK(t *testing.T) {
	installed(t, "node_modules")
	runner := product.Build(t, product.Runner)
	proved := &proofs{seen: map[*sdk.Default]bool{}, mended: map[*sdk.Default]bool{}}
	t.Cleanup(func() { proved.check(t) })
	var waiting sync.WaitGroup
	defer waiting.Wait()
	for _, m := range minimalRuns() {
		if m.revision == batches {
			// These mostly wait for a reply that does not come, so they need no core each.
			waiting.Go(func() { t.Run(m.name(), func(t *testing.T) { m.prove(t, runner, proved) }) })
			continue
		}
		t.Run(m.name(), func(t *testing.T) {
			t.Parallel()
			m.prove(t, runner, proved)
		})
	}
}

func (m minimal) prove(t *testing.T, runner string, proved *proofs) {
	rep := m.run(t)
	seen := m.defaultsIn(t, rep)
	checkOverview(t, rep)
	for _, result := range rep.Results {
		for _, f := range result.Findings {
			if f.Outcome == report.Known {
				product.Reproduces(t, runner, result.Rerun, f.Rule)
			}
		}
	}
	if m.mend {
		m.checkSettings(t, seen)
	}
	proved.add(seen, m.mend)
}

// checkOverview holds that a default never casts doubt on every client, and is shown in full if it stops one.
func checkOverview(t *testing.T, rep *report.Report) {
	t.Helper()
	var screen strings.Builder
	report.Text{Out: &screen}.Write(rep)
	for _, verdict := range rep.Clients {
		for _, problem := range verdict.Problems {
			if problem.Effect == "protocol" || !strings.Contains(screen.String(), "\n  "+problem.Rule+"  ") {
				t.Errorf("%s has the problem %+v, and the report is:\n%s", verdict.Client, problem, &screen)
			}
		}
	}
}

// defaultsIn returns the entries that a report shows, each with the scenarios that show it.
func (m minimal) defaultsIn(t *testing.T, rep *report.Report) map[*sdk.Default][]string {
	t.Helper()
	library := libraryOf(t, m.library)
	seen := map[*sdk.Default][]string{}
	for _, result := range rep.Results {
		for _, f := range result.Findings {
			entry := library.Default(f.Rule, m.transport)
			switch {
			case slices.Contains([]string{"client.slow", "client.start-time", "client.exit"}, f.Rule):
				// These depend on how busy the machine is.
			case entry == nil || f.SDK != library.Name || f.Setting != entry.Setting:
				t.Errorf("%s in %s has the SDK %q and the setting %q; want those of %s", f.Rule, result.Revision, f.SDK, f.Setting, m.library)
				report.Text{Out: t.Output()}.WriteResult(result)
			default:
				seen[entry] = append(seen[entry], result.Scenario)
			}
		}
	}
	if len(seen) == 0 {
		t.Errorf("no finding shows that %s is recognised", m.library)
	}
	return seen
}

// checkSettings runs the scenarios that showed a default with a setting again, on the server with all those settings.
func (m minimal) checkSettings(t *testing.T, seen map[*sdk.Default][]string) {
	t.Helper()
	var rules, scenarios []string
	for entry, showing := range seen {
		if entry.Setting != "" {
			rules = append(rules, entry.Rule)
			scenarios = append(scenarios, showing...)
		}
	}
	if len(rules) == 0 {
		t.Fatal("no finding has a setting")
	}
	m.options += " mended"
	m.baseline = false
	m.only = "^(" + strings.Join(scenarios, "|") + ")$"
	judged := map[string]bool{}
	for _, result := range m.run(t).Results {
		judged[result.Scenario] = judged[result.Scenario] || result.Outcome != report.Skip
		for _, f := range result.Findings {
			if slices.Contains(rules, f.Rule) || f.Outcome == report.Error {
				t.Errorf("with its setting, the server still has %s: %s", f.Rule, f.Message)
			}
		}
	}
	for _, scenario := range scenarios {
		if !judged[scenario] {
			t.Errorf("with the settings, %s is skipped", scenario)
		}
	}
}

func (p *proofs) add(seen map[*sdk.Default][]string, mended bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.runs++
	for entry := range seen {
		p.seen[entry] = true
		p.mended[entry] = p.mended[entry] || mended
	}
}

func (p *proofs) check(t *testing.T) {
	if p.runs < len(minimalRuns()) {
		return // -run has left some out, or one has failed
	}
	for _, library := range sdk.Libraries() {
		for _, entry := range library.Defaults {
			switch {
			case !p.seen[entry]:
				t.Errorf("%s: no minimal server shows %s %s", library.ID, entry.Rule, entry.Transport)
			case entry.Setting != "" && !p.mended[entry]:
				t.Errorf("%s: no run tries the setting for %s", library.ID, entry.Rule)
			}
		}
	}
}

// On the low-level API these handlers are the server's own, even if they word their answers as the high-level API does.
func TestOwnHandlersAreNotTheSDKs(t *testing.T) {
	for _, server := range []string{"ts1", "ts2", "python"} {
		m := minimal{server: server, transport: spec.Stdio, options: "low faulty", only: ofLists + "|jsonrpc/not-json", revision: legacy}
		t.Run(server, func(t *testing.T) {
			t.Parallel()
			whose := map[string]string{}
			for _, result := range m.run(t).Results {
				for _, f := range result.Findings {
					whose[f.Rule] = f.SDK
				}
			}
			for rule, want := range map[string]string{"robust.parse-error": libraryOf(t, server).Name, "pagination.invalid-cursor": "", "tools.unknown": ""} {
				got, found := whose[rule]
				if !found || got != want {
					t.Errorf("%s: found %v, with the SDK %q; want it found, with %q", rule, found, got, want)
				}
			}
		})
	}
}

func TestAServerWithNoFaultOfItsOwnGetsAShortReport(t *testing.T) {
	t.Parallel()
	const maxLines = 15
	server := sdkServer(t, "ts1")
	run := exec.CommandContext(t.Context(), product.Build(t, product.Runner), append([]string{"run", "--"}, server...)...)
	run.Env = append(os.Environ(), "HOME="+t.TempDir(), "GITHUB_ACTIONS=")
	out, err := run.CombinedOutput()
	screen := string(out)
	if err != nil || strings.Count(screen, "\n") > maxLines || !strings.Contains(screen, "from the defaults of TypeScript SDK 1.x") {
		t.Errorf("want status 0 and at most %d lines that name the SDK; got %v and:\n%s", maxLines, err, screen)
	}
}
