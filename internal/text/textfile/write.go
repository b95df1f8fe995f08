package textfile

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/rogpeppe/go-internal/robustio"
)

// Write replaces a file in one step, so that a crash leaves the old content or
// the new. It makes the folder if need be.
func Write(path string, data []byte) error { return writeAs(path, data, 0o644) }

// WritePrivate is Write for a file that only its owner may read.
func WritePrivate(path string, data []byte) error { return writeAs(path, data, 0o600) }

// writeAs gives a new file the mode. One that exists keeps its own.
func writeAs(path string, data []byte, mode os.FileMode) error {
	if err := write(path, data, mode); err != nil {
		return fmt.Errorf("cannot write %s: %w", path, err)
	}
	return nil
}

func write(path string, data []byte, mode os.FileMode) error {
	if info, err := os.Stat(path); err == nil {
		if !info.Mode().IsRegular() { // a device or a pipe cannot be replaced
			return os.WriteFile(path, data, mode)
		}
		mode = info.Mode().Perm()
		path, err = filepath.EvalSymlinks(path)
		if err != nil {
			return err
		}
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	tmp, err := os.CreateTemp(filepath.Dir(path), "."+filepath.Base(path)+".*")
	if err != nil {
		return err
	}
	defer os.Remove(tmp.Name())
	_, err = tmp.Write(data)
	if err := errors.Join(err, tmp.Chmod(mode), tmp.Sync(), tmp.Close()); err != nil {
		return err
	}
	return robustio.Rename(tmp.Name(), path) // Windows refuses for as long as someone reads the old file
}

// Create writes a new file, and makes its folder if need be. If the name is taken, the error is fs.ErrExist.
func Create(path string, data []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return fmt.Errorf("cannot write %s: %s", path, err.Error()) // not wrapped: a link in the folder's place is ErrExist too
	}
	f, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	_, err = f.Write(data)
	if err = errors.Join(err, f.Close()); err != nil {
		_ = os.Remove(path) // half a file would be kept the next time
	}
	return err
}

// Writable says why Write would fail, if that can be known. It tries the nearest folder that exists, and leaves nothing behind.
func Writable(path string) error {
	info, err := os.Stat(path)
	switch {
	case err == nil && info.IsDir(), os.IsPathSeparator(path[len(path)-1]):
		return errors.New("it is a folder")
	case err == nil && !info.Mode().IsRegular():
		return nil // a device or a pipe
	case err == nil:
		path, err = filepath.EvalSymlinks(path)
		if err != nil {
			return err
		}
	}
	for dir := filepath.Dir(path); ; dir = filepath.Dir(dir) {
		probe, err := os.CreateTemp(dir, ".mcpconform-")
		if err == nil {
			return errors.Join(probe.Close(), os.Remove(probe.Name()))
		}
		if _, missing := os.Stat(dir); !errors.Is(missing, os.ErrNotExist) || dir == filepath.Dir(dir) {
			return fmt.Errorf("%s: %w", dir, errors.Unwrap(err))
		}
	}
}
