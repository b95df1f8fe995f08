package suite

import (
	"os"
	"path"
	"path/filepath"
	"strings"
	"testing"

	"github.com/mcpconform/mcpconform/internal/config"
	"github.com/mcpconform/mcpconform/internal/mcp/spec"
	"github.com/mcpconform/mcpconform/internal/report"
	"github.com/mcpconform/mcpconform/internal/testkit/fake"
)

// runOn runs scenarios, given by their names, on a server in this process. Without any, cfg selects built-in ones.
func runOn(t *testing.T, behaviour fake.Behaviour, cfg config.Config, scenarios map[string]string) (*report.Report, error) {
	t.Helper()
	cfg.URL = fake.Listen(t.Cleanup, behaviour) + "/mcp"
	cfg.Revision = string(spec.NewestLegacy)
	dir := t.TempDir()
	for name, text := range scenarios {
		if err := os.WriteFile(filepath.Join(dir, name+extension), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		cfg.Paths = []string{dir}
	}
	plan, err := Load(os.DirFS("../.."), cfg)
	if err != nil {
		t.Fatal(err)
	}
	return plan.Run(t.Context())
}

func outcomes(rep *report.Report) string {
	var all []string
	for _, r := range rep.Results {
		all = append(all, path.Base(r.Scenario)+" "+string(r.Outcome))
	}
	return strings.Join(all, ", ")
}

func TestVerdicts(t *testing.T) {
	badName := fake.On("tools/list", fake.Rewrite(`.result.tools[0].name = "a b"`))
	noVersion := fake.On("initialize", fake.Rewrite(`del(.result.serverInfo.version)`))
	const lists = "connect\nlist tools\n"
	for _, c := range []struct {
		name      string
		behaviour fake.Behaviour
		cfg       config.Config
		scenarios map[string]string
		want      string
		status    int
	}{
		{
			name: "each scenario has its own outcome", behaviour: fake.All(), status: 1, want: "a pass, b fail, c skip",
			scenarios: map[string]string{"a": lists, "b": "connect\ncall fail\n", "c": "# needs: tool:absent\nconnect\n"},
		},
		{
			name: "a run that judged nothing is no pass", behaviour: fake.All(), status: 2, want: "a skip",
			scenarios: map[string]string{"a": "# needs: transport:stdio\nconnect\n"},
		},
		{name: "a warning passes", behaviour: badName, scenarios: map[string]string{"a": lists}, want: "a warn"},
		{name: "unless the run is strict", behaviour: badName, cfg: config.Config{Strict: true}, scenarios: map[string]string{"a": lists}, want: "a fail", status: 1},
		{
			name: "each of a user's scenarios reports a fault that it meets", behaviour: noVersion, status: 1, want: "a fail, b fail",
			scenarios: map[string]string{"a": lists, "b": lists},
		},
		{
			name: "built-in scenarios report it once", behaviour: noVersion, status: 1, want: "ping fail, unknown pass",
			cfg: config.Config{Run: "^protocol/(lifecycle/ping|tools/unknown)$"},
		},
		{
			name: "without credentials, only what needs none is run", behaviour: fake.Bearer("open-sesame"), status: 2, want: "handshake error, a pass, b skip",
			scenarios: map[string]string{"a": "# needs: credentials:none\nconnect -raw\n! http POST greeting\n", "b": lists},
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			rep, err := runOn(t, c.behaviour, c.cfg, c.scenarios)
			if err != nil {
				t.Fatal(err)
			}
			if got := outcomes(rep); got != c.want || rep.ExitCode() != c.status {
				t.Errorf("got %s and status %d; want %s and %d", got, rep.ExitCode(), c.want, c.status)
			}
		})
	}
}

func TestAMistypedToolEndsTheRunBeforeAnyScenario(t *testing.T) {
	rep, err := runOn(t, fake.All(), config.Config{Call: []string{"ecko"}, Suites: []string{protocolSuite}}, nil)
	if err == nil || outcomes(rep) != "handshake error" || len(rep.Server.Revisions) > 0 {
		t.Errorf("got %v, %s in %v", err, outcomes(rep), rep.Server.Revisions)
	}
}
