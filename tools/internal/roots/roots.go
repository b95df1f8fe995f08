// Package roots confines paths from clients to the folders that the user chose.
package roots

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"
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

// Resolve returns the real, absolute forms of a path that exists within a root.
// The path may start with ~ and use either slash. Outside the roots the error
// is the same whether or not the path exists.
//
// A relative path starts from the working directory if that is within a root, and otherwise
// from each root, so it may name several things. If it names nothing there, the other start is tried.
func (s Set) Resolve(path string) ([]string, error) {
	found, err := s.resolveFromStarts(path)
	if slashed := strings.ReplaceAll(path, `\`, "/"); err != nil && slashed != path {
		// Second, because on Unix a backslash may be part of a name.
		return s.resolveFromStarts(slashed)
	}
	return found, err
}

func (s Set) resolveFromStarts(path string) ([]string, error) {
	var firstErr error
	for _, starts := range s.starts(path) {
		var found []string
		for _, start := range starts {
			resolved, err := s.resolve(start, path)
			firstErr = cmp.Or(firstErr, err)
			if err == nil && !(Set{found}).contains(resolved) {
				found = slices.DeleteFunc(found, Set{[]string{resolved}}.contains)
				found = append(found, resolved)
			}
		}
		if len(found) > 0 {
			return found, nil
		}
	}
	return nil, firstErr
}

// starts returns the folders from which path may start, in groups, the likelier group first.
// The empty string stands for the working directory.
func (s Set) starts(path string) [][]string {
	here := []string{""}
	if !isRelative(path) {
		return [][]string{here}
	}
	if _, err := s.resolve("", "."); err == nil {
		return [][]string{here, s.dirs}
	}
	return [][]string{s.dirs, here}
}

func (s Set) resolve(start, path string) (string, error) {
	abs, err := absolute(path)
	if start != "" {
		abs, err = filepath.Join(start, path), nil
	}
	if err != nil {
		return "", err
	}
	abs = asStored(abs)
	resolved, err := filepath.EvalSymlinks(abs)
	// What cannot be resolved is judged by its nearest ancestor that can.
	for dir, failed := abs, err; failed != nil && dir != filepath.Dir(dir); {
		dir = filepath.Dir(dir)
		resolved, failed = filepath.EvalSymlinks(dir)
	}
	switch {
	case !s.contains(resolved):
		return "", &outsideError{path: path, roots: s.dirs}
	case errors.Is(err, fs.ErrNotExist) && isRelative(path):
		return "", fmt.Errorf("%s does not exist in %s", path, strings.Join(s.dirs, " or "))
	case errors.Is(err, fs.ErrNotExist):
		return "", fmt.Errorf("%s does not exist", path)
	case err != nil:
		return "", fmt.Errorf("resolving %s: %w", path, err)
	}
	return resolved, nil
}

// asStored spells each name of a path as the disk does: with its accents composed, or decomposed.
func asStored(path string) string {
	parent := filepath.Dir(path)
	if _, err := os.Lstat(path); err == nil || parent == path {
		return path
	}
	parent = asStored(parent)
	name := filepath.Base(path)
	for _, spelling := range []string{name, norm.NFC.String(name), norm.NFD.String(name)} {
		if _, err := os.Lstat(filepath.Join(parent, spelling)); err == nil {
			return filepath.Join(parent, spelling)
		}
	}
	return filepath.Join(parent, name)
}

// isRelative is also false for Windows's \dir and C:dir, which name their own start.
func isRelative(path string) bool {
	return !startsAtHome(path) && filepath.VolumeName(path) == "" && (path == "" || !os.IsPathSeparator(path[0]))
}

func startsAtHome(path string) bool {
	return path == "~" || (len(path) > 1 && path[0] == '~' && os.IsPathSeparator(path[1]))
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
	if startsAtHome(path) {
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
