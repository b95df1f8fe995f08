package roles

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/mcpconform/mcpconform"
	"github.com/mcpconform/mcpconform/internal/text/textfile"
)

const (
	rankDocuments = `{"id": 1, "text": "refund"}
{"id": 2, "text": "how to get a refund for an order that came broken"}
{"id": 3, "text": "how long shipping takes for an order"}
{"id": 4, "text": "shipping abroad"}
`
	rankQueries = `{"id": "q1", "text": "refund broken"}
{"id": "q2", "text": "shipping"}
`
	rankQrels = "query-id\tcorpus-id\tscore\nq1\t2\t1\nq2\t3\t1\n"

	// storedScores stands for the goldens that users have, so it must never change. BM25
	// puts q1's document first, and q2's second, which counts 1/log2(3).
	storedScores = `{
  "mrr": 0.75,
  "ndcg": 0.8155,
  "queries": {
    "q1": {
      "mrr": 1,
      "ndcg": 1,
      "recall": 1
    },
    "q2": {
      "mrr": 0.5,
      "ndcg": 0.6309,
      "recall": 1
    }
  },
  "recall": 1
}
`
)

// rankConfig saves a scenario with one rank command, and beside it a collection as an editor on Windows would.
func rankConfig(t *testing.T, store, flags string) mcpconform.Config {
	t.Helper()
	dir := t.TempDir()
	files := map[string]string{"help.txtar": "# The help pages are found.\nconnect\nrank -qrels qrels.tsv " + flags + " documents.jsonl queries.jsonl\n"}
	for name, text := range map[string]string{"documents.jsonl": rankDocuments, "queries.jsonl": rankQueries, "qrels.tsv": rankQrels} {
		files[name] = "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n") + "\r\n"
	}
	for name, text := range files {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	cfg := rankingRole().config(t, design{name: store, profile: notesEnv + notesBinding})
	cfg.Run = ""
	cfg.Paths = []string{filepath.Join(dir, "help.txtar")}
	cfg.Golden = filepath.Join(dir, "golden")
	return cfg
}

func goldenOf(cfg mcpconform.Config) string { return filepath.Join(cfg.Golden, "help", "scores.json") }

func TestRankWritesTheSameGoldenWhateverTheFormOfTheReplies(t *testing.T) {
	runs := newOverlap(t)
	for i, store := range []string{"BM25", "prose that echoes the query", "a lagging index"} {
		runs.start(store, i == 0, func(t *testing.T) {
			cfg := rankConfig(t, store, "-golden scores")
			cfg.Update = true
			res := run(t, cfg).Results[0]
			got, err := os.ReadFile(goldenOf(cfg))
			if err != nil || string(got) != storedScores {
				t.Errorf("%s\nthe golden is %s (%v)", describe(res), got, err)
			}
		})
	}
	runs.wait()
}

func TestRankHoldsScoresToAFloorAndAGolden(t *testing.T) {
	runs := newOverlap(t)
	// Substrings miss q1, and put q2's document first.
	for _, c := range []struct{ store, flags, want string }{
		{"BM25", "-golden scores -tolerance 0", `^pass`},
		{"BM25", "-floor '{ndcg: 0.8155, recall: 1}'", `^pass`},
		{"BM25", "-floor '{mrr: 0.8}'", `(?s)^fail.*MRR@10 is 0.7500, below the floor of 0.8000; the queries below it: q2 `},
		{"BM25", "-floor '{map: 0.8}'", `want numbers for any of ndcg`},
		{"BM25", "-golden scores -tolerance 5", `want a number from 0 to below 1`},
		{"BM25", "-golden other", `(?s)^fail.*--update`},
		{"substrings in memory", "-golden scores", `(?s)^fail.*nDCG@10 is 0.5000, below the golden value of 0.8155 by more than 0.01; the queries that got worse: q1 `},
		{"substrings in memory", "-golden scores -tolerance 0.5", `^pass`},
	} {
		runs.start(c.store+" "+c.flags, false, func(t *testing.T) {
			cfg := rankConfig(t, c.store, c.flags)
			if err := textfile.Write(goldenOf(cfg), []byte(storedScores)); err != nil {
				t.Fatal(err)
			}
			got := describe(run(t, cfg).Results[0])
			if !regexp.MustCompile(c.want).MatchString(got) {
				t.Errorf("want %q, got %s", c.want, got)
			}
		})
	}
	runs.wait()
}
