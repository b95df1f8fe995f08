package suite

import (
	"path"
	"slices"
	"strings"

	"github.com/mcpconform/mcpconform/internal/config"
	"github.com/mcpconform/mcpconform/internal/script"
)

// Scenario is a scenario and where it comes from.
type Scenario struct {
	*script.Scenario
	Suite   string
	builtin bool
	unread  bool   // it has only its name and file so far
	path    string // the PATH argument that it was found under
	single  bool   // that argument was this file, not a folder
	library script.Library

	order      int    // its place among all scenarios
	elsewhere  bool   // it is selected, but for another shard
	ownGoldens string // a folder of goldens beside it
}

func (s *Scenario) isProtocol() bool  { return s.builtin && s.Suite == protocolSuite }
func (s *Scenario) isBehaviour() bool { return s.builtin && s.Suite != protocolSuite }

// repeat says how a rerun line selects the scenario.
func (s *Scenario) repeat() config.Repeat {
	what := config.Repeat{Command: []string{"run"}}
	if s.path != "" {
		what.Command = append(what.Command, s.path)
	}
	if !s.single {
		what.Scenarios = []string{s.Name}
	}
	return what
}

func newScenario(relative, file string, library script.Library) *Scenario {
	name := strings.TrimSuffix(relative, path.Ext(relative))
	s := &Scenario{Scenario: &script.Scenario{Name: name, File: file}, Suite: userSuite, library: library}
	if suite, _, nested := strings.Cut(name, "/"); nested {
		s.Suite = suite
	}
	return s
}

func (s *Scenario) parse(data []byte) error {
	parsed, err := script.Parse(s.Name, s.File, data, s.library)
	if err == nil {
		s.Scenario, s.unread = parsed, false
	}
	return err
}

func suiteNames(scenarios []*Scenario) []string {
	var names []string
	for _, s := range scenarios {
		names = append(names, s.Suite)
	}
	return slices.Compact(slices.Sorted(slices.Values(names)))
}
