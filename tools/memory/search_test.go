package memory

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/ncruces/go-sqlite3"
)

func filled(t *testing.T, folder string, notes ...string) *engine {
	t.Helper()
	e := newEngine(folder)
	t.Cleanup(e.file.close)
	for _, note := range notes {
		_, err := e.store(t.Context(), note, 5, filter{})
		must(t, err)
	}
	return e
}

// first is the window of a search or a list that nothing cuts short.
func first(limit int) window { return window{limit: limit, bytes: math.MaxInt} }

func wantFound(t *testing.T, e *engine, query string, f filter, limit int, want ...string) {
	t.Helper()
	found, err := e.search(t.Context(), query, f, first(limit))
	var got []string
	for _, h := range found.records {
		got = append(got, h.Content)
	}
	if err != nil || !slices.Equal(got, want) {
		t.Errorf("%.60q: got %q, %v; want %q", query, got, err, want)
	}
}

func TestQueriesFindTheirNote(t *testing.T) {
	notes := map[string][]string{
		"Running the database migration": {"migrations", "run", "migrati*", "runni*", "RUNNING*", `"database migrations"`, `“the database”`,
			`"database migr"*`, `"database migr*"`, `"database`, "foo-database", "NOT database", "stems:database", "x\x00database", "What's a database? I don't know"},
		"To be or not to be":      {"to be", `"not to be"`},
		"Don won, with vitamin D": {"Don", "who won", "d"},
		"Café Łódź Straße Acme™":  {"cafe", "cafe\u0301", "CAFÉ", "lodz", "strasse", "ａｃｍｅ"},
		"nai\u0308ve Ёлка ΟΔΌΣ":   {"naïve", "naive", "елка", "οδος"},
		"snake_case C++ v1.22 🚀":  {"snake", "c++", "1.22", "🚀"},
		"我们用Redis做缓存，猫很可爱":        {"缓存", "猫", "redis", "Redis缓存", `"做缓存"`, "缓*", "我的猫叫什么名字"},
		"東京でデータベースを使う":            {"東京", "データベース", "ﾃﾞｰﾀ", "データベースサーバー", "東京の天気"},
		"テストケースの話":                {"ケース", "テスト"},
		"서울에서 만나요":                {"서울", "서울은"},
		"집은 멀다":                   {"집", "집에서"},
		"ฉันชอบกินข้าวผัด":        {"ข้าว"},
		"हिन्दी भाषा":             {"भाषा"},
	}
	e := filled(t, t.TempDir())
	for note := range notes {
		_, err := e.store(t.Context(), note, 5, filter{})
		must(t, err)
	}
	for note, queries := range notes {
		for _, query := range queries {
			wantFound(t, e, query, filter{}, 10, note)
		}
	}
	for _, query := range []string{`"migration database"`, `"running database"`, `"migra"`, "mi*x", "the zebra", "zebra isn't", "京都", "부산에서", `"भाष"`, `"`, "*", `""*`, "\x00", "(^-)"} {
		wantFound(t, e, query, filter{}, 10)
	}
}

func TestNamesOutrankTheirParts(t *testing.T) {
	for query, notes := range map[string][]string{ // the first is wanted, and would lose a tie
		"C++":                  {"Prefers C++ there", "Prefers C# there", "vitamin C"},
		`"C++"`:                {"Prefers C++ there", "vitamin C"},
		"c#":                   {"Prefers C# there", "Prefers C++ there", "vitamin C"},
		"nodejs":               {"runs on Node.js", "a node"},
		"node.js":              {"runs on NodeJS", "a leaf"},
		"3.11":                 {"Python 3.11", "Python 11.3", "room 311"},
		"user":                 {"getUserById is slow"},
		"http client":          {"newHTTPClient leaks"},
		"getUserById":          {"get_user_by_id is slow", "get a user"},
		"get_user_by_id":       {"getUserById is slow", "get a user"},
		"postgresql":           {"PostgreSQL16"},
		"java":                 {"Java it is", "JavaScript"},
		"to-do":                {"things to do"},
		"what happens in May?": {"Holiday in May"},
		"Will's birthday":      {"Will has his birthday", "my birthday"},
		"Will I need a visa?":  {"get a visa", "it will need rain, will it not"},
		"IT job":               {"an IT job", "a job"},
	} {
		found, err := filled(t, t.TempDir(), notes...).search(t.Context(), query, filter{}, first(1))
		hits := found.records
		if err != nil || len(hits) == 0 || hits[0].Content != notes[0] {
			t.Errorf("%q: got %v, %v; want %q", query, hits, err, notes[0])
		}
	}
	wantFound(t, filled(t, t.TempDir(), "getUser is slow"), `"slow get"`, filter{}, 1)
}

