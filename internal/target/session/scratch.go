package session

import (
	"os"
	"path/filepath"
)

// newScratch resolves links in the folder's name, since servers report their paths that way.
func newScratch() (string, error) {
	dir, err := os.MkdirTemp("", "mcpconform-")
	if err != nil {
		return "", err
	}
	resolved, err := filepath.EvalSymlinks(dir)
	if err != nil {
		RemoveDir(dir)
	}
	return resolved, err
}

// NewDir makes an empty folder that lasts until the launcher is closed.
func (l *Launcher) NewDir() (string, error) { return os.MkdirTemp(l.scratch, "") }

// DataDir is the folder for the state of a server that has a work folder to itself.
func DataDir(work string) string { return filepath.Join(filepath.Dir(work), "data") }

// RemoveDir removes a folder, and also what a scenario has made unreadable in it.
func RemoveDir(dir string) {
	if os.RemoveAll(dir) == nil {
		return
	}
	_ = filepath.WalkDir(dir, func(path string, entry os.DirEntry, err error) error {
		if err == nil && entry.IsDir() {
			_ = os.Chmod(path, 0o700)
		}
		return nil
	})
	_ = os.RemoveAll(dir) // what is left is in the system's temporary folder
}
