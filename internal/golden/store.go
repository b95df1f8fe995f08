// Package golden compares results with golden files, and updates those files.
//
// A golden is the JSON that a step of a scenario is expected to give. Parts of a result differ from
// run to run, so the golden holds placeholders for them. A [Mask] replaces a value that the caller
// knows, such as a folder's path. Wrapping the result in [Varying] also replaces values that are
// recognised by their look, such as times and random ids, and [Loose] leaves out order and small
// differences. An image in a result is stored as a file beside the JSON, which refers to it.
package golden

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/google/go-cmp/cmp"

	"github.com/mcpconform/mcpconform/internal/text/jsonval"
	"github.com/mcpconform/mcpconform/internal/text/textfile"
)

// Store is a folder of goldens, each named SCENARIO/NAME.json.
type Store struct {
	files  fs.FS
	dir    string // how the folder is shown, and where updates go
	update bool
	redact func(string) string
	// Blur, if set, hides all that redact does, and all that it may have hidden when a golden was written.
	Blur func(string) string

	mu        sync.Mutex
	proposals map[string]*proposal
	matchedIn map[string]string // the first run that matched each golden
}

// content is one golden: its JSON, and the images that this refers to, by the names of their files.
type content struct {
	value  any
	images map[string][]byte
}

// proposal is the value that an update will write to a golden, unless two runs disagree about it.
type proposal struct {
	content
	source       string // the run that gave it
	runsDisagree bool
}

// Mismatch is the error for a result that differs from its golden, or has none.
type Mismatch struct {
	Message   string
	Diff      string
	Pictures  []Picture
	Unwritten bool // the golden does not exist
}

func (m *Mismatch) Error() string { return m.Message }

// NewStore returns the goldens in files, which is the folder dir. With update,
// Check collects values for Flush to write. redact removes secrets from a string.
func NewStore(files fs.FS, dir string, update bool, redact func(string) string) *Store {
	return &Store{files: files, dir: dir, update: update, redact: redact, proposals: map[string]*proposal{}, matchedIn: map[string]string{}}
}

// Check compares value with the golden called name. source names the run.
func (s *Store) Check(name, source string, value any, masks []Mask) error {
	name += ".json"
	stored, readErr := s.load(name)
	if near, isNear := value.(Near); isNear {
		return s.checkNear(name, source, near, stored.value, readErr)
	}
	r := s.newResult(value, masks)
	c, err := r.compare(stored)
	if err != nil {
		return err
	}
	c.equal = c.equal && readErr == nil
	absent, isAbsent := errors.AsType[absentFile](readErr)
	switch {
	case s.update:
		return s.propose(name, source, r, stored, c)
	case isAbsent:
		m := s.mismatch(name, absent.Error()+"; --update writes it", c, "golden", "result")
		m.Unwritten = true
		return m
	case readErr != nil:
		return readErr
	}
	c.equal = c.equal || r.differsOnlyInHiding(stored)

	s.mu.Lock()
	matchedIn := s.matchedIn[name]
	if c.equal && matchedIn == "" {
		s.matchedIn[name] = source
	}
	s.mu.Unlock()
	if c.equal {
		return nil
	}
	// A golden may spell a secret out. The report would hide it, and show a change between two equal lines.
	c.want = s.redactAll(c.want)
	message := "the result differs from " + s.show(name)
	switch {
	case cmp.Equal(c.want, c.actual):
		message += ", only in a secret, which the golden spells out; --update hides it"
	case c.looksAlike():
		message += ", only in no-break spaces or in how accents are encoded (NFC or NFD)"
	case r.wouldVary(c):
		message += ", only in ids, times or durations; write golden -varying to hide those, and --update"
	case matchedIn != "" && matchedIn != source:
		message += ", but the run in " + matchedIn + " matched it; " + leakAdvice
	}
	return s.mismatch(name, message, c, "golden", "result")
}

// leakAdvice is for two runs of a scenario that disagree.
const leakAdvice = "this run may have met what that one left behind, so keep the server's state in $DATA, as in env DB=$DATA/db before connect"

// mismatch returns the error for a comparison that failed. Its two sides are shown under these names.
func (s *Store) mismatch(name, message string, c comparison, wantName, actualName string) *Mismatch {
	words, pictures := c.album.changes(c.want, c.actual, func(file string) string { return s.show(beside(name, file)) })
	return &Mismatch{Message: strings.Join(append([]string{message}, words...), "; "), Diff: c.diff(wantName, actualName), Pictures: pictures}
}

func (s *Store) redactAll(v any) any { return rewriteStrings(v, s.redact) }

