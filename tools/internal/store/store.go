// Package store opens the SQLite files in the data folder, which several
// servers may use at once.
package store

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"time"

	"github.com/ncruces/go-sqlite3"
	"github.com/ncruces/go-sqlite3/ext/fts5"
)

// BusyTimeout is how long a statement waits for another process's lock.
const BusyTimeout = 30 * time.Second

// ErrNoFolder is the error of a server that has no data folder.
var ErrNoFolder = errors.New("there is no data folder, as the user has no home; start the server with --data DIR")

// Open opens folder/name with FTS5, creating both, private to the user, if need be.
// It writes nothing to an existing file, so the caller can check the version before
// it calls UseWAL. extend, if not nil, adds tokenizers or ranking functions.
// A connection serves one goroutine at a time.
func Open(folder, name string, extend func(*fts5.API) error) (*sqlite3.Conn, error) {
	if folder == "" {
		return nil, ErrNoFolder
	}
	path := filepath.Join(folder, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return nil, fmt.Errorf("making the data folder: %w", err)
	}
	createPrivate(path)
	return connect(path, "vfs="+privateName, extend)
}

// connect opens path with the options of an SQLite URI.
func connect(path, options string, extend func(*fts5.API) error) (*sqlite3.Conn, error) {
	registerFileSystems()
	conn, err := sqlite3.OpenFlags("file:"+url.PathEscape(path)+"?"+options, sqlite3.OPEN_READWRITE|sqlite3.OPEN_CREATE|sqlite3.OPEN_URI)
	if err != nil {
		return nil, fmt.Errorf("opening %s: %w", path, err)
	}
	if extend == nil {
		extend = func(*fts5.API) error { return nil }
	}
	if err := errors.Join(conn.BusyTimeout(BusyTimeout), fts5.RegisterCustom(conn, extend)); err != nil {
		return nil, errors.Join(fmt.Errorf("opening %s: %w", path, err), conn.Close())
	}
	return conn, nil
}

// UseWAL switches to write-ahead logging. SQLite skips the busy handler when two
// processes try that together, so this retries for BusyTimeout.
func UseWAL(ctx context.Context, conn *sqlite3.Conn) error {
	ctx, cancel := context.WithTimeout(ctx, BusyTimeout)
	defer cancel()
	for {
		err := conn.Exec("PRAGMA journal_mode = wal")
		if !errors.Is(err, sqlite3.BUSY) {
			return err
		}
		select {
		case <-ctx.Done():
			return err
		case <-time.After(5 * time.Millisecond):
		}
	}
}

// Damaged reports whether err says that the file is corrupt, or no database at all.
func Damaged(err error) bool {
	return errors.Is(err, sqlite3.CORRUPT) || errors.Is(err, sqlite3.NOTADB)
}

// Unwritable reports whether err may come from a full disk, or from a file or folder that is read-only.
func Unwritable(err error) bool {
	return errors.Is(err, sqlite3.FULL) || errors.Is(err, sqlite3.READONLY) || errors.Is(err, sqlite3.CANTOPEN) || errors.Is(err, sqlite3.IOERR)
}
