package baseline

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/mcpconform/mcpconform/internal/mcp/judge"
	"github.com/mcpconform/mcpconform/internal/mcp/spec"
	"github.com/mcpconform/mcpconform/internal/report"
	"github.com/mcpconform/mcpconform/internal/target/session"
)

func load(t *testing.T, entries ...string) (*Baseline, error) {
	t.Helper()
	file := filepath.Join(t.TempDir(), "known.yaml")
	if err := os.WriteFile(file, []byte("version: 1\nknown:\n- "+strings.Join(entries, "\n- ")), 0o600); err != nil {
		t.Fatal(err)
	}
	return Load(file, spec.Builtin())
}

func mustLoad(t *testing.T, entries ...string) *Baseline {
	t.Helper()
	b, err := load(t, entries...)
	if err != nil {
		t.Fatal(err)
	}
	return b
}

func finding(rule, message string) session.Finding {
	return session.Finding{Finding: judge.Finding{Rule: spec.Builtin().Lookup(rule), Message: message}}
}

func execution(scenario string) *report.Execution {
	return &report.Execution{Scenario: scenario, Rules: []string{"jsonrpc.id-echo"}, Revision: spec.V20251125, Transport: spec.Stdio}
}

func TestFaultyEntriesAreRefused(t *testing.T) {
	for entry, want := range map[string]string{
		"{reason: r}":                                 "needs a rule or a scenario",
		"{rule: jsonrpc.id-echo}":                     "needs a reason",
		"{rule: no.such, reason: r}":                  "unknown rule",
		"{rule: " + spec.RuleTrouble + ", reason: r}": "runner's own trouble",
		"{rule: " + spec.RuleExpect + ", reason: r}":  "needs a scenario too",
		"{scenario: s, revision: next, reason: r}":    "unknown revision",
		"{scenario: s, transport: ws, reason: r}":     "unknown transport",
		"{scenario: s, message: '(', reason: r}":      "message: ",
	} {
		if _, err := load(t, entry); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gives %v; want %q", entry, err, want)
		}
	}
}

func TestAnEntryExcusesOnlyWhatAgreesWithEveryField(t *testing.T) {
	for _, c := range []struct {
		entry, rule string
		want        bool
	}{
		{"rule: jsonrpc.id-echo", "jsonrpc.id-echo", true},
		{"rule: jsonrpc.id-echo", "tools.name", false},
		{"scenario: s", "jsonrpc.id-echo", true},
		{"scenario: s", spec.RuleExpect, true},
		{"scenario: s", "tools.name", false}, // the scenario is not about it
		{"scenario: other", spec.RuleExpect, false},
		{"rule: tools.name, revision: '2025-11-25', transport: stdio, message: 'b.d'", "tools.name", true},
		{"rule: tools.name, revision: '2025-06-18'", "tools.name", false},
		{"rule: tools.name, transport: http", "tools.name", false},
		{"rule: tools.name, message: good", "tools.name", false},
	} {
		got := mustLoad(t, "{reason: r, "+c.entry+"}").Excuse(execution("s"), finding(c.rule, "a bad thing"))
		if (got != nil) != c.want {
			t.Errorf("{%s} on %s gives %v; want an excuse: %v", c.entry, c.rule, got, c.want)
		}
	}
}

func TestTheFirstEntryGivesTheReasonAndNoMatchingOneIsStale(t *testing.T) {
	b := mustLoad(t, "{rule: jsonrpc.id-echo, reason: first}", "{scenario: s, reason: second}")
	if got := b.Excuse(execution("s"), finding("jsonrpc.id-echo", "")); got == nil || got.Reason != "first" {
		t.Errorf("the excuse is %v; want the first", got)
	}
	var r report.Report
	b.Review(&r, Scope{Executions: []*report.Execution{execution("s")}, Whole: true, Missing: func(string) bool { return false }})
	if len(r.Stale) > 0 {
		t.Errorf("stale: %q", r.Stale)
	}
}

