package suite

import (
	"cmp"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/mcpconform/mcpconform/internal/config"
	"github.com/mcpconform/mcpconform/internal/golden"
)

// goldens are the folders of goldens that a run uses.
type goldens struct {
	plan    *Plan
	common  *golden.Store
	builtin *golden.Store            // that of the built-in scenarios
	stores  map[string]*golden.Store // those on disk that are in use, by folder
}

func newGoldens(p *Plan) *goldens {
	cfg := p.settings
	redact := cfg.Secrets.Redact
	dir := filepath.Clean(cmp.Or(cfg.Golden, config.DefaultGolden))
	g := &goldens{plan: p, common: golden.NewStore(os.DirFS(dir), dir, cfg.Update, redact)}
	g.builtin = g.common
	if cfg.Given.Golden == "" || len(cfg.Project.Scenarios) > 0 {
		files, _ := fs.Sub(cfg.Builtin, goldenDir) // the name is valid
		g.builtin = golden.NewStore(files, goldenDir, false, redact)
	}
	g.stores = map[string]*golden.Store{}
	if g.builtin == g.common || slices.ContainsFunc(p.all, (*Scenario).isUsers) {
		g.stores[dir] = g.common
	}
	for _, s := range p.all {
		if own := s.ownGoldens; own != "" && g.stores[own] == nil {
			g.stores[own] = golden.NewStore(os.DirFS(own), own, cfg.Update, redact)
		}
	}
	for _, store := range g.stores {
		store.Blur = cfg.Secrets.Blur
	}
	return g
}

// findOwnGoldens notes the folder of goldens that a scenario brings along, as a recording does.
func (s *Scenario) findOwnGoldens() {
	dir := filepath.Join(filepath.Dir(s.File), config.DefaultGolden)
	if info, err := os.Stat(filepath.Join(dir, path.Base(s.Name))); err == nil && info.IsDir() {
		s.ownGoldens = dir
	}
}

// of returns the store of a scenario's goldens, and their folder in it.
func (g *goldens) of(s *Scenario) (*golden.Store, string) {
	if s.ownGoldens != "" {
		return g.stores[s.ownGoldens], path.Base(s.Name)
	}
	if s.builtin {
		return g.builtin, s.Name
	}
	return g.common, s.Name
}

// files returns the first golden on disk of each selected scenario that has any, and the lock file.
func (g *goldens) files() (files []string) {
	for _, s := range g.plan.Selected {
		if s.isLock {
			files = append(files, s.File)
		}
		store, folder := g.of(s)
		for dir, onDisk := range g.stores {
			if store == onDisk && len(s.Goldens) > 0 {
				files = append(files, filepath.Join(dir, filepath.FromSlash(folder), s.Goldens[0]+".json"))
			}
		}
	}
	return files
}

// flush writes the goldens that are new or changed, and says which.
func (g *goldens) flush() (changes []string, err error) {
	for _, dir := range slices.Sorted(maps.Keys(g.stores)) {
		some, failure := g.stores[dir].Flush()
		changes, err = append(changes, some...), errors.Join(err, failure)
	}
	return changes, err
}

// orphans lists the goldens that no scenario names.
func (g *goldens) orphans() (orphans []string) {
	named, owners := map[*golden.Store]map[string]bool{}, map[*golden.Store]map[string]*Scenario{}
	for _, store := range g.stores {
		named[store], owners[store] = map[string]bool{}, map[string]*Scenario{}
	}
	for _, s := range g.plan.all {
		store, folder := g.of(s)
		if owners[store] == nil {
			continue // it is not on disk
		}
		owners[store][folder] = s
		for _, name := range s.Goldens {
			named[store][path.Join(folder, name)] = true
		}
	}
	for _, store := range g.stores {
		orphans = append(orphans, store.Orphans(named[store], func(folder string) bool {
			if s := owners[store][folder]; s != nil {
				return !s.unread
			}
			return g.plan.lacks(folder)
		})...)
	}
	slices.Sort(orphans)
	return orphans
}
