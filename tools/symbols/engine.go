// Package symbols finds declarations by name in source trees. See docs/server/symbols.md.
package symbols

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/mcpconform/mcpconform/tools"
	"github.com/mcpconform/mcpconform/tools/internal/roots"
	"github.com/mcpconform/mcpconform/tools/symbols/internal/index"
	"github.com/mcpconform/mcpconform/tools/symbols/internal/rank"
)

// Progress is called with the number of a root's new and changed files that have been parsed.
type Progress func(root string, done, total int)

// A file is an indexed file, with what searching needs of it.
type file struct {
	*index.File
	root      string
	lower     string // Rel in lower case
	location  rank.Location
	names     []rank.ID // of Symbols
	penalties []float32 // of Symbols
}

// An engine searches the roots' indexes, one call at a time.
type engine struct {
	roots []string
	trees []*index.Tree
	turn  chan struct{} // a lock whose wait can be cancelled

	outdated     bool // files is behind the trees
	files        []*file
	names, paths rank.Names
	folded       []string // by name ID, for regex mode
	leftOut      []string
	spareIDs     []rank.ID // the rest of the block from which files take their lists
}

func newEngine(config tools.Config) (*engine, error) {
	set, err := roots.New(config.Roots)
	if err != nil {
		return nil, err
	}
	e := &engine{roots: set.Dirs(), turn: make(chan struct{}, 1)}
	for _, root := range e.roots {
		e.trees = append(e.trees, index.New(root, config.Data, e.roots))
	}
	return e, nil
}

func (e *engine) close() {
	e.turn <- struct{}{}
	defer func() { <-e.turn }()
	for _, tree := range e.trees {
		tree.Close()
	}
	e.names.Close()
	e.paths.Close()
}

// refresh brings the trees up to date.
func (e *engine) refresh(ctx context.Context, progress Progress) error {
	for i, tree := range e.trees {
		if _, err := os.Stat(e.roots[i]); err != nil && len(e.roots) == 1 {
			return fmt.Errorf("the root cannot be read: %w", err)
		}
		changed, err := tree.Refresh(ctx, func(done, total int) { progress(e.roots[i], done, total) })
		e.outdated = e.outdated || changed
		if err != nil {
			return err
		}
	}
	return nil
}

// catalogue takes the trees' new files into the names, and the old ones out.
func (e *engine) catalogue() {
	known := e.files
	e.files = make([]*file, 0, len(known)+1)
	for i, tree := range e.trees {
		for _, indexed := range tree.Files() {
			// Both lists are in the same order, so what stands before this file is gone or outdated.
			for len(known) > 0 && known[0].File != indexed && known[0].root == e.roots[i] && !tree.Holds(known[0].File) {
				e.remove(known[0])
				known = known[1:]
			}
			if len(known) > 0 && known[0].File == indexed {
				e.files = append(e.files, known[0])
				known = known[1:]
			} else {
				e.files = append(e.files, e.add(e.roots[i], indexed))
			}
		}
		for len(known) > 0 && known[0].root == e.roots[i] {
			e.remove(known[0])
			known = known[1:]
		}
	}
	e.leftOut = leftOut(e.trees)
	e.outdated = false
}

func (e *engine) add(root string, indexed *index.File) *file {
	f := &file{File: indexed, root: root, lower: strings.ToLower(indexed.Rel), penalties: penalties(indexed)}
	if len(f.Symbols) == 0 {
		return f
	}
	parts := strings.Split(strings.TrimSuffix(f.Rel, path.Ext(f.Rel)), "/")
	f.location.Parts = e.newIDs(len(parts))
	for i, part := range parts {
		f.location.Parts[i] = e.paths.Add(part)
	}
	f.location.Module = f.location.Parts[moduleIn(parts, path.Ext(f.Rel))]
	f.names = e.newIDs(len(f.Symbols))
	for i, s := range f.Symbols {
		f.names[i] = e.names.Add(s.Name)
		if int(f.names[i]) == len(e.folded) {
			e.folded = append(e.folded, fold(s.Name))
		}
	}
	return f
}

// newIDs puts the lists of neighbouring files side by side in memory, since each search reads them all.
func (e *engine) newIDs(count int) []rank.ID {
	const block = 8192
	if count > len(e.spareIDs) {
		e.spareIDs = make([]rank.ID, max(count, block))
	}
	ids := e.spareIDs[:count:count]
	e.spareIDs = e.spareIDs[count:]
	return ids
}

func (e *engine) remove(f *file) {
	for _, id := range f.location.Parts {
		e.paths.Remove(id)
	}
	for _, id := range f.names {
		e.names.Remove(id)
	}
}

// moduleIn says which part of a path other code knows its declarations by: the file's name, or that of its folder.
func moduleIn(parts []string, extension string) int {
	last := len(parts) - 1
	byFolder := slices.Contains([]string{".go", ".java", ".cs", ".php"}, extension) ||
		slices.Contains([]string{"__init__", "index", "mod", "lib"}, parts[last])
	if byFolder && last > 1 && parts[last-1] == "src" {
		return last - 2
	}
	if byFolder && last > 0 {
		return last - 1
	}
	return last
}

func (e *engine) unsaved() error {
	var errs []error
	for i, tree := range e.trees {
		if err := tree.Unsaved(); err != nil {
			errs = append(errs, fmt.Errorf("the index of %s was not saved: %w", e.roots[i], err))
		}
	}
	return errors.Join(errs...)
}

// A Summary says what an index holds.
type Summary struct {
	Files, Symbols int
	// Notes name the files that were left out.
	Notes []string
}

// Index builds or updates the index of each root. If ctx ends first, the work done is kept.
func Index(ctx context.Context, config tools.Config, progress Progress) (Summary, error) {
	e, err := newEngine(config)
	if err != nil {
		return Summary{}, err
	}
	defer e.close()
	if err := e.refresh(ctx, progress); err != nil {
		return Summary{}, err
	}
	summary := Summary{Notes: leftOut(e.trees)}
	for _, tree := range e.trees {
		for _, f := range tree.Files() {
			if f.LeftOut == "" {
				summary.Files++
				summary.Symbols += len(f.Symbols)
			}
		}
	}
	return summary, e.unsaved()
}
