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

	draft      *sqlite3.Conn // stands in for conn while the file cannot be written
	draftStamp store.Stamp
}

func (f *file) path() string { return filepath.Join(f.folder, fileName) }

// use calls work with the connection. If there is no file and create is false, it does nothing.
func (f *file) use(ctx context.Context, create bool, work func(*sqlite3.Conn) error) error {
	return f.inTurn(ctx, func() error {
		err := f.useFile(ctx, create, work)
		if store.Unwritable(err) {
			return fmt.Errorf("nothing was changed; see whether the disk is full, or the file or its folder is read-only: %w", err)
		}
		return err
	})
}

// read is use for work that writes nothing but the index, and so can do with a draft of a file that cannot be written.
// It may call work more than once.
func (f *file) read(ctx context.Context, work func(*sqlite3.Conn) error) error {
	return f.inTurn(ctx, func() error {
		err := f.useFile(ctx, false, work)
		if store.Unwritable(err) {
			return f.useDraft(ctx, work)
		}
		f.dropDraft()
		return err
	})
}

// inTurn runs work when no other call is using the file, and explains its failure.
func (f *file) inTurn(ctx context.Context, work func() error) error {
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
	err := work()
	switch {
	case err == nil:
		return nil
	case ctx.Err() != nil:
		return ctx.Err()
	case errors.Is(err, sqlite3.BUSY):
		return fmt.Errorf("another program has kept %s locked for %v; try again: %w", f.path(), store.BusyTimeout, err)
	case store.Damaged(err):
		return fmt.Errorf("%s is damaged and was left as it is; restore a backup, or move it and its -wal file away to start anew: %w", f.path(), err)
	}
	return fmt.Errorf("cannot use %s: %w", f.path(), err)
}

func (f *file) useFile(ctx context.Context, create bool, work func(*sqlite3.Conn) error) error {
	info, err := os.Stat(f.path())
	missing := errors.Is(err, fs.ErrNotExist)
	if f.conn != nil && (missing || err == nil && !os.SameFile(info, f.opened)) {
		f.abandon() // what is written to a removed file is lost
	}
	if missing && !create {
		return nil
	}
	err = f.open(ctx)
	if err == nil {
		err = interruptibly(ctx, f.conn, work)
	}
	if err != nil && ctx.Err() == nil && !errors.Is(err, sqlite3.BUSY) {
		f.abandon() // the next call starts afresh, in case the user has mended the file
	}
	return err
}

// draftAttempts is how often a draft is read before another program's writing is given up on.
const draftAttempts = 5

func (f *file) useDraft(ctx context.Context, work func(*sqlite3.Conn) error) error {
	for range draftAttempts {
		stamp := store.StampOf(f.path())
		if f.draft == nil || stamp != f.draftStamp {
			f.dropDraft()
			draft, err := store.OpenDraft(f.path(), addFunctions)
			if err != nil {
				return err
			}
			f.draft = draft
			f.draftStamp = stamp
		}
		err := interruptibly(ctx, f.draft, schema().Migrate)
		if err == nil {
			err = interruptibly(ctx, f.draft, work)
		}
		if err != nil {
			f.dropDraft()
		}
		if store.StampOf(f.path()) == stamp {
			return err
		}
	}
	return errors.New("this server cannot write it, and another program keeps changing it; try again")
}

func (f *file) dropDraft() {
	if f.draft != nil {
		discard(f.draft)
		f.draft = nil
	}
}

func interruptibly(ctx context.Context, conn *sqlite3.Conn, work func(*sqlite3.Conn) error) error {
	conn.SetInterrupt(ctx)
	defer conn.SetInterrupt(context.Background())
	return work(conn)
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

func (f *file) abandon() {
	if f.conn != nil {
		discard(f.conn)
		f.conn = nil
	}
}

// discard closes a connection without the checkpoint that would write to the file.
func discard(conn *sqlite3.Conn) {
	_, _ = conn.Config(sqlite3.DBCONFIG_NO_CKPT_ON_CLOSE, true) // fails only for an unknown option
	_ = conn.Close()                                            // every commit is already in the log
}

func (f *file) close() {
	f.turn <- struct{}{}
	defer func() { <-f.turn }()
	if info, err := os.Stat(f.path()); f.conn != nil && err == nil && os.SameFile(info, f.opened) {
		_ = f.conn.Close() // every commit is already in the log
		f.conn = nil
	}
	f.abandon()
	f.dropDraft()
	f.closed = true
}
