// Package roots confines paths from clients to the folders that the user chose.
package roots

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Set is a list of folders, absolute and free of symlinks.
type Set struct{ dirs []string }

// New checks that each of dirs is a folder.
func New(dirs []string) (Set, error) {
	var s Set
	for _, dir := range dirs {
		abs, err := absolute(dir)
		if err == nil {
			abs, err = filepath.EvalSymlinks(abs)
		}
		if err != nil {
			return Set{}, fmt.Errorf("root %s: %w", dir, err)
		}
		if info, err := os.Stat(abs); err != nil || !info.IsDir() {
			return Set{}, fmt.Errorf("root %s is not a folder", dir)
		}
		if !slices.Contains(s.dirs, abs) {
			s.dirs = append(s.dirs, abs)
		}
	}
	return s, nil
}

// Dirs returns the folders in the order given, each once.
func (s Set) Dirs() []string { return slices.Clone(s.dirs) }

// Resolve returns the real, absolute form of a path that exists within a root.
// The path may start with ~ and use either slash. Outside the roots the error
// is the same whether or not the path exists.
func (s Set) Resolve(path string) (string, error) {
	resolved, err := s.resolve(path)
	if slashed := strings.ReplaceAll(path, `\`, "/"); err != nil && slashed != path {
		// Second, because on Unix a backslash may be part of a name.
		return s.resolve(slashed)
	}
	return resolved, err
}

func (s Set) resolve(path string) (string, error) {
	abs, err := absolute(path)
	if err != nil {
		return "", err
	}
	resolved, err := filepath.EvalSymlinks(abs)
	// What cannot be resolved is judged by its nearest ancestor that can.
	for dir, failed := abs, err; failed != nil && dir != filepath.Dir(dir); {
		dir = filepath.Dir(dir)
		resolved, failed = filepath.EvalSymlinks(dir)
	}
	switch {
	case !s.contains(resolved):
		return "", &outsideError{path: path, roots: s.dirs}
	case errors.Is(err, fs.ErrNotExist):
		return "", fmt.Errorf("%s does not exist", path)
	case err != nil:
		return "", fmt.Errorf("resolving %s: %w", path, err)
	}
	return resolved, nil
}

func (s Set) contains(path string) bool {
	for _, dir := range s.dirs {
		if rel, err := filepath.Rel(dir, path); err == nil && filepath.IsLocal(rel) {
			return true
		}
	}
	return false
}

func absolute(path string) (string, error) {
	if path == "~" || (len(path) > 1 && path[0] == '~' && os.IsPathSeparator(path[1])) {
		home, err := os.UserHomeDir()
		if err != nil {
			return "", fmt.Errorf("expanding ~: %w", err)
		}
		path = filepath.Join(home, path[1:])
	}
	return filepath.Abs(path)
}

// outsideError reports a path that no root contains.
type outsideError struct {
	path  string
	roots []string
}

func (e *outsideError) Error() string {
	return fmt.Sprintf("Path not allowed: %s. It must be within %s", e.path, strings.Join(e.roots, " or "))
}
