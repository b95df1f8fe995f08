//go:build !portable

package walk

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"io/fs"
	"os"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"
)

const readFlags = syscall.O_RDONLY | syscall.O_CLOEXEC | syscall.O_NONBLOCK | syscall.O_NOCTTY

// A Handle is an open file. Close it exactly once.
type Handle struct {
	fd   int
	path string // empty in the zero Handle, which must not touch descriptor 0
	// fullReads says that a read returns less than was asked only at the end of the file.
	fullReads bool
}

func open(path string, follow bool) (Handle, error) { return openWith(path, follow, 0) }

func openWith(path string, follow bool, flags int) (Handle, error) {
	flags |= readFlags
	if !follow {
		flags |= syscall.O_NOFOLLOW
	}
	fd, err := uninterrupted(func() (int, error) { return syscall.Open(path, flags, 0) })
	if err != nil {
		return Handle{}, &fs.PathError{Op: "open", Path: path, Err: err}
	}
	return Handle{fd: fd, path: path}, nil
}

// Read implements io.Reader.
func (h Handle) Read(p []byte) (int, error) {
	if h.path == "" {
		return 0, fs.ErrInvalid
	}
	n, err := uninterrupted(func() (int, error) { return syscall.Read(h.fd, p) })
	switch {
	case err != nil:
		return 0, &fs.PathError{Op: "read", Path: h.path, Err: err}
	case n == 0 && len(p) > 0:
		return 0, io.EOF
	case n < len(p) && h.fullReads:
		return n, io.EOF // which saves one of the four system calls that a small file takes
	}
	return n, nil
}

// Size returns the file's length, or errSpecial if it is not a regular file.
func (h Handle) Size() (int64, error) {
	if h.path == "" {
		return 0, fs.ErrInvalid
	}
	var st syscall.Stat_t
	_, err := uninterrupted(func() (int, error) { return 0, syscall.Fstat(h.fd, &st) })
	if err == nil && st.Mode&syscall.S_IFMT != syscall.S_IFREG {
		err = errSpecial
	}
	if err != nil {
		return 0, &fs.PathError{Op: "stat", Path: h.path, Err: err}
	}
	return st.Size, nil
}

// Close releases the file.
func (h Handle) Close() error {
	if h.path == "" {
		return fs.ErrInvalid
	}
	if err := syscall.Close(h.fd); err != nil {
		return &fs.PathError{Op: "close", Path: h.path, Err: err}
	}
	return nil
}

func uninterrupted(call func() (int, error)) (int, error) {
	for {
		if n, err := call(); !errors.Is(err, syscall.EINTR) {
			return n, err
		}
	}
}

// Offsets in struct linux_dirent64, the same on every architecture.
const (
	direntLength = 16
	direntType   = 18
	direntName   = 19
)

type lister struct{ buf [32 << 10]byte }

// list appends dir's entries to dst. On an error it keeps those read so far.
func (l *lister) list(dst []entry, dir string, follow bool) ([]entry, error) {
	h, err := openWith(dir, follow, syscall.O_DIRECTORY)
	if err != nil {
		return dst, err
	}
	defer h.Close()
	for {
		n, err := uninterrupted(func() (int, error) { return syscall.Getdents(h.fd, l.buf[:]) })
		if err != nil {
			return dst, &fs.PathError{Op: "readdir", Path: dir, Err: err}
		}
		if n == 0 {
			return dst, nil
		}
		dst = appendDirents(dst, dir, l.buf[:n])
	}
}

func appendDirents(dst []entry, dir string, records []byte) []entry {
	text := string(records) // one allocation serves all the names
	for at := 0; at < len(records); {
		record := records[at:]
		name := text[at+direntName:][:bytes.IndexByte(record[direntName:], 0)]
		at += int(binary.NativeEndian.Uint16(record[direntLength:]))
		if name != "" && name != "." && name != ".." {
			dst = append(dst, entry{name, direntKind(record[direntType], dir, name), name[0] == '.'})
		}
	}
	return dst
}

func direntKind(typ byte, dir, name string) kind {
	switch typ {
	case syscall.DT_REG:
		return regular
	case syscall.DT_DIR:
		return folder
	case syscall.DT_LNK:
		return symlink
	case syscall.DT_UNKNOWN: // some file systems do not store the type
		info, err := os.Lstat(withSeparator(dir) + name)
		if err != nil {
			return regular // opening it will report the cause
		}
		return kindOf(info.Mode())
	}
	return special
}

// Opener opens many files faster than File.Open, by resolving the path of their
// folder once. It serves one goroutine, and its zero value is ready.
type Opener struct{ folder Handle }

// Open is like f.Open.
func (o *Opener) Open(f *File) (Handle, error) {
	dir := strings.TrimSuffix(f.Path, f.Name)
	if f.Named {
		return f.Open()
	}
	if dir != o.folder.path {
		o.Close()
		var err error
		o.folder, err = openWith(dir, true, unix.O_PATH|syscall.O_DIRECTORY)
		if err != nil {
			return f.Open() // for the error
		}
		o.folder.fullReads = hasFullReads(o.folder.fd)
	}
	fd, err := uninterrupted(func() (int, error) { return syscall.Openat(o.folder.fd, f.Name, readFlags|syscall.O_NOFOLLOW, 0) })
	if err != nil {
		return Handle{}, &fs.PathError{Op: "open", Path: f.Path, Err: err}
	}
	return Handle{fd, f.Path, o.folder.fullReads}, nil
}

// hasFullReads knows the usual local file systems. Others, such as /proc and FUSE, may return a part at any time.
func hasFullReads(fd int) bool {
	var info unix.Statfs_t
	if unix.Fstatfs(fd, &info) != nil {
		return false
	}
	switch uint32(info.Type) {
	case unix.EXT4_SUPER_MAGIC, unix.XFS_SUPER_MAGIC, unix.BTRFS_SUPER_MAGIC, unix.TMPFS_MAGIC, unix.OVERLAYFS_SUPER_MAGIC:
		return true
	}
	return false
}

// Close releases the folder that it holds.
func (o *Opener) Close() {
	if o.folder.path != "" {
		o.folder.Close()
		o.folder = Handle{}
	}
}
