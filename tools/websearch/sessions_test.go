package websearch

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/mcpconform/mcpconform/tools/internal/store"
)

func TestSessionsSurviveARestart(t *testing.T) {
	data := filepath.Join(t.TempDir(), "data")
	text, _ := call(t.Context(), t, serve(t, data), "listSessions", nil)
	if _, err := os.Stat(data); err == nil || text != "[]" {
		t.Errorf("before any search: got %s, and the folder gives %v", text, err)
	}
	for range 2 {
		call(t.Context(), t, serve(t, data), "search", arguments{"query": play{Out: success}.String()})
	}
	if text, _ := call(t.Context(), t, serve(t, data), "listSessions", nil); !strings.Contains(text, "\"turnCount\": 2,\n    \"totalCostUsd\": 0.5") {
		t.Errorf("got %s", text)
	}
}

func TestAnAnswerOutlivesADamagedList(t *testing.T) {
	data := t.TempDir()
	must(t, os.WriteFile(filepath.Join(data, sessionFile), []byte(strings.Repeat("junk", 100)), 0o600))
	s := serve(t, data)
	if text, result := call(t.Context(), t, s, "search", arguments{"query": play{Out: success}.String()}); text != "é 日本" || result.Meta.AdditionalFields["sessionNotRecorded"] == nil {
		t.Errorf("got %+v", result)
	}
	if text, _ := call(t.Context(), t, s, "listSessions", nil); !strings.Contains(text, "damaged") {
		t.Errorf("got %s", text)
	}
}

func TestSessionsAreEvictedAndExpire(t *testing.T) {
	s := sessions{t.TempDir()}
	now := time.UnixMilli(1e12)
	for i := range maxSessions {
		must(t, s.record(fmt.Sprint(i), "m", 1, now))
	}
	for _, id := range []string{"0", "new", "no id"} {
		must(t, s.record(id, "n", 1, now.Add(time.Second)))
	}
	list, err := s.list(now)
	must(t, err)
	if len(list) != maxSessions || list[maxSessions-1].ID != "2" {
		t.Errorf("got %v", list)
	}
	list, err = s.list(now.Add(maxIdle + time.Millisecond))
	must(t, err)
	if diff := cmp.Diff([]session{{"new", "n", 1e12 + 1000, 1e12 + 1000, 1, 1}, {"0", "n", 1e12, 1e12 + 1000, 2, 2}}, list); diff != "" {
		t.Error(diff)
	}
}

func TestWritersShareTheFolder(t *testing.T) {
	s := sessions{t.TempDir()}
	var writers sync.WaitGroup
	for range 8 {
		writers.Go(func() {
			if err := s.record("a", "m", 1, time.Now()); err != nil {
				t.Error(err)
			}
		})
	}
	writers.Wait()
	if list, err := s.list(time.Now()); err != nil || len(list) != 1 || list[0].Turns != 8 {
		t.Errorf("got %v, %v", list, err)
	}
}

// fromSample copies a file that is never made again: it stands for those that users have.
func fromSample(t *testing.T) (s sessions, path string) {
	s = sessions{t.TempDir()}
	path = filepath.Join(s.folder, sessionFile)
	sample, err := os.ReadFile("testdata/version1.db")
	must(t, err)
	must(t, os.WriteFile(path, sample, 0o600))
	return s, path
}

func TestVersion1StillWorks(t *testing.T) {
	s, _ := fromSample(t)
	now := time.UnixMilli(1e12 + 5000)
	must(t, s.record("first", "opus", 1, now))
	list, err := s.list(now)
	must(t, err)
	if diff := cmp.Diff([]session{{"first", "opus", 1e12, 1e12 + 5000, 2, 1.25}, {"second", "haiku", 1e12 + 1000, 1e12 + 2000, 2, 0.5}}, list); diff != "" {
		t.Error(diff)
	}
}

func TestUnusableFilesAreLeftUntouched(t *testing.T) {
	for sql, want := range map[string]string{"PRAGMA user_version = 99": "later version", "PRAGMA application_id = 7": "another program"} {
		s, path := fromSample(t)
		conn, err := store.Open(s.folder, sessionFile, nil)
		must(t, err)
		must(t, errors.Join(conn.Exec(sql), conn.Close()))
		before, err := os.ReadFile(path)
		must(t, err)
		_, listed := s.list(time.Now())
		for _, err := range []error{listed, s.record("a", "m", 1, time.Now())} {
			if err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), path) {
				t.Errorf("%s: got %v; want the path and %q", sql, err, want)
			}
		}
		if after, _ := os.ReadFile(path); !bytes.Equal(before, after) {
			t.Errorf("%s: the file changed", sql)
		}
	}
}
