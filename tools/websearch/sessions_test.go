package websearch

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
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
	s, now := sessions{t.TempDir()}, time.UnixMilli(1e12)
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
