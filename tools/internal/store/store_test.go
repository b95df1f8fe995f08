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
