package mcpconform

import (
	"context"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/mcpconform/mcpconform/internal/config"
	"github.com/mcpconform/mcpconform/internal/mcp/spec"
	"github.com/mcpconform/mcpconform/internal/report"
	"github.com/mcpconform/mcpconform/internal/suite"
)

// shutdownTime is kept back from go test's deadline, to stop the server in.
const shutdownTime = 10 * time.Second

// Test runs each scenario as a subtest of t, named for the scenario, so that
// go test -run can select it. With MCPCONFORM_UPDATE=1 in the environment, the
// goldens of your own scenarios are written instead of compared.
func Test(t *testing.T, cfg Config) {
	t.Helper()
	if update, _ := strconv.ParseBool(os.Getenv("MCPCONFORM_UPDATE")); update {
		settings, err := config.Read(builtin, cfg.internal())
		cfg.Update = cfg.Update || err == nil && (len(settings.Paths) > 0 || settings.Golden != "")
	}
	plan, err := suite.Load(builtin, cfg.internal())
	if err != nil {
		t.Fatal(err)
	}
	// The selected scenarios run as one plan, so that they share servers and
	// report a root cause once, just as on the command line.
	var subtests []*subtest
	plan.Drop(func(s *suite.Scenario) bool {
		sub := startSubtest(t, s.Name)
		if sub != nil {
			subtests = append(subtests, sub)
		}
		return sub == nil
	})
	if len(subtests) == 0 {
		return
	}

	ctx := t.Context()
	if deadline, ok := t.Deadline(); ok {
		var cancel context.CancelFunc
		ctx, cancel = context.WithDeadline(ctx, deadline.Add(-min(shutdownTime, time.Until(deadline)/4)))
		defer cancel()
	}
	rep, err := plan.Run(ctx)
	results := map[string][]report.Result{}
	for _, res := range rep.Results {
		results[res.Scenario] = append(results[res.Scenario], res)
	}
	for _, sub := range subtests {
		sub.results <- results[sub.name]
		<-sub.done
	}
	for _, line := range slices.Concat(rep.Notes, rep.Updated) {
		t.Log(report.Plain(line))
	}
	for _, file := range rep.Orphans {
		t.Log("orphan golden, named by no scenario: " + file)
	}
	for _, line := range rep.Stale {
		t.Error(report.Plain(line))
	}
	for _, line := range rep.Coverage.Lines() {
		t.Log("coverage: " + report.Plain(line))
	}
	for _, name := range []string{report.Detection, report.Covered, report.Budget} {
		if seen := results[name]; seen != nil && !slices.ContainsFunc(subtests, func(sub *subtest) bool { return sub.name == name }) {
			show(t, seen)
		}
	}
	switch handshake := results[report.Handshake]; {
	case err != nil:
		t.Error(report.PlainLines(err.Error()))
	case len(rep.Server.Revisions) == 0:
		conclude(t, handshake)
		t.Error("no conversation could be opened, so nothing was judged")
	case rep.Summary.Skip == len(rep.Results) && rep.Shard == nil:
		t.Error("every scenario was skipped, so nothing was judged")
	}
}

// subtest is a subtest that has started, and waits for its scenario's results.
type subtest struct {
	name    string
	results chan []report.Result
	done    chan struct{}
}

// startSubtest returns nil if go test does not select the name.
func startSubtest(t *testing.T, name string) *subtest {
	sub := &subtest{name, make(chan []report.Result), make(chan struct{})}
	selected := make(chan struct{})
	go func() {
		defer close(sub.done)
		t.Run(name, func(t *testing.T) {
			close(selected)
			conclude(t, <-sub.results)
		})
	}()
	select {
	case <-selected:
		return sub
	case <-sub.done:
		return nil
	}
}

func conclude(t *testing.T, results []report.Result) {
	if whyNone := show(t, results); whyNone != "" {
		t.Skip(report.Plain(whyNone))
	}
}

// show logs the results' findings, and fails the test for those that fail. If all were skipped, it says why.
func show(t *testing.T, results []report.Result) (whyNone string) {
	reason, judged := "the server could not be tested", false
	for _, res := range results {
		var shown, text strings.Builder
		report.Text{Out: &shown, Verbose: testing.Verbose()}.WriteShown(res)
		if shown.Len() > 0 {
			t.Logf("%s, %s\n%s", res.Transport, res.Revision, &shown)
		}
		report.Text{Out: &text}.WriteResult(res)
		switch res.Outcome {
		case report.Skip:
			reason = res.Reason
			continue
		case report.Fail, report.Error:
			t.Error("\n" + text.String())
		case report.Warn, report.Known:
			t.Log("\n" + text.String())
		}
		judged = true
		if res.Outcome == report.Fail && slices.ContainsFunc(res.Findings, func(f report.Finding) bool { return f.Rule == spec.RuleGolden }) {
			t.Log("under go test, MCPCONFORM_UPDATE=1 does what --update does")
		}
	}
	if judged {
		return ""
	}
	return reason
}
