package suite

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mcpconform/mcpconform/internal/report"
)

// Goldens and baselines may also serve runs of other scenarios. This file says what of them is this run's.

// maxNearby is how many files and folders are looked at for the scenarios of other runs.
const maxNearby = 50_000

// wouldHold reports whether a scenario of this name would have been loaded if it existed.
func (p *Plan) wouldHold(scenario string) bool {
	suite, _, nested := strings.Cut(scenario, "/")
	_, err := fs.Stat(p.settings.Builtin, path.Join(scriptsDir, suite))
	switch {
	case slices.Contains([]string{report.Lock, report.Covered, report.Budget, report.Detection, report.Handshake}, scenario), suite == "fuzz":
		return false // results that have no file
	case nested && err == nil:
		return len(p.settings.Paths) == 0
	}
	return slices.ContainsFunc(p.all, func(s *Scenario) bool { return s.isUsers() && !s.partial })
}

// lacks reports whether there is no scenario of this name, neither where it would be nor in another folder.
func (p *Plan) lacks(scenario string) bool {
	loaded := slices.ContainsFunc(p.all, func(s *Scenario) bool { return s.Name == scenario })
	return !loaded && p.wouldHold(scenario) && !p.nearby.has(scenario, p)
}

// nearbyScenarios holds the paths, without their extensions, of the scenario files around the run's own.
type nearbyScenarios struct {
	paths    []string
	searched bool
	gaveUp   bool
}

func (n *nearbyScenarios) has(name string, p *Plan) bool {
	if !n.searched {
		n.searched = true
		folders := []string{filepath.Clean(p.settings.Project.Dir)}
		for _, given := range p.settings.Paths {
			if !filepath.IsLocal(given) {
				folders = append(folders, filepath.Dir(filepath.Clean(given)))
			}
		}
		for _, folder := range folders {
			n.search(folder)
		}
	}
	return n.gaveUp || slices.ContainsFunc(n.paths, func(file string) bool { return strings.HasSuffix(file, "/"+name) })
}

func (n *nearbyScenarios) search(folder string) {
	seen := 0
	_ = fs.WalkDir(os.DirFS(folder), ".", func(name string, entry fs.DirEntry, err error) error { // what cannot be read holds none
		seen++
		switch {
		case seen > maxNearby:
			n.gaveUp = true
			return fs.SkipAll
		case err != nil || name == ".":
		case entry.IsDir() && holdsNoScenarios(entry.Name()):
			return fs.SkipDir
		case strings.EqualFold(path.Ext(name), extension):
			n.paths = append(n.paths, "/"+strings.TrimSuffix(name, path.Ext(name)))
		}
		return nil
	})
}

// isWhole reports whether all that was loaded is selected, in this shard or another. The behaviour suites may be left out.
func (p *Plan) isWhole() bool {
	left := 0
	for _, s := range p.all {
		if s.partial {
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
