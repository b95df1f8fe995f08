package claudecli

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
)

// An Installer puts the stand-in into folders under one scratch folder.
type Installer struct {
	executable func() (string, error)
}

// NewInstaller returns an Installer that keeps a file of its own in scratch.
func NewInstaller(scratch string) Installer {
	return Installer{sync.OnceValues(func() (string, error) {
		self, err := os.Executable()
		if err != nil {
			return "", err
		}
		if self, err = filepath.EvalSymlinks(self); err != nil {
			return "", err
		}
		near := filepath.Join(scratch, "stand-in")
		return near, linkOrCopy(self, near)
	})}
}

// Install fills f. Beside Program, it holds the stand-in as claude, so that with f on
// the PATH a server that ignores its settings still does not find the real one.
func (in Installer) Install(f Folder) error {
	source, err := in.executable()
	if err == nil {
		err = errors.Join(os.MkdirAll(string(f), 0o700), linkOrCopy(source, f.Program()), linkOrCopy(source, f.executable("claude")))
	}
	if err != nil {
		return fmt.Errorf("installing the stand-in CLI: %w", err)
	}
	return nil
}

// linkOrCopy makes no symlink, since a server that resolved one would start the runner, or a user's tests.
func linkOrCopy(from, to string) error {
	if err := os.Link(from, to); err == nil || errors.Is(err, fs.ErrExist) {
		return nil
	}
	data, err := os.ReadFile(from)
	if err != nil {
		return err
	}
	return os.WriteFile(to, data, 0o700)
}
