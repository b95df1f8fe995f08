package memory

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/ncruces/go-sqlite3"

	"github.com/mcpconform/mcpconform/tools/internal/store"
)

const fileName = "memory.db"

// A file is the database, opened on first use and lent to one call at a time.
type file struct {
	folder string
	turn   chan struct{} // a lock that a cancelled call can stop waiting for; it guards the rest
	conn   *sqlite3.Conn
	opened fs.FileInfo
	closed bool
}

func (f *file) path() string { return filepath.Join(f.folder, fileName) }

// use calls work with the connection. If there is no file and create is false, it does nothing.
func (f *file) use(ctx context.Context, create bool, work func(*sqlite3.Conn) error) error {
	if f.folder == "" {
		return store.ErrNoFolder
	}
	select {
	case f.turn <- struct{}{}:
		defer func() { <-f.turn }()
	case <-ctx.Done():
		return ctx.Err()
	}
	if f.closed {
		return errors.New("the server is stopping")
	}
	info, err := os.Stat(f.path())
	missing := errors.Is(err, fs.ErrNotExist)
	if f.conn != nil && (missing || err == nil && !os.SameFile(info, f.opened)) {
		f.abandon() // what is written to a removed file is lost
	}
	if missing && !create {
		return nil
	}
	if err = f.open(ctx); err == nil {
		f.conn.SetInterrupt(ctx)
		err = work(f.conn)
		f.conn.SetInterrupt(context.Background())
	}
	switch {
	case err == nil:
		return nil
	case ctx.Err() != nil:
		return ctx.Err()
	case errors.Is(err, sqlite3.BUSY):
		return fmt.Errorf("another program has kept %s locked for %v; try again: %w", f.path(), store.BusyTimeout, err)
	}
	f.abandon() // the next call starts afresh, in case the user has mended the file
	if store.Damaged(err) {
		return fmt.Errorf("%s is damaged and was left as it is; restore a backup, or move it and its -wal file away to start anew: %w", f.path(), err)
	}
	return fmt.Errorf("cannot use %s: %w", f.path(), err)
}

func (f *file) open(ctx context.Context) (err error) {
	if f.conn != nil {
		return nil
	}
	f.conn, err = store.Open(f.folder, fileName, addFunctions)
	if err != nil {
		return err
	}
	defer func() {
		if err != nil {
			f.abandon()
		}
	}()
	f.conn.SetInterrupt(ctx)
	f.opened, err = os.Stat(f.path())
	if err != nil {
		return err
	}
	if _, err := schema().Version(f.conn); err != nil { // before anything is written
		return err
	}
	if err := store.UseWAL(ctx, f.conn); err != nil {
		return err
	}
	// On macOS, only fullfsync reaches the disk.
	if err := f.conn.Exec("PRAGMA synchronous = full; PRAGMA fullfsync = on; PRAGMA cache_size = -16000"); err != nil {
		return err
	}
	return schema().Migrate(f.conn)
}

// abandon closes the connection without the checkpoint that would write to the file.
func (f *file) abandon() {
	if f.conn != nil {
		_, _ = f.conn.Config(sqlite3.DBCONFIG_NO_CKPT_ON_CLOSE, true) // fails only for an unknown option
		_ = f.conn.Close()                                            // every commit is already in the log
		f.conn = nil
	}
}

func (f *file) close() {
	f.turn <- struct{}{}
	defer func() { <-f.turn }()
	if info, err := os.Stat(f.path()); f.conn != nil && err == nil && os.SameFile(info, f.opened) {
		_ = f.conn.Close() // every commit is already in the log
		f.conn = nil
	}
	f.abandon()
	f.closed = true
}
