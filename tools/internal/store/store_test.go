package store_test

import (
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/sourcegraph/conc"

	"github.com/mcpconform/mcpconform/tools/internal/store"
)

func TestRacingOpenersShareOnePrivateFile(t *testing.T) {
	folder := filepath.Join(t.TempDir(), "new folder #1")
	var openers conc.WaitGroup
	for range 4 {
		openers.Go(func() {
			conn, err := store.Open(folder, "a.db", nil)
			if err == nil {
				err = errors.Join(store.UseWAL(t.Context(), conn), conn.Exec("CREATE VIRTUAL TABLE IF NOT EXISTS t USING fts5 (x)"), conn.Close())
			}
			if err != nil {
				t.Error(err)
			}
		})
	}
	openers.Wait()
	path := filepath.Join(folder, "a.db")
	if data, err := os.ReadFile(path); err != nil || len(data) < 100 || data[18] != 2 {
		t.Errorf("the header does not say WAL: %v", err)
	}
	if info, err := os.Stat(path); err != nil || runtime.GOOS != "windows" && info.Mode().Perm() != 0o600 {
		t.Errorf("got %v, %v; want a private file", info, err)
	}
}

func TestTheFilesBesideADatabaseArePrivate(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("a file has its folder's rights on Windows")
	}
	for mode, suffixes := range map[string][]string{"wal": {"-wal", "-shm"}, "persist": {"-journal"}} {
		folder := filepath.Join(t.TempDir(), "100% a ?folder")
		for _, round := range []string{"new", "left readable by all"} {
			conn, err := store.Open(folder, "a.db", nil)
			if err != nil {
				t.Fatal(err)
			}
			defer conn.Close()
			if err := conn.Exec("PRAGMA journal_mode = " + mode + "; CREATE TABLE IF NOT EXISTS t (x); INSERT INTO t VALUES (1)"); err != nil {
				t.Fatal(err)
			}
			for _, suffix := range suffixes {
				path := filepath.Join(folder, "a.db"+suffix)
				info, err := os.Stat(path)
				if err != nil || info.Mode().Perm() != 0o600 {
					t.Errorf("%s, %s: got %v, %v; want a private file", suffix, round, info, err)
				}
				if err := os.Chmod(path, 0o644); err != nil {
					t.Fatal(err)
				}
			}
		}
	}
}

func TestOpenNeedsAFolder(t *testing.T) {
	if _, err := store.Open("", "a.db", nil); !errors.Is(err, store.ErrNoFolder) || store.Damaged(err) {
		t.Errorf("got %v; want ErrNoFolder", err)
	}
}

func TestTextIsADamagedDatabase(t *testing.T) {
	folder := t.TempDir()
	if err := os.WriteFile(filepath.Join(folder, "a.db"), []byte(strings.Repeat("text ", 200)), 0o600); err != nil {
		t.Fatal(err)
	}
	conn, err := store.Open(folder, "a.db", nil)
	if err == nil {
		err = errors.Join(store.UseWAL(t.Context(), conn), conn.Close())
	}
	if !store.Damaged(err) {
		t.Errorf("got %v; want damage", err)
	}
}
