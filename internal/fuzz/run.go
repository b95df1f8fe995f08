// Package fuzz calls a server's tools with generated arguments, and shrinks what
// goes wrong to scenarios.
package fuzz

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/mcpconform/mcpconform/internal/config"
	"github.com/mcpconform/mcpconform/internal/report"
	"github.com/mcpconform/mcpconform/internal/schema/sample"
	"github.com/mcpconform/mcpconform/internal/suite/baseline"
	"github.com/mcpconform/mcpconform/internal/target/detect"
	"github.com/mcpconform/mcpconform/internal/target/session"
	"github.com/mcpconform/mcpconform/internal/text/jsonval"
)

// Defaults.
const (
	DefaultCount = 100
	DefaultDir   = "scenarios/fuzz"
)

const (
	suiteName = "fuzz"
	maxShown  = 5 // calls in a finding's detail
)

// Options is mcpconform.FuzzOptions, which documents the fields.
type Options struct {
	Seed  uint64
	Count int
	Dir   string
}

// fuzzer fuzzes each allowed tool in turn.
type fuzzer struct {
	opts       Options
	settings   *config.Settings
	launcher   *session.Launcher
	progress   *report.Progress
	results    *report.Builder
	serverGone bool
}

// Run calls the allowed tools with generated arguments. When it cannot start, or is
// interrupted, the error says why and the report holds what was judged until then.
// The report is nil only if the configuration is at fault.
func Run(ctx context.Context, builtin fs.FS, cfg config.Config, opts Options) (*report.Report, error) {
	opts.Count = cmp.Or(opts.Count, DefaultCount)
	settings, err := config.Check(builtin, cfg)
	switch {
	case err != nil:
		return nil, err
	case opts.Count < 0:
		return nil, fmt.Errorf("--count is %d; want 1 or more", opts.Count)
	case len(settings.Call) == 0 && !settings.CallReadOnly:
		return nil, errors.New("fuzzing makes real calls, so say which tools it may call: " +
			"--call TOOL names one, and --call-read-only allows all that are annotated as read-only")
	}
	opts.Dir = cmp.Or(opts.Dir, defaultDir(settings.Project))
	// No entry is ever called stale here: a fault that chance has missed is not fixed.
	known, err := baseline.Load(settings.Baseline, settings.Rules)
	if err != nil {
		return nil, err
	}
	f := &fuzzer{opts: opts, settings: settings, progress: report.NewProgress(cfg.Progress), results: report.NewBuilder(settings)}
	err = settings.Explain(ctx, f.execute(ctx))
	f.progress.Clear()
	if err != nil {
		f.results.AddError(err)
	}
	return f.results.Finish(known.Excuse, nil), err
}

// defaultDir is inside a project's first folder of scenarios, so that its next run has the findings.
func defaultDir(project config.Project) string {
	for _, path := range project.Scenarios {
		if info, err := os.Stat(path); err == nil && info.IsDir() {
			return filepath.Join(path, suiteName)
		}
	}
	return filepath.Join(project.Dir, DefaultDir)
}

func (f *fuzzer) execute(ctx context.Context) (err error) {
	f.launcher, err = f.settings.NewLauncher(ctx)
	if err != nil {
		return err
	}
	defer f.launcher.Close()

	f.progress.Stage("waiting for the server", 0)
	found, err := detect.Run(ctx, f.launcher, detect.Options{Revision: f.settings.Revision})
	f.results.Detected(found)
	revisions := found.Revisions
	if err != nil || len(revisions) == 0 {
		return err
	}
	f.settings.ChooseProfile(f.launcher, revisions[0].Name)
	f.results.SetProfile(f.launcher.Profile)
	if f.settings.Revision == "" {
		revisions = revisions[:1]
	}
	permission := f.settings.Permission()
	if err := checkAllowed(permission, revisions); err != nil {
		return err
	}
	f.results.Running(revisions)
	for _, facts := range revisions {
		tools := permission.Tools(facts)
		f.announce(facts, tools)
		for _, tool := range tools {
			if ctx.Err() == nil {
				f.results.Add(f.fuzzTool(ctx, facts, tool))
			}
		}
	}
	f.results.Cover(revisions, &f.launcher.Calls)
	f.results.Note("the seed was %d", f.opts.Seed)
	return ctx.Err()
}

