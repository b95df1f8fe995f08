package store

import (
	"os"
	"sync"

	"github.com/ncruces/go-sqlite3/vfs"
)

// The names under which SQLite knows this package's file systems.
const (
	privateName = "mcpconform-private"
	draftName   = "mcpconform-draft"
)

var registerFileSystems = sync.OnceFunc(func() {
	system, _ := vfs.Find("os").(vfs.VFSFilename)
	vfs.Register(privateName, privateFiles{system})
	vfs.Register(draftName, draftFiles{system})
})

// privateFiles is the system's files, except that other users cannot read those that hold
// a database's latest changes. SQLite removes and remakes them as connections come and go,
// so only the moment at which it opens one, with the database locked, is free of races.
type privateFiles struct{ vfs.VFSFilename }

func (p privateFiles) OpenFilename(name *vfs.Filename, flags vfs.OpenFlag) (vfs.File, vfs.OpenFlag, error) {
	if flags&vfs.OPEN_CREATE != 0 && flags&(vfs.OPEN_WAL|vfs.OPEN_MAIN_JOURNAL) != 0 {
		makePrivate(name.String())
	}
	if flags&vfs.OPEN_WAL != 0 {
		makePrivate(name.Database() + "-shm")
	}
	return p.VFSFilename.OpenFilename(name, flags)
}

// makePrivate creates a file for the user alone, or takes others' rights to one that exists.
func makePrivate(path string) {
	createPrivate(path)
	info, err := os.Lstat(path)
	if err == nil && info.Mode().IsRegular() && info.Mode().Perm()&0o077 != 0 {
		_ = os.Chmod(path, info.Mode().Perm()&0o700) // some file systems have no rights to change
	}
}

// createPrivate creates a file that SQLite would make readable by all. It never opens one that
// exists, since closing that could drop this process's locks. SQLite reports any failure next.
func createPrivate(path string) {
	file, err := os.OpenFile(path, os.O_CREATE|os.O_EXCL, 0o600)
	if err == nil {
		_ = file.Close() // nothing was written
	}
}
