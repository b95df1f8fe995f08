package roles

import (
	"runtime"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/mcpconform/mcpconform"
	"github.com/mcpconform/mcpconform/internal/proc"
	"github.com/mcpconform/mcpconform/internal/testkit"
	"github.com/mcpconform/mcpconform/internal/testkit/fake"
)

// countCalls serves a design over HTTP, and counts the calls of its tools.
func countCalls(t *testing.T, server fake.Behaviour) (url string, calls *atomic.Int32) {
	t.Helper()
	calls = new(atomic.Int32)
	count := fake.Before(func(r *fake.Request) {
		if r.Method() == "tools/call" {
			calls.Add(1)
		}
	})
	return fake.Listen(t.Cleanup, server, count) + "/mcp", calls
}

func TestNothingIsCalledWithoutAProfile(t *testing.T) {
	servers := map[string]fake.Behaviour{
		"run_command": proseRunner(&launcher{}),
		"spawn":       instantTerminal(&launcher{}),
		"grep":        proseGrep(&finder{}),
		"sleep":       (&sleeper{}).server(),
	}
	for tool, server := range servers {
		url, calls := countCalls(t, server)
		rep := run(t, mcpconform.Config{URL: url, Run: "^(search|process|timeouts)/any/", Call: []string{tool}, CallReadOnly: true})
		if calls.Load() != 0 || rep.Summary.Skip == 0 || rep.Summary.Skip != len(rep.Results) {
			t.Errorf("%s: %d calls, and the summary %+v; want no call, and only skips", tool, calls.Load(), rep.Summary)
		}
	}
}

func TestAFailedProofSkipsTheRole(t *testing.T) {
	skipWithoutShell(t)
	answering := func(signature string, result fake.Object) fake.Tool {
		return declare(signature, "", func(*fake.Request, callArgs) fake.Object { return result })
	}
	// Served from this process, it has no end at which to stop its commands.
	commands := &launcher{}
	t.Cleanup(commands.stopAll)
	tests := []struct {
		role, profile string
		server        fake.Behaviour
		calls         int32 // that the proof makes
		says          string
	}{
		{
			"search", grepProfile,
			serving(answering("grep pattern:string path:string", fake.Failure("outside the allowed folders"))),
			1, `found none of its files, and the reply was "outside the allowed folders"`,
		},
		{
			"search", `roles: {search: {content: {tool: search_files, args: '{pattern: $pattern, path: $dir}'}}}`, switchedSearch(&finder{}),
			2, "this binding does the other",
		},
		{
			"search", `roles: {search: {names: {tool: grep, args: '{pattern: $name, path: $dir}'}}}`, proseGrep(&finder{}),
			2, "names their names, but this binding does the other",
		},
		{
			"search", grepProfile, serving(answering("grep pattern:string", fake.Text(""))),
			0, "the argument path, which the schema of grep lacks",
		},
		{
			"process", proseProfile, serving(answering("run_command command:string cwd:string", fake.Failure("sh is not allowed"))),
			1, `was not run, and the reply was "sh is not allowed"`,
		},
		{
			"process", strings.Replace(logProfile, `'{command: $command}'`, `'{command: $command}', handle: '"wrong"'`, 1),
			offsetTerminal(commands), 3, `the id "wrong", which was taken from its reply, cannot be read`,
		},
	}
	for _, test := range tests {
		t.Run(test.says, func(t *testing.T) {
			if test.profile == proseProfile {
				testkit.SkipUnlessFull(t) // the proof waits long for a script that never runs
			}
			url, calls := countCalls(t, test.server)
			profile := saveProfile(t, "version: 1\n"+test.profile)
			rep := run(t, mcpconform.Config{URL: url, Run: "^" + test.role + "/any/(missing-folder|output)$", Revision: "2025-11-25", Profile: profile})
			if len(rep.Results) != 1 || rep.Results[0].Outcome != mcpconform.Skip || !strings.Contains(rep.Results[0].Reason, test.says) {
				t.Errorf("got %+v; want a skip with that reason", rep.Results)
			}
			if !slices.ContainsFunc(rep.Notes, func(note string) bool { return strings.Contains(note, test.says) }) {
				t.Errorf("the notes are %q; want one with that reason", rep.Notes)
			}
			if calls.Load() != test.calls {
				t.Errorf("%d calls; want only the %d of the proof", calls.Load(), test.calls)
			}
		})
	}
}

func TestNoProcessOutlivesARun(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("only on Linux can a process be found once it has left its group")
	}
	r := timeoutsRole()
	careless := r.mutants[slices.IndexFunc(r.mutants, func(m mutant) bool { return m.law == "outlives" })]
	tag := proc.NewTag()
	t.Cleanup(tag.Kill)
	cfg := r.config(t, careless.design)
	cfg.Env = []string{tag.Env()}
	// This scenario starts a tree of commands, and never stops it.
	cfg.Run += "meanwhile$"
	rep := run(t, cfg)
	if len(rep.Results) != 1 || !strings.Contains(rep.Results[0].Reason, "does not stay open") {
		t.Fatalf("got %+v; want the scenario to have started its command", rep.Results)
	}
	if left := tag.Members(); len(left) > 0 {
		t.Errorf("the processes %v are still running", left)
	}
}

func skipWithoutShell(t *testing.T) {
	t.Helper()
	if runtime.GOOS == "windows" {
		t.Skip("the commands need a Unix system")
	}
}