func checkAllowed(permission detect.Permission, revisions []*session.Facts) error {
	if err := permission.Check(revisions); err != nil {
		return err
	}
	switch {
	case slices.ContainsFunc(revisions, func(facts *session.Facts) bool { return len(permission.Tools(facts)) > 0 }):
		return nil
	case len(revisions[0].Lists["tools"]) == 0:
		return revisions[0].WhyNoTools()
	}
	return errors.New("no tool is annotated with readOnlyHint; name those that may be called with --call")
}

func (f *fuzzer) announce(facts *session.Facts, tools []jsonval.Object) {
	if f.settings.Progress == nil {
		return
	}
	names := make([]string, len(tools))
	for i, tool := range tools {
		names[i] = report.Plain(f.settings.Secrets.Clean(jsonval.String(tool, "name"), report.MaxName))
	}
	f.progress.Clear()
	fmt.Fprintf(f.settings.Progress, "fuzzing in %s with --seed %d, %d calls each: %s\n", facts.Revision, f.opts.Seed, f.opts.Count, strings.Join(names, ", "))
}

func (f *fuzzer) fuzzTool(ctx context.Context, facts *session.Facts, tool jsonval.Object) *report.Execution {
	began := time.Now()
	name := jsonval.String(tool, "name")
	result := &report.Execution{
		Scenario: suiteName + "/" + f.settings.Secrets.Clean(name, report.MaxName), Suite: suiteName,
		Revision: facts.Revision, Transport: facts.Transport,
		Repeat: config.Repeat{Tool: name, Command: []string{"fuzz", "--seed", strconv.FormatUint(f.opts.Seed, 10), "--count", strconv.Itoa(f.opts.Count)}},
	}
	if f.serverGone {
		result.Skip = errNoServer.Error()
		return result
	}
	series, err := sample.NewSeries(tool["inputSchema"], facts.Revision, randomFor(f.opts.Seed, name))
	if err != nil {
		result.Skip = fmt.Sprintf("%s was not called: %v", jsonval.Show(name), err)
		return result
	}
	f.progress.Stage(result.Scenario, 0)
	target := &fuzzTarget{launcher: f.launcher, facts: facts, secrets: f.settings.Secrets, note: f.results.Note, tool: name}
	c := &campaign{tool: name, series: series, target: target, timeout: f.settings.Timeout, note: f.results.Note}
	findings, err := c.run(ctx, f.opts.Count)
	for _, found := range findings {
		found.Line = 0
		found.Detail = f.save(target, found)
		result.Findings = append(result.Findings, found.Finding)
	}
	if ctx.Err() != nil {
		result.Skip = "interrupted"
	} else if err != nil {
		result.Findings = append(result.Findings, session.Trouble(f.settings.Rules, err))
		f.serverGone = errors.Is(err, errNoServer)
	}
	result.Took = time.Since(began)
	return result
}

// save writes a finding's scenario, and returns the detail for the report.
func (f *fuzzer) save(target *fuzzTarget, found Finding) string {
	secrets := f.settings.Secrets
	var detail strings.Builder
	calls := found.Case.Calls
	if hidden := len(calls) - maxShown; hidden > 0 {
		fmt.Fprintf(&detail, "after %d earlier calls\n", hidden)
		calls = calls[hidden:]
	}
	for _, args := range calls {
		fmt.Fprintf(&detail, "arguments: %s\n", secrets.Clean(Show(args), report.MaxFrame))
	}
	detail.WriteString(map[Status]string{
		Shrunk:     "shrunk, and confirmed by a replay",
		Reduced:    "confirmed by a replay, but not fully shrunk",
		Unrepeated: "not shrunk: a replay did not show it again",
		Unchecked:  "not shrunk: it could not be replayed",
	}[found.Status])
	about := fmt.Sprintf(" Fuzzing saw it break %s over %s in %s.", found.Rule.ID, target.facts.Transport, target.facts.Revision)
	path, err := Save(f.opts.Dir, secrets.Redact(target.tool), target.scenario(found.Case, about))
	if err != nil {
		return fmt.Sprintf("%s\nnot saved: %v", &detail, err)
	}
	return fmt.Sprintf("%s\nsaved for conformance run as %s", &detail, path)
}
