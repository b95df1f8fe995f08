package claudecli

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
)

// Install fills f. Beside Program, it holds the stand-in as claude, so that with f on
// the PATH a server that ignores its settings still does not find the real one.
func (f Folder) Install(scratch string) error {
	source, err := copyOfSelf(scratch)
	if err == nil {
		err = errors.Join(os.MkdirAll(string(f), 0o700), linkOrCopy(source, f.Program()), linkOrCopy(source, f.executable("claude")))
	}
	if err != nil {
		return fmt.Errorf("installing the stand-in CLI: %w", err)
	}
	return nil
}

// copyOfSelf puts the runner's executable in scratch, once. It may lie on another
// file system, and from there it would have to be copied for every server.
func copyOfSelf(scratch string) (string, error) {
	near := filepath.Join(scratch, "stand-in")
	if _, err := os.Stat(near); err == nil {
		return near, nil
	}
	self, err := os.Executable()
	if err != nil {
		return "", err
	}
	self, err = filepath.EvalSymlinks(self)
	if err != nil {
		return "", err
	}
	if runtime.GOOS == "windows" { // where no link to a running program can be removed
		return near, copyProgram(self, near)
	}
	return near, linkOrCopy(self, near)
}

// linkOrCopy makes no symlink, since a server that resolved one would start the runner, or a user's tests.
func linkOrCopy(from, to string) error {
	if err := os.Link(from, to); err == nil || errors.Is(err, fs.ErrExist) {
		return nil
	}
	return copyProgram(from, to)
}

func copyProgram(from, to string) error {
	data, err := os.ReadFile(from)
	if err != nil {
		return err
	}
	return os.WriteFile(to, data, 0o700)
}
