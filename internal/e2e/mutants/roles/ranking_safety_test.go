package roles

import (
	"encoding/json"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/mcpconform/mcpconform"
	"github.com/mcpconform/mcpconform/internal/testkit"
	"github.com/mcpconform/mcpconform/internal/testkit/fake"
	"github.com/mcpconform/mcpconform/internal/testkit/product"
	"github.com/mcpconform/mcpconform/internal/text/jsonval"
)

// outsideStore runs a design whose profile does not move its store, and returns the file of that store.
func outsideStore(t *testing.T, name, profile string, texts ...string) (cfg mcpconform.Config, file string) {
	t.Helper()
	var notes []note
	for i, text := range texts {
		notes = append(notes, note{ID: i + 1, Text: text})
	}
	file = filepath.Join(t.TempDir(), "notes.json")
	if err := os.WriteFile(file, jsonOf(t, notes), 0o600); err != nil {
		t.Fatal(err)
	}
	cfg = rankingRole().config(t, design{name: name, profile: profile})
	cfg.Revision = "all"
	cfg.Env = []string{"NOTES=" + file, "NOTES_LOG=" + file + ".log"}
	return cfg, file
}

func jsonOf(t *testing.T, v any) []byte {
	t.Helper()
	data, err := json.Marshal(v)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

// writes returns the calls that added or removed a note.
func writes(file string) []string {
	log, _ := os.ReadFile(file + ".log") // there is none without a write
	return strings.Fields(string(log))
}

func wantAllSkipped(t *testing.T, rep *mcpconform.Report, why string) {
	t.Helper()
	said := strings.Join(rep.Notes, "\n")
	for _, res := range rep.Results {
		said += "\n" + res.Reason
		if res.Outcome != mcpconform.Skip {
			t.Error(describe(res))
		}
	}
	if len(rep.Results) == 0 || !regexp.MustCompile(why).MatchString(said) {
		t.Errorf("want skips that say %q, got %.600s", why, said)
	}
}

func TestAStoreThatHasNotesIsNeverWrittenTo(t *testing.T) {
	runs := newOverlap(t)
	for i, name := range []string{"all the words", "BM25", "the nearest vectors", "vectors in prose", "prose that echoes the query"} {
		runs.start(name, i == 0, func(t *testing.T) {
			cfg, file := outsideStore(t, name, notesBinding, "Buy milk for Kim")
			wantAllSkipped(t, run(t, cfg), "already holds documents")
			if got := writes(file); len(got) > 0 {
				t.Errorf("the store got %q", got)
			}
		})
	}
	runs.wait()
}

func TestAnEmptyStoreElsewhereGetsOneMarkerAndLosesItAgain(t *testing.T) {
	runs := newOverlap(t)
	for _, name := range []string{"BM25", "prose that echoes the query", "a lagging index"} {
		runs.start(name, false, func(t *testing.T) {
			cfg, file := outsideStore(t, name, notesBinding)
			wantAllSkipped(t, run(t, cfg), `stored outside \$DATA`)
			left, err := os.ReadFile(file)
			if got := writes(file); err != nil || string(left) != "[]" || !slices.Equal(got, []string{"add", "remove"}) {
				t.Errorf("the store got %q, and holds %s (%v)", got, left, err)
			}
		})
	}
	runs.wait()
}

func TestNothingIsStoredWithoutAProfile(t *testing.T) {
	testkit.SkipUnlessFull(t)
	cfg, file := outsideStore(t, "BM25", "")
	cfg.Run = "^(ranking|paging)/"
	wantAllSkipped(t, run(t, cfg), "no tool that may be called")
	if got := writes(file); len(got) > 0 {
		t.Errorf("the store got %q", got)
	}
}

// calledTools runs a server in this process, and returns the names of the tools that were called.
func calledTools(t *testing.T, server fake.Behaviour, cfg mcpconform.Config) (*mcpconform.Report, []string) {
	t.Helper()
	var mu sync.Mutex
	called := map[string]bool{}
	cfg.Revision = "2025-11-25"
	cfg.URL = fake.Listen(t.Cleanup, server, fake.Before(func(r *fake.Request) {
		mu.Lock()
		defer mu.Unlock()
		if r.Method() == "tools/call" {
			called[jsonval.String(r.Param("name"))] = true
		}
	})) + "/mcp"
	rep := run(t, cfg)
	mu.Lock()
	defer mu.Unlock()
	return rep, slices.Sorted(maps.Keys(called))
}

func TestNothingIsStoredInAServerThatTheRunnerDidNotStart(t *testing.T) {
	fill := "  paging:\n    notes: {tool: list_notes, args: '{offset: $offset}', fill: true}\n"
	profile := saveProfile(t, "version: 1\n"+notesEnv+notesBinding+fill)
	rep, called := calledTools(t, noteStore{}.server(), mcpconform.Config{Run: "^(ranking|paging)/any/", Profile: profile})
	wantAllSkipped(t, rep, "takes -- COMMAND")
	if len(called) > 0 {
		t.Errorf("%q was called", called)
	}
}

func TestPagingCallsOnlyTheToolsThatAreAllowed(t *testing.T) {
	server := fake.All(byCursor(5, nil), func(s *fake.Server) {
		unmarked := s.Tools[0]
		unmarked.Name = "list_and_mark_read"
		unmarked.Extra = fake.Object{"inputSchema": unmarked.Extra["inputSchema"]}
		serving(s.Tools[0], unmarked)(s)
	})
	for want, cfg := range map[string]mcpconform.Config{
		"":                   {},
		"list_tickets":       {CallReadOnly: true},
		"list_and_mark_read": {Call: []string{"list_and_mark_read"}},
	} {
		cfg.Run = "^paging/any/limit"
		_, called := calledTools(t, server, cfg)
		if got := strings.Join(called, " "); got != want {
			t.Errorf("the tools called are %q, want %q", got, want)
		}
	}
}

func TestDraftsForPlainListsAndStoresRunUnedited(t *testing.T) {
	plain := map[string][]string{
		"paging":  {"opaque cursor", "keyset cursor", "page token", "connection with edges", "pages from 0", "nested arguments", "offset and total", "a list that is filled, and lags"},
		"ranking": {"substrings in memory"},
	}
	runs := newOverlap(t)
	for _, r := range roles() {
		for _, d := range r.legal {
			if !slices.Contains(plain[r.name], d.name) {
				continue
			}
			runs.start(d.name, false, func(t *testing.T) {
				cfg := r.config(t, d)
				drafted, err := exec.CommandContext(t.Context(), product.Build(t, product.Runner), append([]string{"profile", "--"}, cfg.Command...)...).Output()
				if err != nil {
					t.Fatal(err)
				}
				t.Logf("%s", drafted)
				cfg.CallReadOnly = false
				cfg.Profile = saveProfile(t, string(drafted))
				checkLegal(t, d, run(t, cfg))
			})
		}
	}
	runs.wait()
}
