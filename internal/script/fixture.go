package script

import (
	"path/filepath"
	"strings"

	"github.com/rogpeppe/go-internal/txtar"
)

// Tree is a fixture: files to unpack into a work folder.
type Tree struct{ files []txtar.File }

// ParseTree reads a fixture from a txtar archive.
func ParseTree(data []byte) (*Tree, error) {
	archive, err := parseArchive(data)
	if err != nil {
		return nil, err
	}
	return &Tree{archive.Files}, nil
}

func fixtureCommand() *command {
	return &command{
		name: "fixture", params: []param{arg("NAME", plain)}, offline: true,
		doc: "Unpack the archive `fixtures/NAME.txtar` into the current folder, which is the work folder unless `cd` has changed it.",
		lint: func(l *linter, in invocation) error {
			_, err := l.scenario.library.Fixtures(in.get("NAME"))
			return err
		},
		run: func(s *state, in invocation) error {
			tree, err := s.scenario.library.Fixtures(in.get("NAME"))
			if err != nil {
				return err
			}
			for _, f := range tree.files {
				path := s.ts.MkAbs(filepath.FromSlash(strings.TrimPrefix(f.Name, "$WORK/")))
				if err := writeFile(path, f.Data); err != nil {
					return err
				}
			}
			return nil
		},
	}
}
