package suite

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/mcpconform/mcpconform/internal/mcp/judge"
	"github.com/mcpconform/mcpconform/internal/report"
	"github.com/mcpconform/mcpconform/internal/script"
	"github.com/mcpconform/mcpconform/internal/target"
	"github.com/mcpconform/mcpconform/internal/target/claudecli"
	"github.com/mcpconform/mcpconform/internal/target/profile"
)

// run is a plan being carried out.
type run struct {
	*Plan
	target   *target.Target
	profile  *profile.Profile // the plan's, or the reference server's once it is recognised
	stores   *goldens
	progress *report.Progress
	scratch  string
	standIn  claudecli.Installer
	schemas  judge.Schemas
	report   *report.Report
	noted    map[string]bool // the report's notes
	attempts []*attempt
	learnt   experience
}

// Run tests the server. When it cannot start, or is interrupted, the error says
// why and the report holds what was judged until then.
func (p *Plan) Run(ctx context.Context) (*report.Report, error) {
	return p.visit(ctx, (*run).runScenarios)
}

// A job is what a command does with a server, given the facts of each revision to use, newest
// first. There are none if the server's faults kept every conversation from opening.
type job func(r *run, ctx context.Context, lanes []*script.Facts) error

// visit finds out what the server speaks, does a job, and makes a report of the attempts.
func (p *Plan) visit(ctx context.Context, do job) (*report.Report, error) {
	r := &run{Plan: p, profile: p.profile, noted: map[string]bool{}}
	r.report = &report.Report{FormatVersion: report.FormatVersion, Server: report.Server{Revisions: []string{}}}
	r.stores = p.goldens(r.secrets.Redact)
	if p.cfg.Progress != nil {
		r.progress = report.NewProgress(p.cfg.Progress)
	}
	defer context.AfterFunc(ctx, r.schemas.Stop)()
	err := r.execute(ctx, do)
	r.progress.Clear()
	if ctx.Err() != nil {
		err = errors.New("interrupted before the run was complete")
	}
	if err != nil {
		if text := r.secrets.Redact(err.Error()); text != err.Error() {
			err = errors.New(text)
		}
		a := troubled(r.report.Server.Transport, err)
		if ctx.Err() != nil {
			a.scenario.Name = report.Interrupted
		}
		r.attempts = append(r.attempts, a)
	}
	r.conclude(err == nil)
	return r.report, err
}

func (r *run) execute(ctx context.Context, do job) (err error) {
	if r.target, err = r.cfg.target(r.given); err != nil {
		return err
	}
	scratch, err := os.MkdirTemp("", "mcpconform-")
	if err != nil {
		return err
	}
	defer removeAll(scratch)
	if r.scratch, err = filepath.EvalSymlinks(scratch); err != nil {
		return err
	}
	r.standIn = claudecli.NewInstaller(r.scratch)

	r.progress.Stage("waiting for the server", 0)
	lanes, err := r.detect(ctx)
	if err != nil {
		return err
	}
	for _, facts := range lanes {
		r.report.Server.Revisions = append(r.report.Server.Revisions, string(facts.Revision))
	}
	if len(lanes) > 0 {
		r.chooseProfile(lanes[0])
	}
	return do(r, ctx, lanes)
}

func (r *run) runScenarios(ctx context.Context, lanes []*script.Facts) (err error) {
	if err := r.allow(lanes); err != nil {
		r.report.Server.Revisions = []string{} // none was run
		return err
	}
	for _, facts := range lanes {
		if facts.Languages, err = r.profile.Indexed(ctx, facts.Lists["tools"]); err != nil {
			return err
		}
		r.attempts = append(r.attempts, (&lane{run: r, facts: facts}).execute(ctx)...)
	}
	if ctx.Err() != nil {
		return ctx.Err()
	}
	r.report.Orphans = r.stores.orphans()
	r.report.Updated, err = r.stores.flush()
	if err == nil && r.cfg.Update && len(r.report.Updated) == 0 {
		r.note("no golden changed")
	}
	return err
}

// chooseProfile applies the reference server's profile unasked, and only
// mentions another's: a name is not proof enough to let scenarios write.
func (r *run) chooseProfile(facts *script.Facts) {
	server := &r.report.Server
	server.Name, server.Version = r.secrets.Clean(facts.Name, maxName), r.secrets.Clean(facts.Version, maxName)
	if fits := profile.For(r.data, facts.Name); r.profile == nil && fits != nil {
		if fits.Name == profile.Reference && len(r.cfg.Command) > 0 {
			r.profile = fits
		} else if slices.ContainsFunc(r.Selected, (*Scenario).isBehaviour) {
			r.note("--profile %s fits this server, and would run the suites %v", fits.Name, fits.Suites)
		}
	}
	if r.profile != nil {
		server.Profile = r.profile.Name
	}
}

func (r *run) note(format string, args ...any) {
	if text := r.secrets.Redact(fmt.Sprintf(format, args...)); !r.noted[text] {
		r.report.Notes, r.noted[text] = append(r.report.Notes, text), true
	}
}

// removeAll also removes what a scenario has made unreadable.
func removeAll(dir string) {
	if os.RemoveAll(dir) == nil {
		return
	}
	_ = filepath.WalkDir(dir, func(path string, entry os.DirEntry, err error) error {
		if err == nil && entry.IsDir() {
			_ = os.Chmod(path, 0o700)
		}
		return nil
	})
	_ = os.RemoveAll(dir) // what is left is in the system's temporary folder
}
