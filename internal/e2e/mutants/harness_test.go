package mutants

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/sourcegraph/conc/pool"

	"github.com/mcpconform/mcpconform"
	"github.com/mcpconform/mcpconform/internal/mcp/auth"
	"github.com/mcpconform/mcpconform/internal/mcp/spec"
	"github.com/mcpconform/mcpconform/internal/testkit"
	"github.com/mcpconform/mcpconform/internal/testkit/fake"
)

const (
	token           = "open-sesame-0123"
	tokenVariable   = "MUTANT_BEARER"
	expiredVariable = "MUTANT_EXPIRED"
	firstUser       = "alice"
	tenantHeader    = "X-Tenant"

	// atOnce is how many runs overlap. They mostly wait, so t.Parallel's one a core would be slow.
	atOnce = 6
)

func TestMain(m *testing.M) {
	servers().Main()
	// Only the protocol suite runs here, but no test may be able to reach the real program.
	if err := os.Setenv("CLAUDE_CLI_PATH", os.DevNull); err != nil {
		panic(err)
	}
	// The credentials are given by their variables, so that rerun lines work as they are.
	expired := fake.Claims{Scope: fake.Scope, Expires: time.Now().Add(-time.Hour).Unix()}.Sign()
	for name, value := range map[string]string{tokenVariable: token, expiredVariable: expired, auth.SecretVariable: fake.ClientSecret} {
		if err := os.Setenv(name, value); err != nil {
			panic(err)
		}
	}
	os.Exit(m.Run())
}

// servers names everything that a test may start as a process.
func servers() fake.Catalogue {
	all := fake.Catalogue{"sleeper": fake.AtStart(sleepAMinute), "journal": journal(os.Getenv(journalVariable))}
	for _, m := range mutants() {
		all[m.name()] = m.behaviour
	}
	for _, v := range append(usualServers(), unusualServers()...) {
		all[v.name] = v.behaviour
	}
	for _, v := range countedServers() {
		all[v.name] = v.behaviour
	}
	return all
}

// setting says how the runner meets a server.
type setting struct {
	over     spec.Transport
	revision spec.Revision // "" for the newest of each era
	token    string        // the variable with the runner's bearer token
	client   bool          // the runner gets its tokens from the server's issuer
	users    bool          // it also has a second user
	tenant   bool          // it sends the header that tenantGateway wants
	locked   bool          // the server wants a token, and the runner has none
	silent   bool          // the fault is a reply that never comes
	serial   bool          // its conversations disturb each other, so they must not overlap
	linux    bool          // only there can the fault be seen
	quick    bool          // a quick run includes this run of the whole suite
}

const (
	nov24 = spec.V20241105
	mar25 = spec.V20250326
	jun25 = spec.V20250618
	nov25 = spec.V20251125
	jul26 = spec.V20260728
	every = spec.Revision("all")
)

func stdio(rev spec.Revision) setting      { return setting{over: spec.Stdio, revision: rev} }
func streamable(rev spec.Revision) setting { return setting{over: spec.HTTP, revision: rev} }
func sse(rev spec.Revision) setting        { return setting{over: spec.SSE, revision: rev} }

func (s setting) withToken() setting {
	s.token = tokenVariable
	return s
}

func (s setting) withExpiredToken() setting {
	s.token = expiredVariable
	return s
}

func (s setting) asClient() setting {
	s.client = true
	return s
}

func (s setting) withUsers() setting {
	s.users = true
	return s.asClient()
}

func (s setting) asTenant() setting {
	s.tenant = true
	return s
}

func (s setting) lockedOut() setting {
	s.locked = true
	return s
}

func (s setting) silently() setting {
	s.silent = true
	return s
}

func (s setting) inTurn() setting {
	s.serial = true
	return s
}

func (s setting) onLinux() setting {
	s.linux = true
	return s
}

func (s setting) inQuickRun() setting {
	s.quick = true
	return s
}

// skipUnlessChosen is for tests that run the whole suite, which costs as much as ten mutants.
func (s setting) skipUnlessChosen(t *testing.T) {
	t.Helper()
	if !s.quick {
		testkit.SkipUnlessFull(t)
	}
}

func (s setting) String() string { return strings.TrimSpace(fmt.Sprintf("%s %s", s.over, s.revision)) }

// config starts, or says how to start, the server that servers has under name.
func (s setting) config(t *testing.T, name string, behaviour fake.Behaviour) mcpconform.Config {
	t.Helper()
	cfg := mcpconform.Config{Suites: []string{"protocol"}, Revision: string(s.revision), CallReadOnly: true}
	switch s.over {
	case spec.Stdio:
		cfg.Command = fake.Command(t, name)
	case spec.HTTP:
		cfg.URL = fake.Listen(t.Cleanup, behaviour) + "/mcp"
	case spec.SSE:
		cfg.URL = fake.Listen(t.Cleanup, behaviour) + "/sse"
	}
	if s.serial {
		cfg.Parallel = 1
	}
	if s.token != "" {
		cfg.Header = []string{"Authorization: Bearer ${" + s.token + "}"}
	}
	if s.tenant {
		cfg.Header = append(cfg.Header, tenantHeader+": acme")
	}
	if s.client {
		cfg.OAuthClientID = firstUser
	}
	if s.users {
		cfg.Project = filepath.Join("testdata", "users.yaml")
	}
	return cfg
}

func run(t *testing.T, cfg mcpconform.Config) *mcpconform.Report {
	t.Helper()
	rep, err := mcpconform.Run(t.Context(), cfg)
	if err != nil {
		t.Fatal(err)
	}
	return rep
}

// each runs a subtest for every item, several at once, and returns when all have ended.
func each[T any](t *testing.T, items []T, name func(T) string, test func(*testing.T, T)) {
	t.Helper()
	p := pool.New().WithMaxGoroutines(atOnce)
	for _, item := range items {
		p.Go(func() { t.Run(name(item), func(t *testing.T) { test(t, item) }) })
	}
	p.Wait()
}

// describe lists what did not simply pass.
func describe(rep *mcpconform.Report, skips bool) string {
	var out strings.Builder
	for _, r := range rep.Results {
		for _, f := range r.Findings {
			fmt.Fprintf(&out, "\n%s %s:%d (%s) %s: %s", f.Outcome, r.Scenario, f.Line, r.Revision, f.Rule, f.Message)
		}
		if skips && r.Reason != "" {
			fmt.Fprintf(&out, "\nskip %s: %s", r.Scenario, r.Reason)
		}
	}
	return out.String()
}

// sleepAMinute outlasts any wait of the runner's, but ends by itself should the runner fail to end it.
func sleepAMinute() { time.Sleep(time.Minute) }
