package relevance

import (
	"strings"
	"testing"

	"github.com/mcpconform/mcpconform/internal/role/reply"
)

func TestResultsAreRecognisedInAnyForm(t *testing.T) {
	const opening = "this opening is long enough to be shared by two of the texts, "
	index := NewIndex()
	for i, d := range []Document{{"a", "refund"}, {"b", "a refund for an order"}, {"c", opening + "one"}, {"d", opening + "two"}} {
		index.Add(d, i+1)
	}
	for text, want := range map[string]string{
		`[{"id": 2}, {"id": 1}]`:                                   "b a",
		`[{"id": 9}, {"id": 2}, {"id": 2}, {"id": 1}]`:             " b  a",
		`[{"collection_id": 1, "id": 3}]`:                          "c",
		`[{"id": 1, "doc_id": 4}]`:                                 "d",
		`{"terms": ["x", "y", "z"], "hits": [{"id": 4}]}`:          "d",
		`{"ids": [[4, 2]]}`:                                        "d b",
		`[{"name": "zq3qz"}, {"name": "zq0qz"}]`:                   "d a",
		"Hits for refund: zq1qz, zq0qz":                            "b a",
		"Hits for refund:\n1. a refund for\n an order":             "b",
		"Hits for refund:\n- a refund for an order\n- refund":      "b a",
		"Hits for refund: none were refunded":                      "",
		"Hits for refund:\n" + opening + "two\n" + opening + "one": "d c",
	} {
		r := reply.New(map[string]any{"content": []any{map[string]any{"type": "text", "text": text}}})
		if got := strings.Join(index.OfReply(r, "refund", 1), " "); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}
