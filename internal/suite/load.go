package suite

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
	"sync"

	"github.com/mcpconform/mcpconform/internal/mcp/spec"
	"github.com/mcpconform/mcpconform/internal/script"
	"github.com/mcpconform/mcpconform/internal/text/textfile"
)

// Folders of the built-in data.
const (
	scriptsDir  = "testdata/scripts"
	fixturesDir = "fixtures"
	proofsDir   = "fixtures/proofs"
	goldenDir   = "golden"
)

const (
	extension     = ".txtar"
	protocolSuite = "protocol"
	userSuite     = "user" // of a user's scenario that is in no subfolder
)

// loader reads scenarios, and each fixture once.
type loader struct {
	data  fs.FS
	rules *spec.Catalogue
	roots []string // the project's scenarios, which have the same names however they are selected

	mu    sync.Mutex
	trees map[string]*script.Tree
}

// builtin names the embedded scenarios under dir. Linting them all would take longer
// than a short run does, so each has only its name and file until it is read.
func (l *loader) builtin(dir string) ([]*Scenario, error) {
	var all []*Scenario
	err := fs.WalkDir(l.data, dir, func(file string, _ fs.DirEntry, err error) error {
		if err == nil && path.Ext(file) == extension {
			s := newScenario(strings.TrimPrefix(file, dir+"/"), file, l.library(nil))
			s.builtin, s.unread = true, true
			s.library.Tested = true
			all = append(all, s)
		}
		return err
	})
	return all, err
}

// read completes the scenarios that builtin has only named.
func (l *loader) read(scenarios []*Scenario) error {
	for _, s := range scenarios {
		if !s.unread {
			continue
		}
		data, err := fs.ReadFile(l.data, s.File)
		if err == nil {
			err = s.parse(data)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// user reads the scenarios in files and folders, and reports every faulty one.
func (l *loader) user(paths []string) ([]*Scenario, error) {
	var all []*Scenario
	var problems []error
	byName := map[string]*Scenario{}
	for _, root := range paths {
		files, base, err := findScenarios(root)
		if err != nil {
			return nil, err
		}
		single := base != root
		base = l.rootOf(base)
		for _, file := range files {
			s, err := l.userFile(base, file)
			if err != nil {
				problems = append(problems, err)
				continue
			}
			if other := byName[s.Name]; other == nil {
				s.path = root
				s.single = single
				s.partial = single || absolute(base) != absolute(root)
				byName[s.Name], all = s, append(all, s)
			} else if other.File != s.File {
				problems = append(problems, fmt.Errorf("%s and %s are both called %s, and would share goldens; give their common folder instead", other.File, s.File, s.Name))
			}
		}
	}
	return all, errors.Join(problems...)
}

// rootOf returns the project's folder of scenarios that holds dir, or else dir.
func (l *loader) rootOf(dir string) string {
	for _, root := range l.roots {
		if below, err := filepath.Rel(absolute(root), absolute(dir)); err == nil && filepath.IsLocal(below) {
			return root
		}
	}
	return dir
}

func absolute(path string) string {
	if whole, err := filepath.Abs(path); err == nil {
		return whole
	}
	return path
}

func holdsNoScenarios(folder string) bool {
	return strings.HasPrefix(folder, ".") || folder == fixturesDir || folder == "node_modules"
}

func (l *loader) userFile(base, file string) (*Scenario, error) {
	data, err := textfile.Read(file)
	if err != nil {
		return nil, err
	}
	name, err := filepath.Rel(absolute(base), absolute(file))
	if err != nil {
		return nil, err
	}
	// Fixtures lie beside the scenario, beside a folder above it up to PATH, or where the runner was started.
	dirs := []string{filepath.Dir(file)}
	for range strings.Count(name, string(filepath.Separator)) + 1 {
		dirs = append(dirs, filepath.Join(dirs[len(dirs)-1], ".."))
	}
	s := newScenario(filepath.ToSlash(name), file, l.library(append(dirs, ".")))
	return s, s.parse(data)
}

// notScenarios is the error for a path that names no scenarios. What to do depends on where it was given.
type notScenarios string

func (e notScenarios) Error() string { return string(e) }

// withAdvice adds advice to an error that is a notScenarios.
func withAdvice(err error, advice string) error {
	if _, ok := errors.AsType[notScenarios](err); ok {
		return fmt.Errorf("%w; %s", err, advice)
	}
	return err
}

func findScenarios(root string) (files []string, base string, err error) {
	info, err := os.Stat(root)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, "", notScenarios("no scenario file or folder " + root)
	}
	if err != nil {
		return nil, "", err
	}
	if !info.IsDir() {
		if ext := strings.ToLower(filepath.Ext(root)); ext != extension && ext != ".txt" {
			return nil, "", notScenarios(root + " is not a " + extension + " scenario")
		}
		return []string{filepath.Clean(root)}, filepath.Dir(root), nil
	}
	err = fs.WalkDir(os.DirFS(root), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || name == "." {
			return err
		}
		hidden := strings.HasPrefix(entry.Name(), ".")
		switch {
		case entry.IsDir() && holdsNoScenarios(entry.Name()):
			return fs.SkipDir
		case !entry.IsDir() && !hidden && strings.EqualFold(path.Ext(name), extension):
			files = append(files, filepath.Join(root, name))
		}
		return nil
	})
	if err == nil && len(files) == 0 {
		err = fmt.Errorf("%s holds no %s scenario", root, extension)
	}
	return files, root, err
}

func (l *loader) library(fixtureDirs []string) script.Library {
	return script.Library{Rules: l.rules, Fixtures: l.fixtures(fixtureDirs)}
}

// fixtures looks in the fixtures folder of each of dirs, then among the built-in ones.
func (l *loader) fixtures(dirs []string) script.Fixtures {
	return func(name string) (*script.Tree, error) {
		if !filepath.IsLocal(name) {
			return nil, fmt.Errorf("the fixture %q is not a name inside a fixtures folder", name)
		}
		file := path.Join(fixturesDir, name+extension)
		for _, dir := range dirs {
			candidate := filepath.Join(dir, file)
			tree, err := l.tree(candidate, func() ([]byte, error) { return textfile.Read(candidate) })
			if !errors.Is(err, fs.ErrNotExist) {
				return tree, err
			}
		}
		tree, err := l.tree("built-in "+file, func() ([]byte, error) { return fs.ReadFile(l.data, file) })
		if errors.Is(err, fs.ErrNotExist) {
			return nil, fmt.Errorf("no fixture %s: there is no %s beside or above the scenario, nor a built-in one", name, file)
		}
		return tree, err
	}
}

func (l *loader) tree(key string, read func() ([]byte, error)) (*script.Tree, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if tree := l.trees[key]; tree != nil {
		return tree, nil
	}
	data, err := read()
	if err != nil {
		return nil, err
	}
	l.trees[key], err = script.ParseTree(key, data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", key, err)
	}
	return l.trees[key], nil
}
