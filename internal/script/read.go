package script

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/mcpconform/mcpconform/internal/text/jsonval"
)

func readCommand() *command {
	return &command{
		name: "read", offline: true, params: []param{arg("PATH", plain)},
		doc: "`.` becomes the text of the file PATH. For a folder it becomes an object of the relative names and texts of all the regular files in it. " +
			"The limits are those of `write`.",
		run: func(s *state, in invocation) error {
			value, err := read(s.ts.MkAbs(filepath.FromSlash(in.get("PATH"))))
			if errors.Is(err, fs.ErrNotExist) {
				return &failure{message: fmt.Sprintf("there is no %s to read", in.get("PATH")), unrelated: true}
			}
			if err != nil {
				return fmt.Errorf("read %s: %w", in.get("PATH"), err)
			}
			s.setResult(value)
			s.sent, s.received = nil, nil
			return nil
		},
	}
}

func read(root string) (any, error) {
	root, err := filepath.EvalSymlinks(root)
	if err != nil {
		return nil, err
	}
	files, room := jsonval.Object{}, int64(maxWriteBytes)
	add := func(path string, entry fs.DirEntry) error {
		info, err := entry.Info()
		if err != nil {
			return err
		}
		room -= info.Size()
		if room < 0 || len(files) == maxWriteFiles {
			return fmt.Errorf("more than the limit of %d files or %d MiB", maxWriteFiles, maxWriteBytes>>20)
		}
		data, err := os.ReadFile(path)
		if err != nil {
			return err
		}
		name, err := filepath.Rel(root, path)
		files[filepath.ToSlash(name)] = string(data)
		return err
	}
	err = filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() {
			err = add(path, entry)
		}
		if errors.Is(err, fs.ErrNotExist) {
			return nil // a running server has just removed it
		}
		return err
	})
	if text, isFile := files["."]; isFile {
		return text, err
	}
	return files, err
}
