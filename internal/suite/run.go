package suite

import (
	"context"
	"errors"
	"net/http"
	"slices"

	"github.com/mcpconform/mcpconform/internal/config"
	"github.com/mcpconform/mcpconform/internal/mcp/spec"
	"github.com/mcpconform/mcpconform/internal/mcp/wire"
	"github.com/mcpconform/mcpconform/internal/report"
	"github.com/mcpconform/mcpconform/internal/suite/baseline"
	"github.com/mcpconform/mcpconform/internal/target/detect"
	"github.com/mcpconform/mcpconform/internal/target/session"
)

// run is a plan being carried out.
type run struct {
	plan     *Plan
	settings *config.Settings
	launcher *session.Launcher
	goldens  *goldens
	progress *report.Progress
	results  *report.Builder
	limits   limitsSeen

	// unsafeStore is why the ranking role's proof failed. That proof writes, so no later revision tries it again.
	unsafeStore string

	kept    *session.Session // detection's last conversation, until a worker takes it
	keptFor *session.Facts

	orphans []string // goldens
	updated []string // files
}

// Run tests the server, once. When it cannot start, or is interrupted, the error
// says why and the report holds what was judged until then.
func (p *Plan) Run(ctx context.Context) (*report.Report, error) {
	r := &run{
		plan: p, settings: p.settings, goldens: newGoldens(p),
		progress: report.NewProgress(p.settings.Progress), results: report.NewBuilder(p.settings),
	}
	for _, note := range p.notes {
		r.results.Note("%s", note)
	}
	err := p.settings.Explain(ctx, r.execute(ctx))
	r.progress.Clear()
	if err != nil {
		r.results.AddError(err)
	}
	rep := r.finish(err == nil)
	if err != nil || len(rep.Server.Revisions) == 0 || !p.settings.UpdateBaseline {
		return rep, err
	}
	updated, change, err := p.baseline.Update(r.results.Executions(), p.settings)
	if err != nil {
		return rep, err
	}
	p.baseline = updated
	r.updated = append(r.updated, change)
	return r.finish(true), nil
}

// finish makes the report. Only a run that was complete can show an entry of the baseline to be stale.
func (r *run) finish(complete bool) *report.Report {
	p := r.plan
	rep := r.results.Finish(p.baseline.Excuse, p.shard)
	rep.Orphans = r.orphans
	rep.Updated = r.updated
	if complete && len(rep.Server.Revisions) > 0 {
		p.baseline.Review(rep, baseline.Scope{
			Executions: r.results.Executions(), Whole: p.isWhole(), Missing: p.lacks,
			Project: p.settings.Project.File != "" && len(p.settings.Paths) == 0,
		})
	}
	return rep
}

func (r *run) execute(ctx context.Context) (err error) {
	r.launcher, err = r.settings.NewLauncher(ctx)
	if err != nil {
		return err
	}
	defer r.launcher.Close()

	r.progress.Stage("waiting for the server", 0)
	revisions, err := r.detect(ctx)
	defer r.dropKept(ctx)
	if err != nil {
		return err
	}
	if len(revisions) > 0 {
		r.chooseProfile(ctx, revisions[0].Name)
		r.suggestRoles(revisions[0])
	}
	if err := r.allowTools(revisions); err != nil {
		return err
	}
	r.results.Running(revisions)
	if err := r.runRevisions(ctx, revisions); err != nil {
		return err
	}
	coverage := r.results.Cover(revisions, &r.launcher.Calls)
	cost := r.results.Assess(revisions)
	if len(revisions) > 0 && !revisions[0].Locked {
		r.checkBudget(cost, revisions[0])
		r.checkLock(ctx, revisions[0])
		r.checkCoverage(coverage, revisions[0])
	}
	if ctx.Err() != nil {
		return ctx.Err()
	}
	return r.finishGoldens()
}

func (r *run) runRevisions(ctx context.Context, revisions []*session.Facts) (err error) {
	// The revision of the kept conversation goes first, since no other server may run beside that one.
	order := slices.Clone(revisions)
	if r.kept != nil {
		order = append([]*session.Facts{r.keptFor}, slices.DeleteFunc(order, func(f *session.Facts) bool { return f == r.keptFor })...)
	}
	results := map[*session.Facts][]*report.Execution{}
	defer func() {
		for _, facts := range revisions {
			r.results.Add(results[facts]...)
		}
	}()
	for _, facts := range order {
		facts.Languages, err = r.launcher.Profile.Indexed(ctx, facts.Lists["tools"])
		if err != nil {
			return err
		}
		r.bindRoles(facts)
		results[facts] = newRevisionRun(r, facts).execute(ctx)
		r.dropKept(ctx)
	}
	return ctx.Err()
}

// detect returns the facts of each revision to run, newest first. There are none
// if the server's faults kept every conversation from opening.
func (r *run) detect(ctx context.Context) ([]*session.Facts, error) {
	opts := detect.Options{Revision: r.settings.Revision, Keep: r.canKeep()}
	for _, s := range r.plan.Selected {
		opts.Lists = append(opts.Lists, s.Lists...)
	}
	found, err := detect.Run(ctx, r.launcher, opts)
	r.results.Detected(found)
	r.kept, r.keptFor = found.Kept, found.KeptFor
	if !r.canRunWithoutCredentials(err) {
		return found.Revisions, err
	}
	r.results.AddError(err)
	rev := spec.Revision(r.settings.Revision)
	if !rev.Known() {
		rev = spec.NewestLegacy // the server will not say which it speaks
	}
	facts := r.launcher.NewFacts(rev, spec.HTTP)
	facts.Locked = true
	return []*session.Facts{facts}, nil
}

// canRunWithoutCredentials reports whether err is a demand for credentials, and some scenario needs none.
func (r *run) canRunWithoutCredentials(err error) bool {
	refused, ok := errors.AsType[*wire.Refused](err)
	return ok && refused.Status.Code == http.StatusUnauthorized &&
		slices.ContainsFunc(r.plan.Selected, func(s *Scenario) bool { return s.WithoutCredentials })
}

// canKeep reports whether the first server that scenarios need can be the one that detection ends with.
func (r *run) canKeep() bool {
	return r.settings.NamedProfile() == nil && r.settings.Parallel <= 1 && slices.ContainsFunc(r.plan.Selected, (*Scenario).isProtocol)
}

func (r *run) dropKept(ctx context.Context) {
	if r.kept != nil {
		r.kept.End(ctx)
		r.kept = nil
	}
}

func (r *run) chooseProfile(ctx context.Context, serverName string) {
	suggested := r.settings.ChooseProfile(r.launcher, serverName)
	if r.launcher.Profile != nil {
		r.dropKept(ctx) // it was started without the profile
	}
	if suggested != nil && slices.ContainsFunc(r.plan.Selected, (*Scenario).isBehaviour) {
		r.results.Note("--profile %s fits this server, and would run the suites %v", suggested.Name, suggested.Suites)
	}
	r.results.SetProfile(r.launcher.Profile)
}

func (r *run) finishGoldens() error {
	r.orphans = r.goldens.orphans()
	written, err := r.goldens.flush()
	r.updated = append(r.updated, written...)
	if err == nil && r.settings.Update && len(r.updated) == 0 {
		r.results.Note("no golden changed")
	}
	return err
}
