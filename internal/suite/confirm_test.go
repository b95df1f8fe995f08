package suite

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/mcpconform/mcpconform/internal/config"
	"github.com/mcpconform/mcpconform/internal/report"
	"github.com/mcpconform/mcpconform/internal/script"
	"github.com/mcpconform/mcpconform/internal/testkit"
	"github.com/mcpconform/mcpconform/internal/testkit/fake"
)

func TestMain(m *testing.M) {
	servers().Main()
	m.Run()
}

// spoiled makes a server whose pings go wrong once it has been sent a frame that matches.
func spoiled(matches func(*fake.Request) bool) fake.Behaviour {
	var harmed atomic.Bool
	return fake.All(fake.Legacy, fake.Plain,
		fake.Before(func(r *fake.Request) { harmed.Store(harmed.Load() || matches(r)) }),
		fake.When(func(r *fake.Reply) bool { return r.Method == "ping" && harmed.Load() }, fake.Rewrite(`del(.jsonrpc)`)))
}

func servers() fake.Catalogue {
	var lists atomic.Int32
	return fake.Catalogue{
		"legacy": fake.All(fake.Legacy, fake.Plain),
		"dual":   fake.Plain,
		"counted": fake.AtStart(func() {
			file, err := os.CreateTemp(os.Getenv("STARTS"), "")
			if err != nil || file.Close() != nil {
				os.Exit(3)
			}
		}),
		"spoiled":    spoiled(func(r *fake.Request) bool { return r.Param("name") != nil && r.Message["method"] == "tools/call" }),
		"first list": fake.When(func(r *fake.Reply) bool { return r.Method == "tools/list" && lists.Add(1) == 1 }, fake.Rewrite(`del(.jsonrpc)`)),
		"hangs later": fake.AtStart(func() {
			if starts, _ := os.ReadDir(os.Getenv("STARTS")); len(starts) > 1 {
				time.Sleep(time.Minute)
			}
		}),
	}
}

// runProcess runs the protocol suite, unless cfg has paths, and also returns how often the server was started.
func runProcess(t *testing.T, cfg config.Config, behaviours ...string) (*report.Report, int) {
	t.Helper()
	starts := t.TempDir()
	cfg.Command = fake.Command(t, append([]string{"counted"}, behaviours...)...)
	cfg.Env = []string{"STARTS=" + starts}
	if cfg.Paths == nil {
		cfg.Suites = []string{protocolSuite}
	}
	plan, err := Load(os.DirFS("../.."), cfg)
	if err != nil {
		t.Fatal(err)
	}
	rep, err := plan.Run(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	files, err := os.ReadDir(starts)
	if err != nil {
		t.Fatal(err)
	}
	return rep, len(files)
}

func failures(rep *report.Report) []report.Result {
	return slices.DeleteFunc(slices.Clone(rep.Results), func(r report.Result) bool { return r.Outcome != report.Fail && r.Outcome != report.Error })
}

func TestAConformingServerIsStartedFewTimes(t *testing.T) {
	t.Parallel()
	for server, most := range map[string]int{"legacy": 5, "dual": 8} {
		if rep, starts := runProcess(t, config.Config{}, server); starts > most || rep.ExitCode() != 0 {
			t.Errorf("the %s server was started %d times, and has the status %d; want at most %d, and 0", server, starts, rep.ExitCode(), most)
		}
	}
}

func TestAFailureIsBlamedOnTheEarlierFrameThatCausedIt(t *testing.T) {
	t.Parallel()
	rep, _ := runProcess(t, config.Config{}, "spoiled")
	failed := failures(rep)
	if len(failed) != 1 || len(failed[0].Findings) != 1 {
		t.Fatalf("want one failure; got %+v", failed)
	}
	f := failed[0].Findings[0]
	if f.Rule != "jsonrpc.version" || !strings.Contains(f.Sent, "tools/call") || !strings.HasPrefix(f.Message, "after the frame") {
		t.Errorf("%s reports %s, %q, with %s as sent", failed[0].Scenario, f.Rule, f.Message, f.Sent)
	}
	selection := regexp.MustCompile(`--run '(.*?)'`).FindStringSubmatch(failed[0].Rerun)
	if again, _ := runProcess(t, config.Config{Run: selection[1]}, "spoiled"); len(failures(again)) != 1 || len(again.Results) != 2 {
		t.Errorf("%s gives %s", failed[0].Rerun, outcomes(again))
	}
}

func TestTheRerunLineOfACauseKeepsEachScenarioThatItSpoils(t *testing.T) {
	named := func(name string) *job {
		return &job{scenario: &Scenario{Scenario: &script.Scenario{Name: name}}, result: &report.Execution{}}
	}
	cause := named("cause")
	cause.needsForRerun([]*job{cause, named("first")})
	cause.needsForRerun([]*job{cause, named("second")})
	if got := strings.Join(cause.result.Repeat.Scenarios, " "); got != "cause first second" {
		t.Errorf("the rerun line selects %s", got)
	}
}

func TestWhatOnlyDetectionSawIsReported(t *testing.T) {
	t.Parallel()
	rep, _ := runProcess(t, config.Config{Run: "lifecycle/ping$"}, "legacy", "first list")
	if got := outcomes(rep); got != "ping pass, detection fail" {
		t.Errorf("got %s", got)
	}
}

func TestAServerThatNoLongerStartsIsGivenUp(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	for _, name := range []string{"a", "b", "c", "d", "e"} {
		if err := os.WriteFile(filepath.Join(dir, name+extension), []byte("connect\n"), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	testkit.SkipUnlessFull(t)
	rep, _ := runProcess(t, config.Config{Paths: []string{dir}, Revision: "2025-11-25", StartTimeout: 3 * time.Second}, "legacy", "hangs later")
	if got := outcomes(rep); got != "a fail, b fail, c skip, d skip, e skip" {
		t.Errorf("got %s", got)
	}
}
