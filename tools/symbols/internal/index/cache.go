package index

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"hash/crc32"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ncruces/go-sqlite3"

	"github.com/mcpconform/mcpconform/tools/internal/store"
	"github.com/mcpconform/mcpconform/tools/symbols/internal/parse"
)

const (
	// format changes with the schema, the record and the limit on a file's size.
	format = 2
	// batch is how many files are saved at once, and so how many a kill can cost.
	batch = 500
)

var errUnusable = errors.New("the index is damaged or outdated")

// A cache is the index on disk. Each record carries its file's stamp and is checked
// against the file before use, so processes that share it need not agree on anything.
// It is open only for the length of a transaction, and so may be replaced at any time.
type cache struct {
	folder, name string
	inStep       bool  // it held what memory holds
	seen         stamp // when it looked like this
	failure      error
}

func newCache(data, root string) cache {
	sum := sha256.Sum256([]byte(root))
	return cache{folder: data, name: filepath.Join("symbols", fmt.Sprintf("%x.db", sum[:12]))}
}

func (c *cache) path() string { return filepath.Join(c.folder, c.name) }

// load returns the records that can be read; reconcile deals with the rest.
func (c *cache) load(ctx context.Context) map[string]*File {
	files := map[string]*File{}
	c.inStep = false
	_ = c.transact(ctx, func(conn *sqlite3.Conn) error {
		return eachRecord(conn, func(rel string, record []byte) {
			if f := decode(record); f != nil && f.Rel == rel {
				files[rel] = f
			}
		})
	})
	return files
}

// save stores files and forgets the paths in gone, even after ctx has ended.
// If the cache has to be made anew, it stores all.
func (c *cache) save(ctx context.Context, files []*File, gone []string, all map[string]*File) {
	if len(files)+len(gone) > 0 {
		c.inStep = c.inStep && c.seen.isCurrent(c.path())
		c.update(ctx, all, func(conn *sqlite3.Conn) error { return errors.Join(remove(conn, gone), put(conn, files)) })
	}
}

// reconcile makes the cache hold exactly all, unless it is known to.
func (c *cache) reconcile(ctx context.Context, all map[string]*File) {
	if c.inStep && c.seen.isCurrent(c.path()) {
		return
	}
	c.inStep = true
	c.update(ctx, all, func(conn *sqlite3.Conn) error {
		missing := maps.Clone(all)
		var gone []string
		err := eachRecord(conn, func(rel string, record []byte) {
			if f := all[rel]; f == nil {
				gone = append(gone, rel)
			} else if string(record) == string(encode(f)) {
				delete(missing, rel)
			}
		})
		if err != nil {
			return err
		}
		return errors.Join(remove(conn, gone), put(conn, slices.Collect(maps.Values(missing))))
	})
}

func (c *cache) update(ctx context.Context, all map[string]*File, change func(*sqlite3.Conn) error) {
	err := c.transact(ctx, change)
	// A garbled schema shows as a plain error, and a file deleted while open as read-only.
	if store.Damaged(err) || errors.Is(err, errUnusable) || errors.Is(err, sqlite3.ERROR) || errors.Is(err, sqlite3.READONLY) {
		for _, suffix := range []string{"-journal", "-wal", "-shm", ""} {
			_ = os.Remove(c.path() + suffix) // if it stays, the next step says so
		}
		err = c.transact(ctx, func(conn *sqlite3.Conn) error { return put(conn, slices.Collect(maps.Values(all))) })
	}
	c.failure = err
	c.inStep = c.inStep && err == nil
	c.seen = stampOf(c.path())
}

func (c *cache) transact(ctx context.Context, work func(*sqlite3.Conn) error) error {
	conn, err := store.Open(c.folder, c.name, nil)
	if err != nil {
		return err
	}
	defer conn.Close() // which rolls back what was not committed
	if ctx.Err() != nil {
		// Work done is worth saving, but not worth a wait for another process.
		if err := conn.BusyTimeout(0); err != nil {
			return err
		}
	}
	// What a power cut damages is rebuilt, so nothing waits for the disk.
	if err := conn.Exec("PRAGMA synchronous = off; BEGIN IMMEDIATE"); err != nil {
		return err
	}
	if err := checkVersion(conn); err != nil {
		return err
	}
	if err := work(conn); err != nil {
		return err
	}
	return conn.Exec("COMMIT")
}

// checkVersion also creates the table in a new file.
func checkVersion(conn *sqlite3.Conn) error {
	want := int64(crc32.ChecksumIEEE(fmt.Append(nil, format, parse.Version, strings.Join(parse.Languages(), ",")))>>1 | 1)
	var got int64
	switch err := store.Each(conn, "PRAGMA user_version", nil, func(row *sqlite3.Stmt) { got = row.ColumnInt64(0) }); {
	case err != nil || got == want:
		return err
	case got != 0:
		return errUnusable
	}
	return conn.Exec(fmt.Sprintf("CREATE TABLE files (path TEXT PRIMARY KEY, record BLOB NOT NULL); PRAGMA user_version = %d", want))
}

func eachRecord(conn *sqlite3.Conn, visit func(rel string, record []byte)) error {
	return store.Each(conn, "SELECT path, record FROM files", nil, func(row *sqlite3.Stmt) { visit(row.ColumnText(0), row.ColumnRawBlob(1)) })
}

func put(conn *sqlite3.Conn, files []*File) error {
	return store.ForAll(conn, "REPLACE INTO files (path, record) VALUES (?, ?)", files, func(f *File) []any { return []any{f.Rel, encode(f)} })
}

func remove(conn *sqlite3.Conn, paths []string) error {
	return store.ForAll(conn, "DELETE FROM files WHERE path = ?", paths, func(rel string) []any { return []any{rel} })
}
