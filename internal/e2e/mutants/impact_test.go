package mutants

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/mcpconform/mcpconform"
	"github.com/mcpconform/mcpconform/internal/mcp/spec"
	"github.com/mcpconform/mcpconform/internal/testkit"
	"github.com/mcpconform/mcpconform/internal/testkit/fake"
)

const (
	journalVariable = "MUTANTS_JOURNAL"
	started         = "(started)"

	maxStarts = 10
	minPasses = 25
)

// journal notes in a file each start of the server, and the name in each tool call.
func journal(path string) fake.Behaviour {
	note := func(line any) {
		f, err := os.OpenFile(path, os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600)
		if err != nil {
			panic(err)
		}
		defer f.Close()
		fmt.Fprintln(f, line)
	}
	return fake.All(fake.AtStart(func() { note(started) }), fake.Before(func(r *fake.Request) {
		if r.Method() == "tools/call" {
			note(r.Param("name"))
		}
	}))
}

// runWithJournal runs the suite, and returns the lines of the server's journal.
func (tr trial) runWithJournal(t *testing.T, adjust func(*mcpconform.Config)) []string {
	t.Helper()
	tr.setting.skipUnlessChosen(t)
	path := filepath.Join(t.TempDir(), "journal")
	cfg := tr.setting.config(t, tr.name, fake.All(tr.behaviour, journal(path)))
	if cfg.Command != nil {
		cfg.Command = append(cfg.Command, "journal")
		cfg.Env = []string{journalVariable + "=" + path}
	}
	adjust(&cfg)
	run(t, cfg)
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return strings.Split(strings.TrimSpace(string(text)), "\n")
}

// countedServers are the servers whose starts are counted. The oldest revision takes the most greetings to find.
func countedServers() []conforming {
	malformed := func(r *fake.Reply) bool {
		return r.Status == 400 && (r.Method == "" || r.Request.Message["jsonrpc"] == nil) || r.Request.Message["id"] == "nameless-call" || r.Request.Message["id"] == "large"
	}
	return []conforming{
		{"sturdy", over(stdio(jul26), stdio(nov25).inQuickRun(), stdio(every)), fake.All()},
		{"brittle", over(stdio(jul26), stdio(nov25), stdio(every)), fake.When(malformed, crash)},
		{"plain", over(stdio(nov24)), fake.Plain},
	}
}

func TestStartsAreFew(t *testing.T) {
	t.Parallel()
	each(t, trials(countedServers()), trial.title, func(t *testing.T, tr trial) {
		lines := tr.runWithJournal(t, func(*mcpconform.Config) {})
		starts := len(slices.DeleteFunc(lines, func(line string) bool { return line != started }))
		limit := maxStarts
		if tr.name == "brittle" {
			limit++ // its first crash is confirmed in a new process
		}
		if tr.setting.revision == every {
			limit *= len(spec.Revisions())
		}
		t.Logf("%d starts", starts)
		if starts > limit {
			t.Errorf("the server was started %d times; want at most %d", starts, limit)
		}
	})
}

func TestPlainServerMeetsManyScenarios(t *testing.T) {
	testkit.SkipUnlessFull(t)
	t.Parallel()
	cfg := stdio(every).config(t, "plain", fake.Plain)
	cfg.CallReadOnly = false
	cfg.Strict = true
	rep := run(t, cfg)
	passed := map[string]int{}
	for _, r := range rep.Results {
		if r.Outcome == mcpconform.Pass {
			passed[r.Revision]++
		}
	}
	t.Log(passed)
	for _, rev := range spec.Revisions() {
		if n := passed[string(rev)]; n < minPasses {
			t.Errorf("%d scenarios pass in %s; want %d or more%s", n, rev, minPasses, describe(rep, false))
		}
	}
}

func TestOnlyAllowedToolsAreCalled(t *testing.T) {
	t.Parallel()
	type consent struct {
		setting  setting
		call     []string
		readOnly bool
		want     []string
	}
	name := func(c consent) string { return fmt.Sprint(c.setting, c.want) }
	each(t, []consent{
		{stdio(""), nil, false, nil},
		{streamable("").inQuickRun(), nil, false, nil},
		{sse(nov24), nil, false, nil},
		{stdio(nov25), []string{"echo"}, false, []string{"echo"}},
		{streamable(""), nil, true, []string{"count", "report"}},
	}, name, func(t *testing.T, c consent) {
		lines := trial{conforming{name: "sturdy", behaviour: fake.All()}, c.setting}.runWithJournal(t, func(cfg *mcpconform.Config) {
			cfg.Call = c.call
			cfg.CallReadOnly = c.readOnly
		})
		// What is left is not a fixture, and is a tool that the server has.
		tools := fake.New().Tools
		called := slices.DeleteFunc(lines, func(name string) bool {
			return strings.HasPrefix(name, "test_") || !slices.ContainsFunc(tools, func(tool fake.Tool) bool { return tool.Name == name })
		})
		slices.Sort(called)
		called = slices.Compact(called)
		if !slices.Equal(called, c.want) {
			t.Errorf("the suite called %q; want %q", called, c.want)
		}
	})
}
