package suite

import (
	"path"
	"slices"
	"strings"

	"github.com/mcpconform/mcpconform/internal/config"
	"github.com/mcpconform/mcpconform/internal/report"
	"github.com/mcpconform/mcpconform/internal/script"
)

// Scenario is a scenario and where it comes from.
type Scenario struct {
	*script.Scenario
	Suite    string
	builtin  bool
	unread   bool   // it has only its name and file so far
	path     string // the PATH argument that it was found under
	single   bool   // that argument was this file, not a folder
	partial  bool   // that argument holds only some of the scenarios that share its goldens
	isLock   bool   // it stands for the project's lock, and has no lines
	isSuffix bool   // its name is also the end of another's
	library  script.Library

	order      int    // its place among all scenarios
	elsewhere  bool   // it is selected, but for another shard
	ownGoldens string // a folder of goldens beside it
}

func (s *Scenario) isProtocol() bool  { return s.builtin && s.Suite == protocolSuite }
func (s *Scenario) isBehaviour() bool { return s.builtin && s.Suite != protocolSuite }
func (s *Scenario) isUsers() bool     { return !s.builtin && !s.isLock }

// lockScenario lets a project's lock be selected, sharded and baselined as any scenario is.
func lockScenario(file string) *Scenario {
	about := &script.Scenario{Name: report.Lock, File: file, Summary: "The server still offers what its lock file holds."}
	return &Scenario{Scenario: about, Suite: report.Lock, isLock: true}
}

// markSuffixes finds the scenarios that the end of their name does not select alone.
func markSuffixes(all []*Scenario) {
	byName := map[string]*Scenario{}
	for _, s := range all {
		byName[s.Name] = s
	}
	for _, s := range all {
		for i := 1; i < len(s.Name); i++ {
			if shorter := byName[s.Name[i:]]; shorter != nil {
				shorter.isSuffix = true
			}
		}
	}
}

// repeat says how a rerun line selects the scenario.
func (s *Scenario) repeat() config.Repeat {
	what := config.Repeat{Command: []string{"run"}, Exactly: s.isSuffix}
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
