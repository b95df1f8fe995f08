package memory

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/ncruces/go-sqlite3"
	"github.com/sourcegraph/conc"

	"github.com/mcpconform/mcpconform/tools/internal/store"
)

// execute runs SQL as a user's own sqlite3 would, without our functions.
func execute(t *testing.T, e *engine, sql string) {
	t.Helper()
	conn, err := store.Open(e.file.folder, fileName, nil)
	must(t, err)
	defer conn.Close()
	must(t, conn.Exec(sql))
}

// rowsOf returns a query's rows as sqlite3 prints them.
func rowsOf(t *testing.T, e *engine, sql string) string {
	t.Helper()
	conn, err := store.Open(e.file.folder, fileName, nil)
	must(t, err)
	defer conn.Close()
	var rows strings.Builder
	must(t, store.Each(conn, sql, nil, func(row *sqlite3.Stmt) {
		var cells []string
		for i := range row.ColumnCount() {
			cells = append(cells, row.ColumnText(i))
		}
		rows.WriteString(strings.Join(cells, "|") + "\n")
	}))
	return rows.String()
}

func contents(t *testing.T, path string) []byte {
	t.Helper()
	data, err := os.ReadFile(path)
	must(t, err)
	return data
}

func TestUnusableFilesAreLeftUntouched(t *testing.T) {
	sql := func(sql string) func(*testing.T, *engine) {
		return func(t *testing.T, e *engine) { execute(t, e, sql) }
	}
	edit := func(edit func([]byte) []byte) func(*testing.T, *engine) {
		return func(t *testing.T, e *engine) {
			must(t, os.WriteFile(e.file.path(), edit(contents(t, e.file.path())), 0o600))
		}
	}
	for name, test := range map[string]struct {
		spoil func(*testing.T, *engine)
		want  string
	}{
		"later":             {sql("PRAGMA user_version = 99"), "later version"},
		"later without WAL": {sql("PRAGMA journal_mode = delete; PRAGMA user_version = 99"), "later version"},
		"later with a log": {func(t *testing.T, e *engine) {
			must(t, e.file.use(t.Context(), true, func(conn *sqlite3.Conn) error { return conn.Exec("PRAGMA user_version = 99") }))
			e.file.abandon()
		}, "later version"},
		"foreign":   {sql("PRAGMA application_id = 0; PRAGMA user_version = 0"), "another program"},
		"text":      {edit(func([]byte) []byte { return []byte("my notes") }), "damaged"},
		"one byte":  {edit(func([]byte) []byte { return []byte("x") }), "damaged"},
		"cut short": {edit(func(b []byte) []byte { return b[:len(b)/2] }), "damaged"},
		"zeroed":    {edit(func(b []byte) []byte { clear(b[4096:]); return b }), "damaged"},
	} {
		t.Run(name, func(t *testing.T) {
			folder := t.TempDir()
			filled(t, folder, "red fox").file.close()
			e := filled(t, folder)
			test.spoil(t, e)
			before := contents(t, e.file.path())
			_, stored := e.store(t.Context(), "red hen", 5, filter{})
			_, searched := e.search(t.Context(), "red", filter{}, first(1))
			_, listed := e.list(t.Context(), filter{}, first(1))
			for _, err := range []error{stored, searched, listed} {
				if err == nil || !strings.Contains(err.Error(), test.want) || !strings.Contains(err.Error(), e.file.path()) {
					t.Errorf("got %v; want the path and %q", err, test.want)
				}
			}
			e.file.close()
			if !bytes.Equal(before, contents(t, e.file.path())) {
				t.Error("the file changed")
			}
		})
	}
}

func TestAFileMigratedWhileOpenIsRefused(t *testing.T) {
	e := filled(t, t.TempDir(), "red fox")
	execute(t, e, "PRAGMA user_version = 99")
	if _, err := e.store(t.Context(), "red hen", 5, filter{}); err == nil || !strings.Contains(err.Error(), "later version") {
		t.Errorf("got %v; want a refusal", err)
	}
}

