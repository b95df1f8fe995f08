// Package golden compares results with golden files, and updates those files.
//
// A golden is the JSON that a step of a scenario is expected to give. Parts of a result differ from
// run to run, so the golden holds placeholders for them. A [Mask] replaces a value that the caller
// knows, such as a folder's path. Wrapping the result in [Varying] also replaces values that are
// recognised by their look, such as times and random ids.
package golden

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/google/go-cmp/cmp"
	"github.com/rogpeppe/go-internal/diff"
	"golang.org/x/text/unicode/norm"

	"github.com/mcpconform/mcpconform/internal/text/jsonval"
	"github.com/mcpconform/mcpconform/internal/text/textfile"
)

// maxDiffInput bounds the lines compared for a diff, which is for reading.
const maxDiffInput = 200_000

// Store is a folder of goldens, each named SCENARIO/NAME.json.
type Store struct {
	files  fs.FS
	dir    string // how the folder is shown, and where updates go
	update bool
	redact func(string) string

	mu        sync.Mutex
	proposals map[string]*proposal
}

// proposal is the value that an update will write to a golden, unless two runs disagree about it.
type proposal struct {
	value        any
	source       string // the run that gave it
	runsDisagree bool
}

// Mismatch is the error for a result that differs from its golden, or has none.
type Mismatch struct {
	Message string
	Diff    string
}

func (m *Mismatch) Error() string { return m.Message }

// NewStore returns the goldens in files, which is the folder dir. With update,
// Check collects values for Flush to write. redact removes secrets from a string.
func NewStore(files fs.FS, dir string, update bool, redact func(string) string) *Store {
	return &Store{files: files, dir: dir, update: update, redact: redact, proposals: map[string]*proposal{}}
}

// Check compares value with the golden called name. source names the run.
func (s *Store) Check(name, source string, value any, masks []Mask) error {
	name += ".json"
	want, err := s.read(name)
	if near, isNear := value.(Near); isNear {
		return s.checkNear(name, source, near, want, err)
	}
	if v, varies := value.(Varying); varies {
		value = maskVarying(want, jsonval.Canonical(v.Value), "", masks)
		masks = nil
	}
	value = jsonval.Canonical(value)
	actual := s.redactAll(applyMasks(value, masks))
	if err == nil {
		if likeGolden := s.redactAll(applyMasksLike(want, value, masks)); !s.update || cmp.Equal(want, likeGolden) {
			actual = likeGolden
		}
	}
	switch {
	case s.update:
		return s.propose(name, source, actual, value, masks)
	case errors.Is(err, fs.ErrNotExist):
		return &Mismatch{Message: s.show(name) + " does not exist; --update writes it", Diff: difference("golden", nil, "result", format(actual))}
	case err != nil:
		return err
	case !cmp.Equal(want, actual):
		return &Mismatch{Message: "the result differs from " + s.show(name) + invisibleDifference(want, actual), Diff: difference("golden", format(want), "result", format(actual))}
	}
	return nil
}

// invisibleDifference returns words to add to a message if the two values look alike on a screen,
// where a diff would only puzzle its reader. Otherwise it returns "".
func invisibleDifference(want, actual any) string {
	look := func(v any) string { return strings.ReplaceAll(norm.NFC.String(string(format(v))), "\u00a0", " ") }
	if look(want) == look(actual) {
		return ", only in no-break spaces or in how accents are encoded (NFC or NFD)"
	}
	return ""
}

func (s *Store) redactAll(v any) any {
	return rewriteText(v, func(leaf any) any {
		if text, ok := leaf.(string); ok {
			return s.redact(text)
		}
		return leaf
	})
}

func (s *Store) propose(name, source string, masked, value any, masks []Mask) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	first := s.proposals[name]
	if first == nil {
		s.proposals[name] = &proposal{value: masked, source: source}
		return nil
	}
	if cmp.Equal(first.value, s.redactAll(applyMasksLike(first.value, value, masks))) {
		return nil
	}
	first.runsDisagree = true
	return &Mismatch{
		Message: fmt.Sprintf("two runs disagree, so %s was not written; mask or leave out what varies", s.show(name)),
		Diff:    difference(first.source, format(first.value), source, format(masked)),
	}
}

func (s *Store) show(name string) string { return filepath.Join(s.dir, filepath.FromSlash(name)) }

func (s *Store) read(name string) (any, error) {
	data, err := fs.ReadFile(s.files, name)
	if err == nil {
		data, err = textfile.Clean(data)
	}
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
		old, readErr := s.read(name)
		if p.runsDisagree || readErr == nil && cmp.Equal(old, p.value) {
			continue
		}
		if err := textfile.Write(s.show(name), format(p.value)); err != nil {
			return changes, err
		}
		verb := "updated "
		if errors.Is(readErr, os.ErrNotExist) {
			verb = "created "
		}
		changes = append(changes, verb+s.show(name))
	}
	return changes, nil
}

// Orphans lists the goldens that no scenario names. Only folders for which
// ours is true are looked at, since several sets of scenarios may share a store.
func (s *Store) Orphans(named map[string]bool, ours func(scenario string) bool) []string {
	var orphans []string
	_ = fs.WalkDir(s.files, ".", func(name string, entry fs.DirEntry, err error) error { // a missing folder has no orphans
		stem, isJSON := strings.CutSuffix(name, ".json")
		if err == nil && !entry.IsDir() && isJSON && !named[stem] && path.Dir(name) != "." && ours(path.Dir(name)) {
			orphans = append(orphans, s.show(name))
		}
		return nil
	})
	return orphans
}

func format(v any) []byte {
	var out bytes.Buffer
	_ = json.Indent(&out, jsonval.Encode(v), "", "  ") // the input is JSON
	return append(out.Bytes(), '\n')
}

func difference(oldName string, old []byte, newName string, updated []byte) string {
	if bytes.Count(old, []byte{'\n'})+bytes.Count(updated, []byte{'\n'}) > maxDiffInput {
		return fmt.Sprintf("(more than %d lines: too long to compare here)", maxDiffInput)
	}
	_, text, _ := strings.Cut(string(diff.Diff(oldName, old, newName, updated)), "\n")
	return strings.TrimSuffix(text, "\n")
}
