// Package symbols finds declarations by name in source trees. See docs/server/symbols.md.
package symbols

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path"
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
	root     string
	lower    string // Rel in lower case
	path     rank.ID
	names    []rank.ID // of Symbols
	codeKind codeKind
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
	old := make(map[*index.File]*file, len(e.files))
	for _, f := range e.files {
		old[f.File] = f
	}
	e.files = nil
	for i, tree := range e.trees {
		for _, indexed := range tree.Files() {
			f := old[indexed]
			delete(old, indexed)
			if f == nil {
				f = e.add(e.roots[i], indexed)
			}
			e.files = append(e.files, f)
		}
	}
	for _, f := range old {
		e.paths.Remove(f.path)
		for _, id := range f.names {
			e.names.Remove(id)
		}
	}
	e.leftOut = leftOut(e.trees)
	e.outdated = false
}

func (e *engine) add(root string, indexed *index.File) *file {
	f := &file{File: indexed, root: root, lower: strings.ToLower(indexed.Rel), codeKind: codeKindOf(indexed)}
	f.path = e.paths.Add(strings.TrimSuffix(f.Rel, path.Ext(f.Rel)))
	f.names = make([]rank.ID, len(f.Symbols))
	for i, s := range f.Symbols {
		f.names[i] = e.names.Add(s.Name)
		if int(f.names[i]) == len(e.folded) {
			e.folded = append(e.folded, fold(s.Name))
		}
	}
	return f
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

// leftOut returns a sentence for each reason that kept files out of the index.
func leftOut(trees []*index.Tree) (notes []string) {
	const examples = 3
	paths := map[index.Reason][]string{}
	for _, tree := range trees {
		paths[index.Unreadable] = append(paths[index.Unreadable], tree.Unreadable()...)
		for _, f := range tree.Files() {
			if f.LeftOut != "" {
				paths[f.LeftOut] = append(paths[f.LeftOut], f.Rel)
			}
		}
	}
	for _, reason := range []index.Reason{index.Unsupported, index.TooLarge, index.Unreadable, index.Unparsable} {
		if list := paths[reason]; len(list) > examples {
			notes = append(notes, fmt.Sprintf("Left out, %s: %q and %d more.", reason, list[:examples], len(list)-examples))
		} else if len(list) > 0 {
			notes = append(notes, fmt.Sprintf("Left out, %s: %q.", reason, list))
		}
	}
	return notes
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
