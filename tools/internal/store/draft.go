package store

import (
	"errors"
	"io"
	"io/fs"
	"maps"
	"os"

	"github.com/ncruces/go-sqlite3"
	"github.com/ncruces/go-sqlite3/ext/fts5"
	"github.com/ncruces/go-sqlite3/vfs"
)

// OpenDraft opens a database that cannot be written, with the changes that wait in its log.
// The connection may write all the same, for instance to migrate, but only to memory.
// It takes no lock, so what it reads holds only while the file's Stamp stays the same.
func OpenDraft(path string, extend func(*fts5.API) error) (*sqlite3.Conn, error) {
	// In this mode SQLite needs no -shm file.
	return connect(path, "vfs="+draftName+"&_pragma=locking_mode(exclusive)", extend)
}

// A Stamp changes whenever a database or its log is written.
type Stamp [2]struct{ size, modified int64 }

// StampOf returns the stamp of the database at path.
func StampOf(path string) (stamp Stamp) {
	for i, suffix := range []string{"", "-wal"} {
		info, err := os.Stat(path + suffix)
		if err == nil && info.Size() > 0 { // a mere attempt to open can leave an empty log
			stamp[i].size = info.Size()
			stamp[i].modified = info.ModTime().UnixNano()
		}
	}
	return stamp
}

// draftFiles reads the system's files, and changes none.
type draftFiles struct{ vfs.VFS }

func (draftFiles) Delete(string, bool) error { return nil }

func (draftFiles) Open(name string, flags vfs.OpenFlag) (vfs.File, vfs.OpenFlag, error) {
	draft := &draftFile{blocks: map[int64]*[blockSize]byte{}}
	original, err := os.Open(name)
	if errors.Is(err, fs.ErrNotExist) && flags&vfs.OPEN_MAIN_DB == 0 {
		return draft, flags, nil
	}
	if err != nil {
		return nil, flags, err
	}
	info, err := original.Stat()
	if err != nil {
		return nil, flags, errors.Join(err, original.Close())
	}
	draft.original = original
	draft.inherited = info.Size()
	draft.size = info.Size()
	return draft, flags, nil
}

const blockSize = 4096

// A draftFile is a file on disk, under the blocks that have been written to it in memory.
type draftFile struct {
	original  *os.File // nil if there is none
	inherited int64    // how much of the original has not been truncated away
	size      int64
	blocks    map[int64]*[blockSize]byte
}

// readOriginal fills p, with zeros where the original has ended.
func (d *draftFile) readOriginal(p []byte, offset int64) error {
	clear(p)
	if offset >= d.inherited {
		return nil
	}
	_, err := d.original.ReadAt(p[:min(int64(len(p)), d.inherited-offset)], offset)
	return err
}

func (d *draftFile) ReadAt(p []byte, offset int64) (int, error) {
	done := 0
	for done < len(p) {
		at := offset + int64(done)
		if at >= d.size {
			return done, io.EOF
		}
		piece := p[done:][:min(int64(len(p)-done), blockSize-at%blockSize, d.size-at)]
		block := d.blocks[at/blockSize]
		if block != nil {
			copy(piece, block[at%blockSize:])
		} else if err := d.readOriginal(piece, at); err != nil {
			return done, err
		}
		done += len(piece)
	}
	return done, nil
}

func (d *draftFile) WriteAt(p []byte, offset int64) (int, error) {
	done := 0
	for done < len(p) {
		at := offset + int64(done)
		block := d.blocks[at/blockSize]
		if block == nil {
			block = new([blockSize]byte)
			if err := d.readOriginal(block[:], at-at%blockSize); err != nil {
				return done, err
			}
			d.blocks[at/blockSize] = block
		}
		done += copy(block[at%blockSize:], p[done:])
		d.size = max(d.size, offset+int64(done))
	}
	return done, nil
}

func (d *draftFile) Truncate(size int64) error {
	d.size = size
	d.inherited = min(d.inherited, size)
	maps.DeleteFunc(d.blocks, func(i int64, _ *[blockSize]byte) bool { return i*blockSize >= size })
	last := d.blocks[size/blockSize]
	if last != nil {
		clear(last[size%blockSize:])
	}
	return nil
}

func (d *draftFile) Close() error {
	if d.original == nil {
		return nil
	}
	return d.original.Close()
}

func (d *draftFile) Size() (int64, error)                          { return d.size, nil }
func (*draftFile) Sync(vfs.SyncFlag) error                         { return nil }
func (*draftFile) Lock(vfs.LockLevel) error                        { return nil }
func (*draftFile) Unlock(vfs.LockLevel) error                      { return nil }
func (*draftFile) CheckReservedLock() (bool, error)                { return false, nil }
func (*draftFile) SectorSize() int                                 { return blockSize }
func (*draftFile) DeviceCharacteristics() vfs.DeviceCharacteristic { return 0 }
