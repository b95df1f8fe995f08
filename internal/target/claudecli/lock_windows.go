package claudecli

import (
	"errors"
	"io/fs"
	"os"
)

// hold creates a file, which counts as held until every copy of the handle is closed.
func hold(path string) (*os.File, error) {
	return os.OpenFile(path, os.O_RDWR|os.O_CREATE|os.O_EXCL, 0o600)
}

// isHeld relies on Windows not renaming an open file.
func isHeld(path string) bool {
	err := os.Rename(path, path)
	return err != nil && !errors.Is(err, fs.ErrNotExist)
}
