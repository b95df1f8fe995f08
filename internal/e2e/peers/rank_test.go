package peers

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/mcpconform/mcpconform"
	"github.com/mcpconform/mcpconform/internal/testkit"
	"github.com/mcpconform/mcpconform/internal/testkit/product"
)

// saveCranfield writes the collection in the forms that rank reads, and a scenario for it.
func saveCranfield(t *testing.T) (scenario string) {
	t.Helper()
	c := loadCranfield(t)
	var documents, queries, qrels bytes.Buffer
	for _, id := range slices.Sorted(maps.Keys(c.Docs)) {
		must(t, json.NewEncoder(&documents).Encode(map[string]any{"id": id, "text": c.Docs[id]}))
	}
	for i, q := range c.Queries {
		must(t, json.NewEncoder(&queries).Encode(map[string]any{"id": i + 1, "text": q.Query}))
		for _, id := range q.Relevant {
			fmt.Fprintf(&qrels, "%d 0 %s 1\n", i+1, id)
		}
	}
	dir := t.TempDir()
	for name, data := range map[string][]byte{
		"documents.jsonl": documents.Bytes(), "queries.jsonl": queries.Bytes(), "qrels.txt": qrels.Bytes(),
		"cranfield.txtar": []byte("# The abstracts answer the questions.\nconnect\nrank -qrels qrels.txt -golden scores documents.jsonl queries.jsonl\n"),
	} {
		must(t, os.WriteFile(filepath.Join(dir, name), data, 0o600))
	}
	return filepath.Join(dir, "cranfield.txtar")
}

// halfHeard is the reference server as it would rank if it overlooked all but the first six words of a query.
const halfHeard = `version: 1
env: {MCPCONFORM_DATA: $DATA, MCPCONFORM_ROOT: $WORK}
roles:
  ranking:
    add: {tool: store_memory, args: '{content: $text}'}
    query: {tool: search_memory, args: '{query: ($query | split(" ")[:6] | join(" ")), limit: $limit}'}
`

func TestRankScoresCranfieldAsTheBenchmarkDoesAndCatchesAWorseRanking(t *testing.T) {
	testkit.SkipUnlessFull(t)
	cfg := mcpconform.Config{
		Command: []string{product.Build(t, product.Server), "--tools", "memory"}, Revision: "2025-11-25",
		Paths: []string{saveCranfield(t)}, Golden: t.TempDir(), Update: true,
	}
	rep, err := mcpconform.Run(t.Context(), cfg)
	must(t, err)
	golden, err := os.ReadFile(filepath.Join(cfg.Golden, "cranfield", "scores.json"))
	if err != nil {
		t.Fatalf("%v; the results are %+v", err, rep.Results)
	}
	var scores struct{ NDCG float64 }
	must(t, json.Unmarshal(golden, &scores))
	want := cranfieldScorer(t)()
	t.Logf("nDCG@10 is %.4f through the role, and %.4f in the benchmark", scores.NDCG, want)
	if math.Abs(scores.NDCG-want) > 0.00005 {
		t.Error("want the same")
	}

	cfg.Update = false
	cfg.Profile = filepath.Join(t.TempDir(), "profile.yaml")
	must(t, os.WriteFile(cfg.Profile, []byte(halfHeard), 0o600))
	rep, err = mcpconform.Run(t.Context(), cfg)
	must(t, err)
	res := rep.Results[0]
	if res.Outcome != mcpconform.Fail || !strings.Contains(res.Findings[0].Message, "the queries that got worse") {
		t.Fatalf("the worse ranking was not caught: %+v", res)
	}
	t.Log(res.Findings[0].Message)
}
