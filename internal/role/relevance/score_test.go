package relevance

import (
	"fmt"
	"math"
	"strings"
	"testing"
)

func TestScoresMatchThoseWorkedOutByHand(t *testing.T) {
	type grades = map[string]float64
	twelve := grades{}
	for _, id := range strings.Split("abcdefghijkl", "") {
		twelve[id] = 1
	}
	for _, c := range []struct {
		name    string
		grades  grades
		results string // one letter each
		want    Scores
	}{
		{"first", grades{"a": 1}, "ab", Scores{1, 1, 1}},
		{"third", grades{"a": 1}, "xya", Scores{0.5, 0.33333, 1}},
		{"no results", grades{"a": 1}, "", Scores{}},
		{"eleventh", grades{"a": 1}, "nopqrstuvwa", Scores{}},
		{"one of two", grades{"a": 1, "b": 1}, "xb", Scores{0.63093 / 1.63093, 0.5, 0.5}},
		{"grades are gains", grades{"a": 3, "b": 1, "c": 2}, "bca", Scores{(1 + 1.26186 + 1.5) / (3 + 1.26186 + 0.5), 1, 1}},
		{"grades of 0 and below", grades{"a": 0, "b": -1, "c": 1}, "abc", Scores{0.5, 0.33333, 1}},
		{"more relevant than places", twelve, "abcdefghijkl", Scores{1, 1, 0.83333}},
	} {
		got := Query{Grades: c.grades}.Score(strings.Split(c.results, ""))
		if !(math.Abs(got.NDCG-c.want.NDCG)+math.Abs(got.MRR-c.want.MRR)+math.Abs(got.Recall-c.want.Recall) < 1e-4) {
			t.Errorf("%s: got %+v, want %+v", c.name, got, c.want)
		}
	}
}

func TestShortfallNamesTheQueriesThatLostMost(t *testing.T) {
	queries := []Query{{ID: "a"}, {ID: "b"}, {ID: "c"}}
	summary := func(a, b, c float64) any { return Summary(queries, []Scores{{NDCG: a}, {NDCG: b}, {NDCG: c}}) }
	golden := summary(0.9, 0.9, 0.3)
	for _, c := range []struct {
		got       any
		tolerance float64
		want      string
	}{
		{summary(0.9, 0.9, 0.3), 0, ""},
		{summary(1, 1, 1), 0, ""},
		{summary(0.6, 0.9, 0.3), 0.1, ""},
		{summary(0.8, 0.3, 0.4), 0.1, "nDCG@10 is 0.5000, below the golden of 0.7000 by more than 0.1; the queries that got worse: b, a"},
	} {
		if got, _ := Shortfall(queries, c.got, golden, c.tolerance, "the golden"); got != c.want {
			t.Errorf("got %q, want %q", got, c.want)
		}
	}
}

func TestShortfallNamesOnlyTenQueries(t *testing.T) {
	var queries []Query
	for i := range 13 {
		queries = append(queries, Query{ID: fmt.Sprint("q", i)})
	}
	got, detail := Shortfall(queries, Summary(queries, make([]Scores, 13)), map[string]any{"recall": 0.5}, 0, "the floor")
	if !strings.HasSuffix(got, "q8, q9, and 3 more") || strings.Count(detail, "\n") != 9 {
		t.Errorf("got %q with %q", got, detail)
	}
}
