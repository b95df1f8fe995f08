package suite

import (
	"fmt"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/mcpconform/mcpconform/internal/config/clientfile"
	"github.com/mcpconform/mcpconform/internal/report"
	"github.com/mcpconform/mcpconform/internal/script"
	"github.com/mcpconform/mcpconform/internal/target/profile"
	"github.com/mcpconform/mcpconform/internal/text/secret"
)

// Plan is a checked configuration, and the scenarios that it selects.
type Plan struct {
	Selected []*Scenario // may be narrowed before Run

	cfg      Config
	given    *clientfile.Server
	secrets  *secret.Set
	data     fs.FS
	all      []*Scenario
	proofs   []*Scenario
	profile  *profile.Profile
	baseline *baseline
	shard    *report.Shard // nil for a whole run
}

// Load reads and lints all that a run needs, without touching the server. data
// holds the built-in scenarios, goldens and fixtures.
func Load(data fs.FS, cfg Config) (*Plan, error) {
	p, err := newPlan(data, cfg)
	if err != nil {
		return nil, err
	}
	l := &loader{data: data, trees: map[string]*script.Tree{}}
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
	if err := p.split(); err != nil {
		return nil, err
	}
	if err := l.read(p.Selected); err != nil {
		return nil, err
	}
	if slices.ContainsFunc(p.Selected, (*Scenario).isBehaviour) {
		if p.proofs, err = l.builtin(proofsDir); err == nil {
			err = l.read(p.proofs)
		}
		if err != nil {
			return nil, err
		}
	}
	return p, nil
}

// newPlan returns a plan without scenarios, which is all that lock and fuzz need.
func newPlan(data fs.FS, cfg Config) (p *Plan, err error) {
	if err := cfg.check(); err != nil {
		return nil, err
	}
	server, err := cfg.server()
	if err != nil {
		return nil, err
	}
	cfg.Command, cfg.URL = server.Command, server.URL
	p = &Plan{cfg: cfg, data: data, given: server, secrets: server.Secrets()}
	if cfg.Profile != "" {
		if p.profile, err = profile.Load(data, cfg.Profile); err != nil {
			return nil, err
		}
		if err := p.checkProfileSuites(); err != nil {
			return nil, err
		}
	}
	if p.baseline, err = loadBaseline(cfg.Baseline); err != nil {
		return nil, err
	}
	return p, nil
}

// checkProfileSuites catches a typo, which would otherwise only skip a suite.
func (p *Plan) checkProfileSuites() error {
	entries, err := fs.ReadDir(p.data, scriptsDir)
	var suites []string
	for _, entry := range entries {
		suites = append(suites, entry.Name())
	}
	for _, name := range p.profile.Suites {
		if !slices.Contains(suites, name) {
			return fmt.Errorf("profile %s: unknown suite %q; there are %s", p.profile.Name, name, strings.Join(suites, ", "))
		}
	}
	return err
}

func (p *Plan) choose() error {
	pattern, err := regexp.Compile(p.cfg.Run)
	if err != nil {
		return fmt.Errorf("--run: %w", err)
	}
	suites := suiteNames(p.all)
	for _, name := range p.cfg.Suites {
		if !slices.Contains(suites, name) {
			return fmt.Errorf("unknown suite %q; there are %s", name, strings.Join(suites, ", "))
		}
	}
	for i, s := range p.all {
		if s.order = i; !s.builtin && p.cfg.Golden == "" {
			s.findOwnGoldens()
		}
		if (len(p.cfg.Suites) == 0 || slices.Contains(p.cfg.Suites, s.Suite)) && pattern.MatchString(s.Name) {
			p.Selected = append(p.Selected, s)
		}
	}
	if len(p.Selected) == 0 {
		return fmt.Errorf("--run %s selects no scenario; conformance list shows their names", p.cfg.Run)
	}
	return nil
}

// wouldHold reports whether a scenario of this name would have been loaded if
// it existed. Goldens and baselines may also serve runs of other scenarios.
func (p *Plan) wouldHold(scenario string) bool {
	suite, _, nested := strings.Cut(scenario, "/")
	_, err := fs.Stat(p.data, path.Join(scriptsDir, suite))
	if len(p.cfg.Paths) == 0 {
		return nested && err == nil
	}
	return (!nested || err != nil) && slices.ContainsFunc(p.all, func(s *Scenario) bool { return !s.single })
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