func TestNothingIsStoredInARemovedFile(t *testing.T) {
	for _, pattern := range []string{fileName, fileName + "*"} {
		e := filled(t, t.TempDir(), "red fox")
		if runtime.GOOS == "windows" { // where an open file cannot be removed
			e.file.abandon()
		}
		paths, err := filepath.Glob(filepath.Join(e.file.folder, pattern))
		must(t, err)
		for _, path := range paths {
			must(t, os.Remove(path))
		}
		_, err = e.store(t.Context(), "red hen", 5, filter{})
		must(t, err)
		wantFound(t, filled(t, e.file.folder), "red", filter{}, 10, "red hen")
	}
}

func TestWritesAreSyncedAfterASearch(t *testing.T) {
	e := filled(t, t.TempDir(), "red fox")
	found, err := e.search(t.Context(), "red", filter{}, first(1))
	must(t, err)
	must(t, e.retrieved(t.Context(), found.records))
	level := 0
	must(t, store.Each(e.file.conn, "PRAGMA synchronous", nil, func(row *sqlite3.Stmt) { level = row.ColumnInt(0) }))
	if level != 2 {
		t.Errorf("synchronous is %d; want 2, which is full", level)
	}
}

func TestServersMayAllStartOnOneFile(t *testing.T) {
	const servers = 6
	for _, sample := range []string{"", "version1.db", "version2.db"} {
		folder := t.TempDir()
		if sample != "" {
			must(t, os.WriteFile(filepath.Join(folder, fileName), contents(t, filepath.Join("testdata", sample)), 0o600))
		}
		var running conc.WaitGroup
		for range servers {
			running.Go(func() {
				e := newEngine(folder)
				defer e.file.close()
				_, listed := e.list(t.Context(), filter{}, first(1))
				_, stored := e.store(t.Context(), "red fox", 5, filter{})
				_, searched := e.search(t.Context(), "fox", filter{}, first(1))
				if err := errors.Join(listed, stored, searched); err != nil {
					t.Errorf("%q: %v", sample, err)
				}
			})
		}
		running.Wait()
		wantFound(t, filled(t, folder), "fox", filter{}, 10, slices.Repeat([]string{"red fox"}, servers)...)
	}
}

func TestMigrationsAreAllOrNothing(t *testing.T) {
	e := filled(t, t.TempDir(), "red fox")
	next := schema()
	broken := schema()
	next.Scripts = append(next.Scripts, "ALTER TABLE memories ADD note TEXT")
	broken.Scripts = append(slices.Clone(next.Scripts), "not SQL")
	if broken.Migrate(e.file.conn) == nil {
		t.Error("a broken migration passed")
	}
	wantFound(t, e, "red", filter{}, 1, "red fox")
	must(t, next.Migrate(e.file.conn))
	must(t, next.Migrate(e.file.conn))
	execute(t, e, "SELECT note FROM memories")
}

// The samples are never made again: they stand for the files that users have.
func TestEveryVersionStillWorks(t *testing.T) {
	for version := range schema().Scripts {
		sample := fmt.Sprintf("version%d.db", version+1)
		t.Run(sample, func(t *testing.T) { useSample(t, sample) })
	}
}

func useSample(t *testing.T, sample string) {
	e := filled(t, t.TempDir())
	must(t, os.WriteFile(e.file.path(), contents(t, filepath.Join("testdata", sample)), 0o600))
	const lesson = "Run the migrations before deploying"
	before := rowsOf(t, e, "SELECT "+columns+" FROM memories")
	wantFound(t, e, "migrating", filter{"lesson", "web"}, 10, lesson)
	after := rowsOf(t, e, "SELECT "+columns+" FROM memories")
	if after != before {
		t.Errorf("the memories were\n%s\nand are now\n%s", before, after)
	}
	wantFound(t, e, "migartions", filter{}, 10, lesson)
	wantFound(t, e, "deployi*", filter{}, 10, lesson)
	wantFound(t, e, "cafe 東京", filter{}, 10, "Café in 東京")
	listed, err := e.list(t.Context(), filter{project: "web"}, first(10))
	must(t, err)
	must(t, e.delete(t.Context(), listed.records[0].ID))
	wantFound(t, filled(t, e.file.folder, "A new migration"), "migration", filter{}, 10, "A new migration")
}