func TestAnEntryIsStaleOnlyIfTheRunWouldHaveShownItsFault(t *testing.T) {
	skipped := execution("skipped")
	skipped.Skip = "it does not apply"
	stopped := execution("stopped")
	stopped.Stopped = true
	for _, c := range []struct {
		entry string
		whole bool
		want  string
	}{
		{"scenario: passed", false, "no longer fails"},
		{"scenario: passed, flaky: true", true, ""},
		{"scenario: passed, transport: http", true, ""},
		{"scenario: skipped", true, ""},
		{"scenario: stopped", true, ""},
		{"scenario: unselected", true, ""},
		{"scenario: deleted", false, "names no scenario"},
		{"rule: jsonrpc.id-echo", true, "no longer fails"},
		{"rule: jsonrpc.id-echo", false, ""},
		{"rule: tools.name", true, ""},  // no scenario that ran is about it
		{"rule: http.origin", true, ""}, // it does not bind over stdio
	} {
		var r report.Report
		mustLoad(t, "{reason: r, "+c.entry+"}").Review(&r, Scope{
			Executions: []*report.Execution{execution("passed"), skipped, stopped},
			Whole:      c.whole,
			Missing:    func(name string) bool { return name == "deleted" },
		})
		got := strings.Join(r.Stale, "\n")
		if !strings.Contains(got, c.want) || (got == "") != (c.want == "") {
			t.Errorf("{%s} in a whole run: %v: got %q; want %q", c.entry, c.whole, got, c.want)
		}
	}
}

func TestEntriesForTheWordsAndRulesOfAReleaseStillMatch(t *testing.T) {
	for _, c := range []struct {
		entry, rule string
		want        bool
	}{
		{"rule: http.session-ended, message: status is 400", "http.session-ended", true},
		{`rule: http.routing-headers, message: 'is \[200,null\]'`, "http.routing-headers", true},
		{"rule: http.routing-headers, message: want != -32020", "http.header-encoding", true},
		{"rule: http.header-encoding", "http.routing-headers", false},
		{"rule: http.session-ended, message: got HTTP 200", "http.session-ended", false},
		{"rule: http.origin, message: status is 400", "http.session-ended", false},
	} {
		run := execution("s")
		run.Builtin = true
		f := finding(c.rule, "the request got HTTP 400")
		f.Reworded = true
		if got := mustLoad(t, "{reason: r, "+c.entry+"}").Excuse(run, f); (got != nil) != c.want {
			t.Errorf("{%s} on %s gives %v; want an excuse: %v", c.entry, c.rule, got, c.want)
		}
	}
}

func TestAnEntryMatchesTheMessageAsAReleaseWordedIt(t *testing.T) {
	f := finding("client.ref", "the $ref at a.anyOf[1].items")
	f.Formerly = "the $ref at a.anyOf.items"
	for message, want := range map[string]bool{`anyOf\.items$`: true, `anyOf\[1\]`: true, `oneOf`: false, `^$`: false} {
		got := mustLoad(t, "{reason: r, rule: client.ref, message: '"+message+"'}").Excuse(execution("s"), f)
		if (got != nil) != want {
			t.Errorf("%s gives %v; want an excuse: %v", message, got, want)
		}
	}
}

func TestANewEntryMatchesItsFaultInTheNextRunToo(t *testing.T) {
	for _, c := range []struct{ first, again, other string }{
		{`the session id is "session 0041"`, `the session id is "session 0977"`, "two sessions got the same id"},
		{"/tmp/run-1/a/golden.json does not exist", "/var/run-2/b/golden.json does not exist", "the result differs"},
		{`ping failed with {"code":-1,"trace":"abc"}`, `ping failed with {"code":-1,"trace":"xyz"}`, `tools/list failed with {}`},
		{"tools/call: result.content (a+b) is missing", "tools/call: result.content (a+b) is missing", "tools/call: result.isError is missing"},
	} {
		pattern := regexp.MustCompile(steadyPattern(c.first))
		if !pattern.MatchString(c.first) || !pattern.MatchString(c.again) || pattern.MatchString(c.other) {
			t.Errorf("%s must match %q and %q, but not %q", pattern, c.first, c.again, c.other)
		}
	}
}
