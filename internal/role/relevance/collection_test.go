package relevance

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/mcpconform/mcpconform/internal/role/reply"
)

func TestDocumentsAreReadAsUsersSaveThem(t *testing.T) {
	for text, want := range map[string]string{
		"{\"id\": \"a\", \"text\": \"x\"}\r\n\r\n{\"id\": \"b\", \"text\": \"\"}": `[{"a" "x"} {"b" ""}]`,
		"\t{\"id\": 12345678901234567890, \"contents\": \"x\"} \n":                `[{"12345678901234567890" "x"}]`,
		`{"id": 0, "text": "x"}`:                                  `[{"0" "x"}]`,
		`{"_id": "a", "title": "T", "text": "x", "metadata": {}}`: `[{"a" "T\nx"}]`,
		"\n":                         "the file is empty",
		`[{"id": "a", "text": "x"}]`: "line 1 is not a JSON object",
		"\n{\"text\": \"x\"}":        `line 2 has no "id"`,
		`{"id": "a", "text": ["x"]}`: `line 1 has no "text"`,
		"{\"id\": 1, \"text\": \"x\"}\n{\"id\": \"1\", \"text\": \"y\"}": `lines 1 and 2 both have the id "1"`,
	} {
		documents, err := ParseDocuments([]byte(text))
		if got := fmt.Sprintf("%q %v", documents, err); !strings.Contains(got, want) {
			t.Errorf("%q: got %s, want %s", text, got, want)
		}
	}
}

func TestQueriesCarryTheirJudgments(t *testing.T) {
	for text, want := range map[string]string{
		`{"query": "x", "relevant": ["a", 7]}`:                 "[{1 x map[7:1 a:1]}]",
		`{"id": 5, "text": "x", "relevant": {"a": 2, "b": 0}}`: "[{5 x map[a:2 b:0]}]",
		`{"text": "x", "relevant": "a"}`:                       "must be a list",
		`{"text": "x", "relevant": {"a": "high"}}`:             "must be a list",
	} {
		queries, err := ParseQueries([]byte(text))
		if got := fmt.Sprint(queries, err); !strings.Contains(got, want) {
			t.Errorf("%q: got %s, want %s", text, got, want)
		}
	}
}

func TestQrelsAreReadAsUsersSaveThem(t *testing.T) {
	for text, want := range map[string]string{
		"7 0 a 1\r\n\r\n7  Q0  b   2 \r\n8 0 c 1":     "map[a:1 b:2] <nil>",
		"query-id\tcorpus-id\tscore\r\n7\ta\t1\r\n":   "map[a:1] <nil>",
		"query id\tdocument id\tgrade\n7\tmy note\t2": "map[my note:2] <nil>",
		"# judged in May\n7\t0\ta\t-1":                "map[a:-1] <nil>",
		"7 0 a 1\n7 0 b high":                         "line 2 is not",
		"7 0 a NaN":                                   "line 1 is not",
		"7 Q0 a 1 12.5 run":                           "line 1 is not",
	} {
		queries := []Query{{ID: "7", Grades: map[string]float64{}}}
		err := AddQrels(queries, []byte(text))
		if got := fmt.Sprint(queries[0].Grades, " ", err); !strings.Contains(got, want) {
			t.Errorf("%q: got %s, want %s", text, got, want)
		}
	}
}

func TestJudgmentsMustFitTheDocuments(t *testing.T) {
	for id, want := range map[string]string{"a": "[{1  map[a:1]}] <nil>", "doc-a": "name none of the documents"} {
		queries := []Query{{ID: "1", Grades: map[string]float64{"a": 1}}, {ID: "2", Grades: map[string]float64{"a": 0}}}
		if got := fmt.Sprint(Judged(queries, []Document{{ID: id}})); !strings.Contains(got, want) {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

// Whatever files are accepted give scores from 0 to 1.
func FuzzCollection(f *testing.F) {
	f.Add(`{"id": "a", "text": "x"}`, `{"id": 7, "text": "x", "relevant": {"a": 2}}`, "7 0 b 1\r\n")
	f.Add(`{"id": "a", "text": "x"}`, `{"text": "x"}`, "1 a 1.7e308\n1 b 1.7e308")
	f.Fuzz(func(t *testing.T, documentFile, queryFile, qrelFile string) {
		documents, documentsErr := ParseDocuments([]byte(documentFile))
		queries, queriesErr := ParseQueries([]byte(queryFile))
		if errors.Join(documentsErr, queriesErr, AddQrels(queries, []byte(qrelFile))) != nil {
			return
		}
		index := NewIndex()
		for _, d := range documents {
			index.Add(d, nil)
		}
		results := index.OfReply(reply.New(map[string]any{"text": documentFile}), "", 0)
		queries, _ = Judged(queries, documents) // with an error there are none
		for _, q := range queries {
			s := q.Score(results)
			if !(min(s.NDCG, s.MRR, s.Recall) >= 0 && max(s.NDCG, s.MRR, s.Recall) <= 1+1e-9) {
				t.Errorf("%v scores %+v", q, s)
			}
		}
	})
}
