package script

import (
	"path/filepath"

	"github.com/rogpeppe/go-internal/txtar"
)

// Tree is a fixture: files to unpack into a work folder, and lines that include can run.
type Tree struct {
	file   string // where a reader finds it
	script string
	files  []txtar.File
}

// ParseTree reads a fixture from the txtar archive in file.
func ParseTree(file string, data []byte) (*Tree, error) {
	archive, err := parseArchive(data)
	if err != nil {
		return nil, err
	}
	return &Tree{file, string(archive.Comment), archive.Files}, nil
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
				path := s.ts.MkAbs(filepath.FromSlash(embeddedName(f)))
				if err := writeFile(path, f.Data); err != nil {
					return err
				}
			}
			return nil
		},
	}
}
