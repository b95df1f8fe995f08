package peers

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/mcpconform/mcpconform/internal/testkit/product"
)

// judgeTickets runs conformance in a copy of the example project, in whose server one piece of text is replaced.
func judgeTickets(t *testing.T, runner, old, planted string, args ...string) (output string, status int) {
	t.Helper()
	modules := installed(t, "node_modules")
	dir := t.TempDir()
	must(t, os.CopyFS(dir, os.DirFS(filepath.Join(product.Source(t), "docs", "tickets"))))
	must(t, os.RemoveAll(filepath.Join(dir, "node_modules")))
	must(t, os.Symlink(modules, filepath.Join(dir, "node_modules")))
	source, err := os.ReadFile(filepath.Join(dir, "server.js"))
	must(t, err)
	if !strings.Contains(string(source), old) {
		t.Fatalf("the server lacks %q", old)
	}
	must(t, os.WriteFile(filepath.Join(dir, "server.js"), []byte(strings.Replace(string(source), old, planted, 1)), 0o600))

	cmd := exec.CommandContext(t.Context(), runner, append([]string{"run"}, args...)...)
	cmd.Dir = dir
	cmd.Env = append(cmd.Environ(), "HOME="+t.TempDir(), "GITHUB_ACTIONS=", "PATH="+installed(t, "conda/bin")+string(os.PathListSeparator)+os.Getenv("PATH"))
	out, _ := cmd.CombinedOutput() // the status tells
	if _, err := os.Stat(filepath.Join(dir, "tickets.json")); err == nil {
		t.Error("the server wrote to its real database")
	}
	return string(out), cmd.ProcessState.ExitCode()
}

func TestOneCommandJudgesTheExampleProject(t *testing.T) {
	out, status := judgeTickets(t, product.Build(t, product.Runner), "", "")
	if status != 0 || !strings.Contains(out, "6 of 6 tools called, 9 of 9 arguments sent") || strings.Contains(out, "DOUBT") || strings.Contains(out, "orphan") {
		t.Errorf("the status is %d:\n%s", status, out)
	}
}

func TestTheExampleProjectNamesTheCauseOfEachRegression(t *testing.T) {
	runner := product.Build(t, product.Runner)
	for _, c := range []struct{ name, old, planted, want string }{
		{"a default changes", `state: "open", createdAt`, `state: "new", createdAt`, `(?s)FAIL create:.*-  "state": "open".*\+  "state": "new"`},
		{"a time changes its format", `new Date().toISOString()`, `new Date().toUTCString()`, `(?s)FAIL create:.*-  "createdAt": "\$TIME\(iso\)"`},
		{"a check is lost", `!Number.isInteger(from) || from < 0`, `false`, `FAIL refusals:.*\n.*\n.*made-up cursor.*list_tickets succeeded`},
		{"a change is not saved", "\"closed\";\n  save();", `"closed";`, `the number of open tickets is 1; want 0`},
		{"a page skips a ticket", `String(to)`, `String(to + 1)`, `(?s)FAIL paging:.*-  "Ticket 2"`},
		{"a cursor does not advance", `Number(cursor ?? 0)`, `cursor === "nope" ? NaN : 0`, `FAIL paging:.*\n.*\n.*does not advance`},
		{"a refusal is ignored", `acceptedContent(answers, "confirm")?.sure === true`, `true`, `FAIL delete:.*\n.*\n.*\.data\.deleted is true; want false`},
		{"an upstream path changes", "/issues`", "/issue`", `(?s)scenario.mock.*POST /issue\b`},
		{"a mean is rounded", `total / Math.max(tickets.length, 1)`, `Math.round(total / Math.max(tickets.length, 1))`, `meanPriority is 2; want 1.67`},
		{"a limit is narrowed", `.max(50)`, `.max(20)`, `lock.breaking.*\n.*list_tickets.*limit`},
		{"a tool has no scenario", `  return server;`, `  add("purge", "Deletes all.", {}, summarise); return server;`, `no scenario calls purge`},
		{"it logs to stdout", `const tickets = `, `console.log("Loading tickets"); const tickets = `, `stdio.stdout-clean.*\n.*Loading tickets`},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			// One revision, without the protocol suite, takes a quarter of the time.
			out, status := judgeTickets(t, runner, c.old, c.planted, "--revision", "2025-11-25", "--suite", "user,lock", "--require-coverage")
			if status != 1 || !regexp.MustCompile(c.want).MatchString(out) {
				t.Errorf("the status is %d; want 1 and a match for %s:\n%s", status, c.want, out)
			}
		})
	}
}

// The project in testdata/inprocess is a module of its own, since go-sdk is no dependency of this one.
func TestGoServersAreJudgedInProcessWithCoverage(t *testing.T) {
	prepared := installed(t, "src/inprocess")
	dir := t.TempDir()
	must(t, os.CopyFS(dir, os.DirFS(filepath.Join("testdata", "inprocess"))))
	for _, name := range []string{"go.mod", "go.sum"} {
		data, err := os.ReadFile(filepath.Join(prepared, name))
		must(t, err)
		must(t, os.WriteFile(filepath.Join(dir, name), data, 0o600))
	}
	goTool := func(args ...string) string {
		cmd := exec.CommandContext(t.Context(), "go", args...)
		cmd.Dir = dir
		cmd.Env = append(cmd.Environ(), "GOPROXY=off", "MCPCONFORM_UPDATE=")
		out, err := cmd.CombinedOutput()
		if err != nil {
			t.Fatalf("go %v: %v\n%s", args, err, out)
		}
		return string(out)
	}
	goTool("mod", "edit", "-replace", "github.com/mcpconform/mcpconform="+product.Source(t))
	for _, sdk := range []string{"gosdk", "mcpgo"} {
		out := goTool("test", "-count=1", "-vet=off", "-v", "-cover", "./"+sdk)
		for _, want := range []string{
			"coverage: 100.0% of statements", "--- PASS: TestOverStdio/count", "--- PASS: TestOverHTTP/count", "--- PASS: TestOverHTTP/protocol/jsonrpc/id-types",
			"stdio, 2026-07-28", "stdio, 2025-11-25", "http, 2026-07-28", "http, 2025-11-25",
		} {
			if !strings.Contains(out, want) {
				t.Errorf("%s: the output lacks %q:\n%s", sdk, want, out)
			}
		}
	}
}
