package peers

import (
	"encoding/json"
	"maps"
	"math"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/mcpconform/mcpconform/internal/testkit/product"
)

// cranfield is Cyril Cleverdon's collection of abstracts, questions and relevance judgments.
type cranfield struct {
	Docs    map[string]string
	Queries []struct {
		Query    string
		Relevant []string
	}
}

func loadCranfield(tb testing.TB) (c cranfield) {
	tb.Helper()
	dir := os.Getenv("MCPCONFORM_TEST_DATA")
	if dir == "" {
		tb.Skip("MCPCONFORM_TEST_DATA is unset; it names the folder that holds cranfield.jsonl")
	}
	data, err := os.ReadFile(filepath.Join(dir, "cranfield.jsonl"))
	must(tb, err)
	must(tb, json.Unmarshal(data, &c))
	return c
}

func driveMemory(tb testing.TB, server, data string) *driver {
	tb.Helper()
	return drive(tb, nil, server, "--tools", "memory", "--data", data)
}

type memory struct{ ID, Content string }

func storeMemory(d *driver, content string) string {
	d.tb.Helper()
	id, _ := member[string](structured(d.call("store_memory", arguments{"content": content})), "id")
	return id
}

// structured cuts a reply down to its structured content, which has an id of its own.
func structured(reply []byte) []byte {
	content, _ := member[json.RawMessage](reply, "structuredContent")
	return content
}

// cranfieldScorer stores the abstracts, and returns what asks every question and gives the mean nDCG@10.
func cranfieldScorer(tb testing.TB) func() float64 {
	c := loadCranfield(tb)
	d := driveMemory(tb, product.Build(tb, product.Server), tb.TempDir())
	names := map[string]string{}
	for _, name := range slices.Sorted(maps.Keys(c.Docs)) {
		if c.Docs[name] != "" { // an empty abstract still counts against us where it is judged relevant
			names[storeMemory(d, c.Docs[name])] = name
		}
	}
	return func() (mean float64) {
		for _, q := range c.Queries {
			results, _ := member[[]memory](d.call("search_memory", arguments{"query": q.Query, "limit": 10}), "results")
			var gain, ideal float64
			for i := range 10 {
				discount := 1 / math.Log2(float64(i+2))
				if i < len(results) && slices.Contains(q.Relevant, names[results[i].ID]) {
					gain += discount
				}
				if i < len(q.Relevant) {
					ideal += discount
				}
			}
			mean += gain / ideal / float64(len(c.Queries))
		}
		return mean
	}
}

func TestMemoryRanksCranfieldWell(t *testing.T) {
	got := cranfieldScorer(t)()
	t.Logf("nDCG@10 is %.4f", got)
	if !(got >= 0.39) {
		t.Error("want at least 0.39")
	}
}

func BenchmarkMemoryCranfield(b *testing.B) {
	score := cranfieldScorer(b)
	var got float64
	for b.Loop() {
		got = score()
	}
	b.ReportMetric(got, "nDCG@10")
}
