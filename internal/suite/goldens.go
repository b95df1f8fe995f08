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
	plan   *Plan
	common *golden.Store
	stores map[string]*golden.Store // by folder, the common one too
}

func newGoldens(p *Plan) *goldens {
	cfg := p.settings
	redact := cfg.Secrets.Redact
	dir := filepath.Clean(cmp.Or(cfg.Golden, config.DefaultGolden))
	g := &goldens{plan: p, common: golden.NewStore(os.DirFS(dir), dir, cfg.Update, redact)}
	if len(cfg.Paths) == 0 && cfg.Golden == "" {
		files, _ := fs.Sub(cfg.Builtin, goldenDir) // the name is valid
		g.common = golden.NewStore(files, goldenDir, false, redact)
	}
	g.stores = map[string]*golden.Store{dir: g.common}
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
	return g.common, s.Name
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
			return g.plan.wouldHold(folder)
		})...)
	}
	slices.Sort(orphans)
	return orphans
}
