//go:build !linux || portable

package walk

import (
	"errors"
	"io/fs"
	"os"
)

var errReplaced = errors.New("replaced during the walk")

// A Handle is an open file. Close it exactly once.
type Handle struct{ file *os.File }

func open(path string, follow bool) (Handle, error) {
	f, err := os.OpenFile(path, openFlags, 0)
	if err != nil {
		return Handle{}, err
	}
	if err := check(f, path, follow); err != nil {
		f.Close()
		return Handle{}, err
	}
	return Handle{f}, nil
}

// check refuses a FIFO, on which an os.File would wait despite O_NONBLOCK,
// and stands in for O_NOFOLLOW, which not every system has.
func check(f *os.File, path string, follow bool) error {
	opened, err := f.Stat()
	if err != nil {
		return err
	}
	if kindOf(opened.Mode()) == special {
		return &fs.PathError{Op: "open", Path: path, Err: errSpecial}
	}
	if follow {
		return nil
	}
	named, err := os.Lstat(path)
	if err != nil {
		return err
	}
	if !os.SameFile(opened, named) {
		return &fs.PathError{Op: "open", Path: path, Err: errReplaced}
	}
	return nil
}

// Read implements io.Reader.
func (h Handle) Read(p []byte) (int, error) { return h.file.Read(p) }

// Size returns the file's length, or errSpecial if it is not a regular file.
func (h Handle) Size() (int64, error) {
	info, err := h.file.Stat()
	if err != nil {
		return 0, err
	}
	if !info.Mode().IsRegular() {
		return 0, &fs.PathError{Op: "stat", Path: h.file.Name(), Err: errSpecial}
	}
	return info.Size(), nil
}

// Close releases the file.
func (h Handle) Close() error { return h.file.Close() }

type lister struct{}

// list appends dir's entries to dst. On an error it keeps those read so far.
func (*lister) list(dst []entry, dir string, follow bool) ([]entry, error) {
	h, err := open(dir, follow)
	if err != nil {
		return dst, err
	}
	defer h.Close()
	found, err := h.file.ReadDir(-1)
	for _, d := range found {
		dst = append(dst, entry{d.Name(), kindOf(d.Type()), isHidden(d)})
	}
	return dst, err
}

// Opener opens many files. Only on Linux is it faster than File.Open.
type Opener struct{}

// Open is like f.Open.
func (*Opener) Open(f *File) (Handle, error) { return f.Open() }

// Close releases what it holds.
func (*Opener) Close() {}
