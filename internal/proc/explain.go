package proc

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
)

// Explain says why cmd could not be started, without repeating the program's name.
// If the program is there but was named in a way that the system refuses, it says what to do.
func Explain(cmd *exec.Cmd, err error) error {
	if e, ok := errors.AsType[*exec.Error](err); ok {
		err = e.Err
	} else if e, ok := errors.AsType[*fs.PathError](err); ok {
		err = e.Err
	}
	if !errors.Is(err, exec.ErrNotFound) && !errors.Is(err, exec.ErrDot) {
		return err
	}
	name := cmd.Args[0]
	path := name
	if !filepath.IsAbs(path) {
		path = filepath.Join(cmd.Dir, name)
	}
	path, _ = filepath.Abs(path) // the looks below fail if this does
	_, notRunnable := exec.LookPath(path)
	info, missing := os.Stat(path)
	switch {
	case notRunnable == nil && filepath.Base(name) == name:
		return fmt.Errorf("%w; a bare name is looked for only on the PATH, so write .%c%s for the program in this folder", err, filepath.Separator, name)
	case runtime.GOOS == "windows" && missing == nil && !info.IsDir():
		return fmt.Errorf("the file is there, but Windows runs only a file with an extension such as .exe; build it as %s.exe, or name the program that runs it", name)
	}
	return err
}
