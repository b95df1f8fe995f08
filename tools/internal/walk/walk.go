// Package walk lists the regular files of a tree in path order, leaving out
// hidden and ignored ones by ripgrep's rules.
//
// On Linux it uses system calls directly. The build tag "portable" selects
// the code that other systems use.
package walk

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// maxDepth is how many levels of folders below the root are entered.
const maxDepth = 256

var (
	// errSpecial marks a FIFO, socket or device.
	errSpecial = errors.New("not a regular file")
	// errTooDeep marks a folder beyond maxDepth.
	errTooDeep = fmt.Errorf("more than %d folders deep", maxDepth)
)

// Options selects files. Its functions run on the goroutine that called Walk
// and may be nil.
type Options struct {
	// Hidden includes hidden entries, .git among them.
	Hidden bool
	// NoIgnore disregards all ignore files.
	NoIgnore bool
	// Except is told of each entry that is hidden, ignored or a symlink, and may
	// take it in all the same. A symlink stays out whatever it returns.
	Except func(Omission) bool
	// Skip leaves out a file, or a folder with all that it holds. It is asked
	// only about entries that nothing else leaves out.
	Skip func(rel string, isDir bool) bool
	// Problem hears of each thing that could not be read; the walk goes on.
	Problem func(path string, err error)
}

// An Omission is an entry that a walk leaves out, and why.
type Omission struct {
	Path, Rel             string // as in File
	IsDir                 bool
	Hidden, Ignored, Link bool
}

// A File names a regular file. It holds no resource and never changes, so it
// may be shared between goroutines and outlive the walk.
type File struct {
	Path string // absolute
	Rel  string // from the root, with slashes; Name if the root is the file
	Name string
	// Named says that the file is the root of the walk, so it may be a symlink.
	Named bool
	// Hidden says that the file, or a folder above it, is a hidden entry that Except took in.
	Hidden bool
}

// Open opens the file for reading. It does not wait on a FIFO, or follow a
// symlink, that has taken the file's place.
func (f *File) Open() (Handle, error) { return open(f.Path, f.Named) }

type kind uint8

const (
	regular kind = iota
	folder
	symlink
	special
)

type entry struct {
	name   string
	kind   kind
	hidden bool
}

// Walk calls visit for each regular file under root, each folder in byte order of its names,
// until visit returns false or ctx ends. Symlinks below root are passed over.
// A root that is a file is visited whatever opts says.
func Walk(ctx context.Context, root string, opts Options, visit func(*File) bool) {
	if ctx.Err() != nil {
		return
	}
	if opts.Problem == nil {
		opts.Problem = func(string, error) {}
	}
	abs, err := filepath.Abs(root)
	if err != nil {
		opts.Problem(root, err)
		return
	}
	info, err := os.Stat(abs)
	switch {
	case err != nil:
		opts.Problem(abs, err)
	case info.Mode().IsRegular():
		name := filepath.Base(abs)
		visit(&File{Path: abs, Rel: name, Name: name, Named: true})
	case info.IsDir():
		w := walker{opts: opts, visit: visit, done: ctx.Done(), loader: loader{problem: opts.Problem}}
		w.start(abs)
	default:
		opts.Problem(abs, errSpecial)
	}
}

type walker struct {
	opts   Options
	visit  func(*File) bool
	done   <-chan struct{}
	lister lister
	loader loader

	root string // ends in a separator
	// Ignore rules see a path with the root's symlinks resolved, so that the
	// rules of the root's true parents apply.
	resolved string
	// One listing for each level of the descent, reused by siblings.
	listings [maxDepth + 1][]entry
}

func (w *walker) start(root string) {
	w.root = withSeparator(root)
	var rules scope
	if !w.opts.NoIgnore {
		resolved, err := filepath.EvalSymlinks(root)
		if err != nil {
			w.opts.Problem(root, err)
			resolved = root
		}
		w.resolved = filepath.ToSlash(withSeparator(resolved))
		rules = w.loader.above(resolved)
	}
	w.descend(root, 0, rules, false)
}

// descend walks one folder and reports whether the walk goes on.
func (w *walker) descend(dir string, depth int, rules scope, inHidden bool) bool {
	if depth > maxDepth {
		w.opts.Problem(dir, errTooDeep)
		return true
	}
	entries, err := w.lister.list(w.listings[depth][:0], dir, depth == 0)
	if err != nil {
		w.opts.Problem(dir, err)
	}
	w.listings[depth] = entries
	slices.SortFunc(entries, func(a, b entry) int { return strings.Compare(a.name, b.name) })

	dir = withSeparator(dir)
	if !w.opts.NoIgnore {
		rules = w.loader.enter(rules, dir, len(w.resolved)+len(dir)-len(w.root), markersIn(entries))
	}
	for _, e := range entries {
		select {
		case <-w.done:
			return false
		default:
		}
		path := dir + e.name
		rel := filepath.ToSlash(path[len(w.root):])
		o := w.judge(&rules, e, path, rel)
		if w.leftOut(o) {
			continue
		}
		switch e.kind {
		case folder:
			if !w.descend(path, depth+1, rules, inHidden || o.Hidden) {
				return false
			}
		case regular:
			if !w.visit(&File{Path: path, Rel: rel, Name: path[len(dir):], Hidden: inHidden || o.Hidden}) {
				return false
			}
		default:
			w.opts.Problem(path, errSpecial)
		}
	}
	return true
}

func (w *walker) judge(rules *scope, e entry, path, rel string) Omission {
	o := Omission{Path: path, Rel: rel, IsDir: e.kind == folder, Link: e.kind == symlink}
	v := unmatched
	if !rules.empty() {
		if w.resolved != w.root {
			path = w.resolved + rel
		}
		v = rules.judge(path, e.name, e.kind == folder)
	}
	o.Ignored = v == ignored
	o.Hidden = e.hidden && v != allowed && !w.opts.Hidden
	return o
}

func (w *walker) leftOut(o Omission) bool {
	if o.Hidden || o.Ignored || o.Link {
		if w.opts.Except == nil || !w.opts.Except(o) || o.Link {
			return true
		}
	}
	return w.opts.Skip != nil && w.opts.Skip(o.Rel, o.IsDir)
}

func kindOf(mode os.FileMode) kind {
	switch {
	case mode.IsRegular():
		return regular
	case mode.IsDir():
		return folder
	case mode&os.ModeSymlink != 0:
		return symlink
	}
	return special
}

func withSeparator(dir string) string {
	if os.IsPathSeparator(dir[len(dir)-1]) {
		return dir
	}
	return dir + string(filepath.Separator)
}
