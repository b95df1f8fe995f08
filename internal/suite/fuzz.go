package suite

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/mcpconform/mcpconform/internal/fuzz"
	"github.com/mcpconform/mcpconform/internal/report"
	"github.com/mcpconform/mcpconform/internal/schema/sample"
	"github.com/mcpconform/mcpconform/internal/script"
	"github.com/mcpconform/mcpconform/internal/text/jsonval"
)

// Defaults for fuzzing.
const (
	DefaultFuzzCount = 100
	DefaultFuzzDir   = "scenarios/fuzz"
)

const (
	fuzzSuite = "fuzz"
	maxShown  = 5 // calls in a finding's detail
)

// FuzzOptions is mcpconform.FuzzOptions, which documents the fields.
type FuzzOptions struct {
	Seed  uint64
	Count int
	Dir   string
}

// fuzzer is a run that fuzzes.
type fuzzer struct {
	*run
	FuzzOptions
	gone bool
}

// Fuzz calls the allowed tools with generated arguments. Its results are as those of Plan.Run.
func Fuzz(ctx context.Context, data fs.FS, cfg Config, opts FuzzOptions) (*report.Report, error) {
	opts.Count, opts.Dir = cmp.Or(opts.Count, DefaultFuzzCount), cmp.Or(opts.Dir, DefaultFuzzDir)
	switch {
	case opts.Count < 0:
		return nil, fmt.Errorf("--count is %d; want 1 or more", opts.Count)
	case len(cfg.Call) == 0 && !cfg.CallReadOnly:
		return nil, errors.New("fuzzing makes real calls, so say which tools it may call: " +
			"--call TOOL names one, and --call-read-only allows all that are annotated as read-only")
	}
	// A baseline may serve run too. Its entries for other scenarios are not stale, and a fault that chance missed is not mended.
	cfg.Paths = []string{opts.Dir}
	p, err := newPlan(data, cfg)
	if err != nil {
		return nil, err
	}
	for _, e := range p.baseline.Known {
		e.Flaky = true
	}
	f := &fuzzer{FuzzOptions: opts}
	return p.visit(ctx, func(r *run, ctx context.Context, lanes []*script.Facts) error {
		f.run = r
		return f.fuzzLanes(ctx, lanes)
	})
}

func (f *fuzzer) fuzzLanes(ctx context.Context, lanes []*script.Facts) error {
	if len(lanes) == 0 {
		return nil
	}
	if f.cfg.Revision == "" {
		lanes, f.report.Server.Revisions = lanes[:1], f.report.Server.Revisions[:1]
	}
	if err := f.checkAllowed(lanes); err != nil {
		f.report.Server.Revisions = []string{} // none was run
		return err
	}
	for _, facts := range lanes {
		l, tools := &lane{run: f.run, facts: facts}, f.allowedTools(facts)
		f.announce(facts, tools)
		for _, tool := range tools {
			if ctx.Err() == nil {
				f.attempts = append(f.attempts, f.fuzzTool(ctx, l, tool))
			}
		}
	}
	f.note("the seed was %d", f.Seed)
	return ctx.Err()
}

func (f *fuzzer) checkAllowed(lanes []*script.Facts) error {
	if err := f.checkCalls(lanes); err != nil {
		return err
	}
	switch {
	case slices.ContainsFunc(lanes, func(facts *script.Facts) bool { return len(f.allowedTools(facts)) > 0 }):
		return nil
	case len(lanes[0].Lists["tools"]) == 0:
		return errors.New("the server lists no tools; if it should, conformance run says what is wrong")
	}
	return errors.New("no tool is annotated with readOnlyHint; name those that may be called with --call")
}

func (f *fuzzer) announce(facts *script.Facts, tools []jsonval.Object) {
	if f.cfg.Progress == nil {
		return
	}
	names := make([]string, len(tools))
	for i, tool := range tools {
		names[i] = report.Plain(f.secrets.Clean(jsonval.String(tool, "name"), maxName))
	}
	f.progress.Clear()
	fmt.Fprintf(f.cfg.Progress, "fuzzing in %s with --seed %d, %d calls each: %s\n", facts.Revision, f.Seed, f.Count, strings.Join(names, ", "))
}

func (f *fuzzer) fuzzTool(ctx context.Context, l *lane, tool jsonval.Object) *attempt {
	name, began := jsonval.String(tool, "name"), time.Now()
	a := l.newAttempt(&Scenario{Scenario: &script.Scenario{Name: fuzzSuite + "/" + f.secrets.Clean(name, maxName)}, Suite: fuzzSuite, single: true})
	if f.gone {
		a.Skip = errNoServer.Error()
		return a
	}
	series, err := sample.NewSeries(tool["inputSchema"], l.facts.Revision, fuzz.Random(f.Seed, name))
	if err != nil {
		a.Skip = fmt.Sprintf("%s was not called: %v", jsonval.Show(name), err)
		return a
	}
	f.progress.Stage(a.scenario.Name, 0)
	s := &subject{worker: l.newWorker(), tool: name}
	findings, err := (&fuzz.Campaign{Tool: name, Series: series, Subject: s, Timeout: f.cfg.Timeout, Note: f.note}).Run(ctx, f.Count)
	for _, found := range findings {
		found.Line, found.Detail = 0, f.save(s, found)
		a.Findings = append(a.Findings, found.Finding)
	}
	if ctx.Err() != nil {
		a.Skip = "interrupted"
	} else if err != nil {
		a.Findings, f.gone = append(a.Findings, trouble(err)), errors.Is(err, errNoServer)
	}
	a.took, a.rerun = time.Since(began), f.rerunTool(a, name)
	return a
}

// save writes a finding's scenario, and returns the detail for the report.
func (f *fuzzer) save(s *subject, found fuzz.Finding) string {
	var detail strings.Builder
	calls := found.Case.Calls
	if hidden := len(calls) - maxShown; hidden > 0 {
		fmt.Fprintf(&detail, "after %d earlier calls\n", hidden)
		calls = calls[hidden:]
	}
	for _, args := range calls {
		fmt.Fprintf(&detail, "arguments: %s\n", f.secrets.Clean(fuzz.Show(args), maxFrame))
	}
	detail.WriteString(map[fuzz.Status]string{
		fuzz.Shrunk:     "shrunk, and confirmed by a replay",
		fuzz.Reduced:    "confirmed by a replay, but not fully shrunk",
		fuzz.Unrepeated: "not shrunk: a replay did not show it again",
		fuzz.Unchecked:  "not shrunk: it could not be replayed",
	}[found.Status])
	about := fmt.Sprintf(" Fuzzing saw it break %s over %s in %s.", found.Rule, s.facts.Transport, s.facts.Revision)
	path, err := fuzz.Save(f.Dir, f.secrets.Redact(s.tool), s.scenario(found.Case, about))
	if err != nil {
		return fmt.Sprintf("%s\nnot saved: %v", &detail, err)
	}
	return fmt.Sprintf("%s\nsaved for conformance run as %s", &detail, path)
}

// rerunTool returns the command that fuzzes one tool again.
func (f *fuzzer) rerunTool(a *attempt, name string) string {
	cfg := f.cfg
	cfg.Call, cfg.CallReadOnly = []string{name}, false
	return f.rerun(a, cfg, "fuzz", "--seed", strconv.FormatUint(f.Seed, 10), "--count", strconv.Itoa(f.Count))
}
