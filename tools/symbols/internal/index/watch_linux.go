package index

import (
	"encoding/binary"
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/sys/unix"
)

const (
	writeEvents = unix.IN_MODIFY | unix.IN_ATTRIB | unix.IN_CLOSE_WRITE
	entryEvents = unix.IN_CREATE | unix.IN_DELETE | unix.IN_MOVE | unix.IN_DELETE_SELF | unix.IN_MOVE_SELF
	// maxReads ends a drain that a busy writer would keep going.
	maxReads = 64
)

// A watch hears of changes through inotify. The kernel queues an event before
// the write returns, so an empty queue shows that nothing has changed. A nil or
// closed watch hears nothing, and says so.
type watch struct {
	fd             int // -1 once closed
	dirs, previous map[int]string
	buffer         [32 << 10]byte
}

func newWatch() *watch {
	fd, err := unix.InotifyInit1(unix.IN_NONBLOCK | unix.IN_CLOEXEC)
	if err != nil {
		return nil
	}
	return &watch{fd: fd, dirs: map[int]string{}, previous: map[int]string{}}
}

func (w *watch) open() bool { return w != nil && w.fd >= 0 }

func (w *watch) close() {
	if w.open() {
		_ = unix.Close(w.fd) // nothing was written
		w.fd = -1
	}
}

// begin starts a walk. Folders that are not added again before end are dropped.
func (w *watch) begin() {
	if w.open() {
		for id, dir := range w.dirs {
			w.previous[id] = dir
		}
		clear(w.dirs)
	}
}

func (w *watch) add(dir string) {
	if !w.open() {
		return
	}
	id, err := unix.InotifyAddWatch(w.fd, dir, writeEvents|entryEvents|unix.IN_ONLYDIR|unix.IN_EXCL_UNLINK)
	switch {
	case errors.Is(err, unix.ENOENT), errors.Is(err, unix.ENOTDIR), errors.Is(err, unix.EACCES):
		// Its parent hears when that changes.
	case err != nil || w.dirs[id] != "" && w.dirs[id] != dir || remote(dir):
		w.close() // which gives the user's other programs their watches back
	default:
		w.dirs[id] = dir
		delete(w.previous, id)
	}
}

func (w *watch) end() {
	if w.open() {
		for id := range w.previous {
			_, _ = unix.InotifyRmWatch(w.fd, uint32(id)) // it fails for a deleted folder
		}
		clear(w.previous)
	}
}

// remote reports whether dir may change without this kernel's knowledge.
func remote(dir string) bool {
	const lustre, gpfs, vboxsf = 0x0bd00bd0, 0x47504653, 0x786f4256
	var fs unix.Statfs_t
	if unix.Statfs(dir, &fs) != nil {
		return false
	}
	return slices.Contains([]uint32{
		unix.NFS_SUPER_MAGIC, unix.SMB_SUPER_MAGIC, unix.SMB2_SUPER_MAGIC, unix.CIFS_SUPER_MAGIC,
		unix.FUSE_SUPER_MAGIC, unix.V9FS_MAGIC, unix.CEPH_SUPER_MAGIC, unix.AFS_SUPER_MAGIC, unix.AFS_FS_MAGIC,
		unix.CODA_SUPER_MAGIC, unix.OCFS2_SUPER_MAGIC, lustre, gpfs, vboxsf,
	}, uint32(fs.Type))
}

// drain returns the source files that were written, made or removed since the last drain,
// and the folders that were made. It says whether that is all that happened.
func (w *watch) drain() (written map[string]bool, complete bool) {
	if !w.open() {
		return nil, false
	}
	written = map[string]bool{}
	complete = len(w.dirs) > 0
	for range maxReads {
		n, err := unix.Read(w.fd, w.buffer[:])
		if err != nil {
			return written, complete && errors.Is(err, unix.EAGAIN)
		}
		for events := w.buffer[:n]; len(events) >= unix.SizeofInotifyEvent; {
			id := int(int32(binary.NativeEndian.Uint32(events)))
			mask := binary.NativeEndian.Uint32(events[4:])
			end := unix.SizeofInotifyEvent + int(binary.NativeEndian.Uint32(events[12:]))
			name := strings.TrimRight(string(events[unix.SizeofInotifyEvent:end]), "\x00")
			events = events[end:]
			isDir := mask&unix.IN_ISDIR != 0
			switch {
			case name == "", isDir && mask&unix.IN_CREATE == 0, name == ".git", name == ".jj", slices.Contains(ignoreFileNames(), name):
				complete = false // an overflow has no name either
			case w.dirs[id] == "": // the folder is no longer watched
			case isDir, isSource(name):
				written[filepath.Join(w.dirs[id], name)] = true
			}
		}
	}
	return written, false
}
