// Package suite loads scenarios, selects and schedules them, and runs them against a server.
package suite

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/mcpconform/mcpconform/internal/config"
	"github.com/mcpconform/mcpconform/internal/report"
	"github.com/mcpconform/mcpconform/internal/script"
	"github.com/mcpconform/mcpconform/internal/suite/baseline"
	"github.com/mcpconform/mcpconform/internal/text/textfile"
)

// Plan is a checked configuration, and the scenarios that it selects.
type Plan struct {
	Selected []*Scenario

	settings *config.Settings
	all      []*Scenario
	proofs   []*Scenario
	baseline *baseline.Baseline
	shard    *report.Shard // nil for a whole run
	notes    []string
	nearby   nearbyScenarios
}

// Load reads and lints all that a run needs, without touching the server. builtin
// holds the built-in scenarios, goldens and fixtures.
func Load(builtin fs.FS, cfg config.Config) (*Plan, error) {
	p, err := Select(builtin, cfg)
	if err != nil {
		return nil, err
	}
	if err := p.settings.FindServer(); err != nil {
		return nil, err
	}
	if err := p.checkOutputs(); err != nil {
		return nil, err
	}
	p.baseline, err = p.loadBaseline()
	return p, err
}

// Select reads and lints the scenarios that cfg selects. The plan cannot be run.
func Select(builtin fs.FS, cfg config.Config) (*Plan, error) {
	settings, err := config.Read(builtin, cfg)
	if err != nil {
		return nil, err
	}
	p := &Plan{settings: settings}
	l := &loader{data: builtin, rules: settings.Rules, trees: map[string]*script.Tree{}, roots: settings.Project.Scenarios}
	if err := p.gather(l); err != nil {
		return nil, err
	}
	if err := p.choose(); err != nil {
		return nil, err
	}
	if err := p.checkClaims(l); err != nil {
		return nil, err
	}
	if err := p.split(); err != nil {
		return nil, err
	}
	if err := l.read(p.Selected); err != nil {
		return nil, err
	}
	if slices.ContainsFunc(p.Selected, func(s *Scenario) bool { return s.isBehaviour() || s.Subjects != nil }) {
		p.proofs, err = l.builtin(proofsDir)
		if err != nil {
			return nil, err
		}
		if err := l.read(p.proofs); err != nil {
			return nil, err
		}
	}
	return p, nil
}

// Drop takes scenarios out of the selection. Those that are left are not meant to call every tool.
func (p *Plan) Drop(unwanted func(*Scenario) bool) {
	before := len(p.Selected)
	p.Selected = slices.DeleteFunc(p.Selected, unwanted)
	p.settings.RequireCoverage = p.settings.RequireCoverage && len(p.Selected) == before
}

// gather finds the scenarios in the paths that were given, or else the built-in ones and all that the project has.
func (p *Plan) gather(l *loader) (err error) {
	if len(p.settings.Paths) > 0 {
		p.all, err = l.user(p.settings.Paths)
		return withAdvice(err, "a server's command goes after --")
	}
	p.all, err = l.builtin(scriptsDir)
	if err != nil {
		return err
	}
	project := p.settings.Project
	own, err := l.user(project.Scenarios)
	if err != nil {
		return fmt.Errorf("%s: scenarios: %w", project.File, withAdvice(err, "list files or folders, without wildcards and with / between names"))
	}
	p.noteUnlistedScenarios()
	if project.Lock != "" {
		own = append(own, lockScenario(project.Lock))
	}
	isOwn := map[string]bool{report.Covered: p.settings.RequireCoverage}
	for _, s := range own {
		if isOwn[s.Name] {
			return fmt.Errorf("%s: %s is also the name of a check of the runner's; rename your scenario", project.File, s.Name)
		}
		isOwn[s.Name] = true
		s.path = "" // the project file selects it
		s.single = false
		s.partial = false
	}
	// This is no error, since a later release may add a scenario under a name that a project has.
	p.all = slices.DeleteFunc(p.all, func(s *Scenario) bool {
		if isOwn[s.Name] {
			p.notes = append(p.notes, "your scenario "+s.Name+" runs in place of the built-in one of that name")
		}
		return isOwn[s.Name]
	})
	p.all = append(p.all, own...)
	return nil
}

// noteUnlistedScenarios says so if a project has scenarios in the usual folder, but names none.
func (p *Plan) noteUnlistedScenarios() {
	project := p.settings.Project
	if project.File == "" || len(project.Scenarios) > 0 {
		return
	}
	usual := filepath.Join(project.Dir, "scenarios")
	if _, _, err := findScenarios(usual); err == nil {
		p.notes = append(p.notes, fmt.Sprintf("the scenarios in %s were not run; add scenarios: [scenarios] to %s", usual, project.File))
	}
}

// checkOutputs finds out, before the run, whether it could write what it is asked to.
func (p *Plan) checkOutputs() error {
	cfg := p.settings
	var files []string
	switch {
	case cfg.Update && len(cfg.Paths) == 0 && cfg.Golden == "":
		return errors.New("--update needs scenarios of your own, or --golden DIR: the built-in goldens are part of the program")
	case cfg.UpdateBaseline && cfg.Baseline == "":
		return errors.New("--update-baseline needs --baseline FILE, or the key baseline in the project file")
	case cfg.UpdateBaseline && cfg.Shard != "":
		return errors.New("--update-baseline cannot go with --shard, since each part would write its own baseline")
	case cfg.RequireCoverage && cfg.Shard != "":
		return errors.New("--require-coverage cannot go with --shard; the merged report shows the coverage of the whole")
	case cfg.UpdateBaseline:
		files = append(files, cfg.Baseline)
	}
	if cfg.Update {
		files = append(files, newGoldens(p).files()...)
	}
	for _, file := range files {
		if err := textfile.Writable(file); err != nil {
			return fmt.Errorf("cannot write %s: %w", file, err)
		}
	}
	return nil
}

func (p *Plan) loadBaseline() (*baseline.Baseline, error) {
	cfg := p.settings
	known, err := baseline.Load(cfg.Baseline, cfg.Rules)
	switch missing := errors.Is(err, fs.ErrNotExist); {
	case missing && cfg.UpdateBaseline:
		return baseline.New(cfg.Baseline), nil
	case missing && cfg.Update && cfg.Given.Baseline == "": // a new project writes its goldens first
		return baseline.New(cfg.Baseline), nil
	case missing:
		return nil, fmt.Errorf("%w; --update-baseline writes it", err)
	}
	return known, err
}

func (p *Plan) choose() error {
	pattern, err := regexp.Compile(p.settings.Run)
	if err != nil {
		return fmt.Errorf("--run: %w", err)
	}
	suites := suiteNames(p.all)
	for _, name := range p.settings.Suites {
		if !slices.Contains(suites, name) {
			return fmt.Errorf("unknown suite %q; there are %s", name, strings.Join(suites, ", "))
		}
	}
	for i, s := range p.all {
		s.order = i
		if s.isUsers() && p.settings.Given.Golden == "" {
			s.findOwnGoldens()
		}
		if (len(p.settings.Suites) == 0 || slices.Contains(p.settings.Suites, s.Suite)) && pattern.MatchString(s.Name) {
			p.Selected = append(p.Selected, s)
		}
	}
	markSuffixes(p.all)
	if len(p.Selected) == 0 {
		return fmt.Errorf("--run %s selects no scenario; conformance list shows their names", p.settings.Run)
	}
	return nil
}
