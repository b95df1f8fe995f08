// Package suite loads scenarios, selects and schedules them, and runs them against a server.
package suite

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/mcpconform/mcpconform/internal/config"
	"github.com/mcpconform/mcpconform/internal/report"
	"github.com/mcpconform/mcpconform/internal/script"
	"github.com/mcpconform/mcpconform/internal/suite/baseline"
)

// Plan is a checked configuration, and the scenarios that it selects.
type Plan struct {
	Selected []*Scenario // may be narrowed before Run

	settings *config.Settings
	all      []*Scenario
	proofs   []*Scenario
	baseline *baseline.Baseline
	shard    *report.Shard // nil for a whole run
}

// Load reads and lints all that a run needs, without touching the server. builtin
// holds the built-in scenarios, goldens and fixtures.
func Load(builtin fs.FS, cfg config.Config) (*Plan, error) {
	if cfg.Update && len(cfg.Paths) == 0 && cfg.Golden == "" {
		return nil, errors.New("--update needs scenarios of your own, or --golden DIR: the built-in goldens are part of the program")
	}
	settings, err := config.Check(builtin, cfg)
	if err != nil {
		return nil, err
	}
	p := &Plan{settings: settings}
	p.baseline, err = baseline.Load(cfg.Baseline, settings.Rules)
	if err != nil {
		return nil, err
	}
	l := &loader{data: builtin, rules: settings.Rules, trees: map[string]*script.Tree{}}
	if len(cfg.Paths) > 0 {
		p.all, err = l.user(cfg.Paths)
	} else {
		p.all, err = l.builtin(scriptsDir)
	}
	if err != nil {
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
		if !s.builtin && p.settings.Golden == "" {
			s.findOwnGoldens()
		}
		if (len(p.settings.Suites) == 0 || slices.Contains(p.settings.Suites, s.Suite)) && pattern.MatchString(s.Name) {
			p.Selected = append(p.Selected, s)
		}
	}
	if len(p.Selected) == 0 {
		return fmt.Errorf("--run %s selects no scenario; conformance list shows their names", p.settings.Run)
	}
	return nil
}

// wouldHold reports whether a scenario of this name would have been loaded if
// it existed. Goldens and baselines may also serve runs of other scenarios.
func (p *Plan) wouldHold(scenario string) bool {
	suite, _, nested := strings.Cut(scenario, "/")
	_, err := fs.Stat(p.settings.Builtin, path.Join(scriptsDir, suite))
	if len(p.settings.Paths) == 0 {
		return nested && err == nil
	}
	return (!nested || err != nil) && slices.ContainsFunc(p.all, func(s *Scenario) bool { return !s.single })
}

// lacks reports whether there is no such scenario where one of this name would be.
func (p *Plan) lacks(scenario string) bool {
	return p.wouldHold(scenario) && !slices.ContainsFunc(p.all, func(s *Scenario) bool { return s.Name == scenario })
}

// isWhole reports whether the protocol suite, or all of the user's scenarios, are selected,
// in this shard or another.
func (p *Plan) isWhole() bool {
	left := 0
	for _, s := range p.all {
		if s.single {
			return false
		}
		if !s.isBehaviour() && !s.elsewhere {
			left++
		}
	}
	for _, s := range p.Selected {
		if !s.isBehaviour() {
			left--
		}
	}
	return left == 0
}