func TestOrderInTinyStores(t *testing.T) {
	for name, test := range map[string]struct {
		query string
		best  []string // stored in this order, so that a tie would reverse it
	}{
		"more terms":        {"red fox", []string{"red fox", "red hen"}},
		"rare over common":  {"red fox", []string{"old fox", "red hen", "red old hen"}},
		"all over one rare": {"red fox owl", []string{"red fox", "big owl", "red old hen", "one big old fox"}},
		"repeats":           {"red", []string{"red red", "red hen"}},
		"shorter":           {"red", []string{"red", "red hen"}},
	} {
		t.Run(name, func(t *testing.T) {
			wantFound(t, filled(t, t.TempDir(), test.best...), test.query, filter{}, 10, test.best...)
		})
	}
}

func TestTiesGoToTheNewerAndImportanceLifts(t *testing.T) {
	e := filled(t, t.TempDir())
	id, err := e.store(t.Context(), "red one", 5, filter{})
	must(t, err)
	wantFound(t, filled(t, e.file.folder, "red two"), "red", filter{}, 10, "red two", "red one")
	for _, step := range []struct {
		importance int
		first      string
	}{{6, "red one"}, {5, "red two"}} {
		_, err = e.update(t.Context(), id, change{importance: step.importance})
		must(t, err)
		wantFound(t, e, "red", filter{}, 1, step.first)
	}
}

func TestFiltersComeBeforeTheLimit(t *testing.T) {
	e := filled(t, t.TempDir(), "red")
	execute(t, e, fmt.Sprintf(`WITH RECURSIVE n (i) AS (VALUES (0) UNION ALL SELECT i + 1 FROM n WHERE i < %d)
		INSERT INTO memories (content, project) SELECT 'hen', 'large' FROM n;
		INSERT INTO memories (content, category, project) VALUES ('red a', 'general', 'large'), ('red b c', 'lesson', 'small'), ('red d e f', 'context', 'small')`, fewMemories))
	wantFound(t, e, "red", filter{project: "large"}, 1, "red a")
	wantFound(t, e, "red", filter{category: "lesson"}, 1, "red b c")
	wantFound(t, e, "red", filter{"context", "small"}, 1, "red d e f")
	wantFound(t, e, "red", filter{project: "Small"}, 1)
}

func TestNoQueryIsAnError(t *testing.T) {
	e := filled(t, t.TempDir(), "red fox", "!!!")
	var many strings.Builder
	for i := range 10_000 {
		fmt.Fprintf(&many, "w%d ", i)
	}
	for _, query := range []string{many.String(), `"` + many.String() + `"*`, strings.Repeat("é", 40_000) + "*"} {
		wantFound(t, e, query+" fox", filter{}, 10, "red fox")
	}
	pieces := strings.Split("\"|*|'|\x00|\xff|\u0301|\ufe0f| |(|)|:|^|-|+|{|NEAR|AND|red|t|猫|の|ー|＂|™|ʼ|\ufdfa", "|")
	random := rand.New(rand.NewPCG(1, 1))
	for range 500 {
		query := "."
		for range 8 {
			query += pieces[random.IntN(len(pieces))]
		}
		if _, err := e.search(t.Context(), query, filter{}, first(1)); err != nil {
			t.Errorf("%q: %v", query, err)
		}
	}
}

func TestCancellingEndsASearchMidway(t *testing.T) {
	e := filled(t, t.TempDir(), "red fox", "red hen")
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	rows := 0
	must(t, e.file.conn.Trace(sqlite3.TRACE_ROW, func(_ sqlite3.TraceEvent, stmt, _ any) error {
		if s, ok := stmt.(*sqlite3.Stmt); ok && strings.Contains(s.SQL(), "hits(") {
			rows++
			cancel()
		}
		return nil
	}))
	if _, err := e.search(ctx, "red fox", filter{}, first(10)); !errors.Is(err, context.Canceled) || rows != 1 {
		t.Errorf("got %v after %d rows; want a cancellation after one", err, rows)
	}
	wantFound(t, e, "fox", filter{}, 10, "red fox")
}
