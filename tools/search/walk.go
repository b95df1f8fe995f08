package search

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
)

const maxDepth = 256

// file is a regular file met on a walk. It can be opened only during its visit.
type file struct {
	path string // absolute
	rel  string // from the start of the walk, with forward slashes
	dir  *os.Root
}

// open cannot be led out of the folder, or made to wait, by a symlink or a
// FIFO that has taken the file's place since it was listed.
func (f file) open() (*os.File, error) {
	return f.dir.OpenFile(path.Base(f.rel), os.O_RDONLY|syscall.O_NONBLOCK, 0)
}

// walker visits regular files in the byte order of their paths, and follows no symlink.
type walker struct {
	hidden bool
	filter fileFilter
	visit  func(file) error // an error ends the walk
	warn   func(path string, cause error)
}

func (w walker) walkFile(dirPath, name string) error {
	dir, err := os.OpenRoot(dirPath)
	if err != nil {
		return err
	}
	defer dir.Close()
	if !w.filter.admitsFile(name) {
		return nil
	}
	return w.visit(file{path: filepath.Join(dirPath, name), rel: name, dir: dir})
}

func (w walker) walkTree(ctx context.Context, top string) error {
	dir, err := os.OpenRoot(top)
	if err != nil {
		return err
	}
	defer dir.Close()
	return w.walkDir(ctx, file{path: top, dir: dir}, 0)
}

func (w walker) walkDir(ctx context.Context, at file, depth int) error {
	entries, err := sortedEntries(at.dir)
	if err != nil {
		w.warn(at.path, err) // and go on with those that could be read
	}
	for _, entry := range entries {
		if err := ctx.Err(); err != nil {
			return err
		}
		name := entry.Name()
		f := file{path: filepath.Join(at.path, name), rel: path.Join(at.rel, name), dir: at.dir}
		var err error
		switch {
		case !w.hidden && strings.HasPrefix(name, "."):
		case entry.IsDir() && w.filter.admitsDir(f.rel):
			err = w.descend(ctx, f, depth+1)
		case entry.Type().IsRegular() && w.filter.admitsFile(f.rel):
			err = w.visit(f)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (w walker) descend(ctx context.Context, f file, depth int) error {
	if depth > maxDepth {
		w.warn(f.path, fmt.Errorf("more than %d folders deep", maxDepth))
		return nil
	}
	dir, err := f.dir.OpenRoot(path.Base(f.rel))
	if err != nil {
		w.warn(f.path, err)
		return nil
	}
	defer dir.Close()
	f.dir = dir
	return w.walkDir(ctx, f, depth)
}

func sortedEntries(dir *os.Root) ([]fs.DirEntry, error) {
	f, err := dir.Open(".")
	if err != nil {
		return nil, err
	}
	defer f.Close()
	entries, err := f.ReadDir(-1)
	// The slash puts "a.txt" before "a/b", as sorting whole paths would.
	key := func(e fs.DirEntry) string {
		if e.IsDir() {
			return e.Name() + "/"
		}
		return e.Name()
	}
	slices.SortFunc(entries, func(a, b fs.DirEntry) int { return strings.Compare(key(a), key(b)) })
	return entries, err
}
