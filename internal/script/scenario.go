// Package script is the scenario language: testscript, with commands that talk
// to an MCP server and jq for their arguments and checks.
package script

import (
	"bytes"
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/mcpconform/mcpconform/internal/mcp/spec"
	"github.com/mcpconform/mcpconform/internal/text/textfile"
)

// Scenario is a scenario file that has passed the lint.
type Scenario struct {
	Name    string // its path under the folder that it was found in, without .txtar
	File    string // where a reader finds it
	Summary string // its first comment
	Why     string // the second paragraph of its header
	Rules   []string
	Needs   []Need
	Goldens []string
	Lists   []string // those whose contents its needs and conditions depend on

	// What it does to a connection decides whether it can share one.
	Features []string // the client capabilities that it answers for
	Alone    bool     // it needs a server process to itself
	MayHarm  bool     // it sends what may bring a server down, but does not need a new one
	HangsUp  bool

	ReadsLists bool // it would notice if another conversation changed one

	// Subjects names operations of a role. The scenario is run once for each that the server has.
	Subjects  []string
	IsQuality bool // it is about a quality, and not a law

	// What its header says about running it.
	Exclusive          Exclusive
	WithoutCredentials bool // it can judge a server that refuses the runner

	listens bool     // it reads messages that belong to no request
	execs   bool     // it starts programs of its own
	sentIDs []string // the variables that it hands back to the server
	mocks   bool     // it has a use for the mock

	// How it may use a variable that it sets with env.
	readsEnv bool // it runs something that reads them all
	expands  []string

	steps   []step
	archive *txtar.Archive
	library Library
}

// Library holds what a scenario may refer to by name.
type Library struct {
	Rules    *spec.Catalogue
	Fixtures Fixtures
	// Tested says that the jq of the scenarios is known to compile. Showing that takes a third of a short run.
	Tested bool
}

// Fixtures finds a fixture by name, or says why it cannot.
type Fixtures func(name string) (*Tree, error)

var fileMarker = regexp.MustCompile(`(?m)^--[ \t\x{a0}]+([^\s\x{a0}].*?)[ \t\x{a0}]+--[ \t\x{a0}]*$`)

func parseArchive(data []byte) (*txtar.Archive, error) {
	data, err := textfile.Clean(data)
	if err != nil {
		return nil, err
	}
	if len(bytes.TrimSpace(data)) == 0 {
		return nil, errors.New("the file is empty")
	}
	if line := textfile.ConflictLine(data); line > 0 {
		return nil, fmt.Errorf("line %d: %w; if an embedded file is to hold such marks, start its lines with > and unquote it", line, textfile.ErrConflict)
	}
	archive := txtar.Parse(fileMarker.ReplaceAll(data, []byte("-- $1 --")))
	names := map[string]bool{}
	for _, f := range archive.Files {
		name := embeddedName(f)
		if !filepath.IsLocal(name) || strings.Contains(name, "$") {
			return nil, fmt.Errorf("the embedded file %q must have a relative name inside the work folder, without $", f.Name)
		}
		if names[name] {
			return nil, fmt.Errorf("the file %q is embedded twice", f.Name)
		}
		names[name] = true
	}
	return archive, nil
}

// Parse reads and lints a scenario. The error names every faulty line.
func Parse(name, file string, data []byte, library Library) (*Scenario, error) {
	archive, err := parseArchive(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", file, err)
	}
	s := &Scenario{Name: name, File: file, archive: archive, library: library}
	l := newLinter(s)
	l.read(file, string(archive.Comment))
	if len(l.problems) == 0 && !l.connected {
		l.complain(place{line: 1}, errors.New("the scenario never talks to the server, so it cannot fail it; start with connect"))
	}
	if len(l.problems) > 0 {
		return nil, errors.Join(l.problems...)
	}
	archive.Comment = script(s.steps)
	return s, nil
}