// propose notes what an update is to write. c is the comparison of r with what is stored.
func (s *Store) propose(name, source string, r result, stored content, c comparison) (err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	first := s.proposals[name]
	if first == nil {
		if !c.equal {
			stored, err = r.content(strings.TrimSuffix(path.Base(name), ".json"), c)
		}
		if err == nil {
			s.proposals[name] = &proposal{content: stored, source: source}
		}
		return err
	}
	c, err = r.compare(first.content)
	if err != nil || c.equal {
		return err
	}
	first.runsDisagree = true
	advice := "mask or leave out what varies"
	switch {
	case r.wouldVary(c):
		advice = "they differ only in ids, times or durations, which golden -varying hides"
	case first.source != source:
		advice = "after the run in " + first.source + ", " + leakAdvice + "; or else " + advice
	}
	return s.mismatch(name, fmt.Sprintf("two runs disagree, so %s was not written; %s", s.show(name), advice), c, first.source, source)
}

// beside returns the name of a file in the folder of the golden called name.
func beside(name, file string) string { return path.Join(path.Dir(name), file) }

// absentFile is the error for a file of a golden that does not exist.
type absentFile string

func (f absentFile) Error() string { return string(f) + " does not exist" }
func (f absentFile) Unwrap() error { return fs.ErrNotExist }

func (s *Store) readFile(name string) ([]byte, error) {
	data, err := fs.ReadFile(s.files, name)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, absentFile(s.show(name))
	case err != nil:
		return nil, fmt.Errorf("%s: %w", s.show(name), err)
	}
	return data, nil
}

// load reads a golden with its images. After an error, it returns what could be read.
func (s *Store) load(name string) (content, error) {
	value, err := s.read(name)
	g := content{value, map[string][]byte{}}
	for _, file := range imageFiles(value) {
		g.images[file], err = s.readFile(beside(name, file))
		if err != nil {
			break
		}
	}
	return g, err
}

func (s *Store) show(name string) string { return filepath.Join(s.dir, filepath.FromSlash(name)) }

func (s *Store) read(name string) (any, error) {
	data, err := s.readFile(name)
	if err != nil {
		return nil, err
	}
	data, err = textfile.Clean(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", s.show(name), err)
	}
	value, err := textfile.DecodeJSON(data)
	if bad, ok := errors.AsType[*textfile.JSONError](err); ok {
		return nil, fmt.Errorf("%s:%d: not JSON at column %d: %s", s.show(name), bad.Line, bad.Column, bad.Cause)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: not JSON: %w", s.show(name), err)
	}
	return jsonval.Canonical(value), nil
}

// Flush writes the collected goldens that are new or changed, and says which.
func (s *Store) Flush() (changes []string, err error) {
	for _, name := range slices.Sorted(maps.Keys(s.proposals)) {
		p := s.proposals[name]
		if p.runsDisagree {
			continue
		}
		write := func(name string, data []byte, readErr error) {
			verb := "updated "
			if errors.Is(readErr, fs.ErrNotExist) {
				verb = "created "
			}
			err = textfile.Write(s.show(name), data)
			if err == nil {
				changes = append(changes, verb+s.show(name))
			}
		}
		for _, file := range slices.Sorted(maps.Keys(p.images)) {
			old, readErr := s.readFile(beside(name, file))
			if err == nil && !bytes.Equal(old, p.images[file]) {
				write(beside(name, file), p.images[file], readErr)
			}
		}
		old, readErr := s.read(name)
		if err == nil && (readErr != nil || !cmp.Equal(old, p.value)) {
			write(name, format(p.value), readErr)
		}
		if err != nil {
			break
		}
	}
	return changes, err
}

// Orphans lists the goldens that no scenario names, and the images that no named golden refers to. Only folders for which
// ours is true are looked at, since several sets of scenarios may share a store.
func (s *Store) Orphans(named map[string]bool, ours func(scenario string) bool) []string {
	var files []string
	used := map[string]bool{}
	_ = fs.WalkDir(s.files, ".", func(name string, entry fs.DirEntry, err error) error { // a missing folder has no orphans
		stem, isJSON := strings.CutSuffix(name, ".json")
		isGolden := isJSON || imageFile.MatchString(path.Base(name))
		if err == nil && !entry.IsDir() && isGolden && path.Dir(name) != "." && ours(path.Dir(name)) {
			files = append(files, name)
			used[name] = isJSON && named[stem]
		}
		return nil
	})
	if slices.ContainsFunc(files, func(name string) bool { return path.Ext(name) != ".json" }) {
		s.markImages(files, used)
	}
	var orphans []string
	for _, name := range files {
		if !used[name] {
			orphans = append(orphans, s.show(name))
		}
	}
	return orphans
}

// markImages marks as used the images of the goldens that are.
func (s *Store) markImages(files []string, used map[string]bool) {
	for _, name := range files {
		if path.Ext(name) != ".json" || !used[name] {
			continue
		}
		value, _ := s.read(name) // its scenario reports a golden that cannot be read
		for _, file := range imageFiles(value) {
			used[beside(name, file)] = true
		}
	}
}
