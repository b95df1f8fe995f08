// Package index keeps the declarations of a source tree current: in memory,
// and in an SQLite file that spares the next server the parsing.
package index

import (
	"context"
	"maps"
	"path/filepath"
	"slices"
	"time"

	"github.com/mcpconform/mcpconform/tools/internal/walk"
	"github.com/mcpconform/mcpconform/tools/symbols/internal/parse"
)

// trustWatch is how long a watch stands in for a walk. It misses a few kinds of
// write, such as those through a memory map or a hard link outside the tree.
const trustWatch = time.Minute

// A File is a source file as it was read. It never changes.
type File struct {
	Rel       string // from the root, with slashes
	Symbols   []parse.Symbol
	Generated bool
	// LeftOut says why the file has no symbols, if it was not parsed.
	LeftOut Reason

	stamp stamp
}

// A listed file is one that a walk has found.
type listed struct {
	rel  string
	read *File // nil until it has been
}

// Progress is called with the number of files that have been parsed, of those that need it.
type Progress func(done, total int)

// A Tree is the index of one root. It serves one goroutine at a time.
type Tree struct {
	root  string
	inner []string
	cache cache
	watch *watch

	files      map[string]*File
	order      []listed
	unreadable []string
	rules      ruleFiles
	walked     time.Time // zero if the next refresh must walk
}

// New returns the index of root, kept in the folder data, without touching
// either. It passes over the folders in inner, which have indexes of their own.
func New(root, data string, inner []string) *Tree {
	return &Tree{root: root, inner: inner, cache: newCache(data, root), files: map[string]*File{}}
}

// Close stops watching the tree.
func (t *Tree) Close() {
	t.watch.close()
	t.watch = nil
	t.walked = time.Time{}
}

// Files lists the source files in path order.
func (t *Tree) Files() []*File {
	files := make([]*File, 0, len(t.order))
	for _, f := range t.order {
		if f.read != nil {
			files = append(files, f.read)
		}
	}
	return files
}

// Holds reports whether f is one of Files.
func (t *Tree) Holds(f *File) bool { return t.files[f.Rel] == f }

// Unreadable lists the folders and ignore files that could not be read.
func (t *Tree) Unreadable() []string { return t.unreadable }

// Unsaved says why the index on disk is behind the one in memory, if it is.
func (t *Tree) Unsaved() error { return t.cache.failure }

// Refresh takes in every change that finished before it was called, and reports
// whether Files may differ. If ctx ends first, the files that were parsed are kept.
func (t *Tree) Refresh(ctx context.Context, progress Progress) (changed bool, err error) {
	written, complete := t.watch.drain()
	var stale []*walk.File
	complete = complete && time.Since(t.walked) < trustWatch && t.rules.unchanged()
	if complete {
		stale, complete = t.revisit(ctx, written)
	}
	if !complete {
		stale, err = t.scan(ctx, written)
		if err != nil {
			return true, err
		}
	}
	var unsaved []*File
	done := 0
	readAll(ctx, stale, func(f *File) {
		t.files[f.Rel] = f
		at, _ := t.place(f.Rel)
		t.order[at].read = f
		unsaved = append(unsaved, f)
		if len(unsaved) == batch {
			t.cache.save(ctx, unsaved, nil, t.files)
			unsaved = unsaved[:0]
		}
		done++
		progress(done, len(stale))
	})
	t.cache.save(ctx, unsaved, nil, t.files)
	if err := ctx.Err(); err != nil {
		t.walked = time.Time{}
		return true, err
	}
	t.cache.reconcile(ctx, t.files)
	return !complete || len(written) > 0, nil
}

// scan walks the tree, forgets the files that are gone and returns those that need parsing.
func (t *Tree) scan(ctx context.Context, written map[string]bool) (stale []*walk.File, err error) {
	if len(t.files) == 0 {
		t.files = t.cache.load(ctx)
	}
	if t.watch == nil {
		t.watch = newWatch()
	}
	t.walked = time.Time{}
	t.order = nil
	t.unreadable = nil
	t.rules = outerRuleFiles(t.root)
	// A folder is watched before it is listed, so that nothing falls between the two.
	t.watch.begin()
	t.watch.add(t.root)
	present := make(map[string]bool, len(t.files))
	walk.Walk(ctx, t.root, walk.Options{
		Skip: func(rel string, isDir bool) bool { return t.skips(filepath.Join(t.root, rel), isDir) },
		Problem: func(path string, _ error) {
			if rel, err := filepath.Rel(t.root, path); err == nil && filepath.IsLocal(rel) {
				t.unreadable = append(t.unreadable, filepath.ToSlash(rel))
			}
		},
	}, func(f *walk.File) bool {
		t.order = append(t.order, listed{f.Rel, t.files[f.Rel]})
		present[f.Rel] = true
		if known := t.files[f.Rel]; known == nil || written[f.Path] || !known.stamp.isCurrent(f.Path) {
			stale = append(stale, f)
		}
		return true
	})
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	t.watch.end()
	before := len(t.files)
	maps.DeleteFunc(t.files, func(rel string, _ *File) bool { return !present[rel] })
	if len(t.files) < before {
		t.cache.inStep = false
	}
	t.walked = time.Now()
	return stale, nil
}

// skips says what a walk leaves out, and starts to watch each folder that it enters.
func (t *Tree) skips(path string, isDir bool) bool {
	if !isDir {
		return !isSource(path)
	}
	if slices.Contains(t.inner, path) {
		return true
	}
	t.watch.add(path)
	t.rules.addRepository(path)
	return false
}

func isSource(path string) bool {
	language, _ := parse.Language(filepath.Base(path))
	return language != "" || parse.ForeignLanguage(path) != ""
}
