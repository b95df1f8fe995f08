package relevance

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/mcpconform/mcpconform/internal/text/jsonval"
)

// Depth is how many results of a query are scored.
const Depth = 10

// maxNamed is how many queries a failure names.
const maxNamed = 10

// Measures lists the members of Scores, as scenarios and goldens name them.
func Measures() []string { return []string{"ndcg", "mrr", "recall"} }

// Scores says how good the first Depth results are. Each is from 0 to 1.
type Scores struct{ NDCG, MRR, Recall float64 }

// gains returns the grades of the relevant documents, the highest first.
func (q Query) gains() []float64 {
	gains := slices.DeleteFunc(slices.Sorted(maps.Values(q.Grades)), func(grade float64) bool { return grade <= 0 })
	slices.Reverse(gains)
	return gains
}

// Score scores the ids of a query's results, which are all different or "". The gain is the grade itself, as in trec_eval.
func (q Query) Score(results []string) (s Scores) {
	gains := q.gains()
	var got, ideal float64
	for i := range Depth {
		discount := 1 / math.Log2(float64(i+2))
		if i < len(gains) {
			ideal += gains[i] / gains[0] * discount // scaled, so that no grade is too large to add up
		}
		if i < len(results) && results[i] != "" && q.Grades[results[i]] > 0 {
			got += q.Grades[results[i]] / gains[0] * discount
			s.MRR = max(s.MRR, 1/float64(i+1))
			s.Recall += 1 / float64(len(gains))
		}
	}
	s.NDCG = got / ideal
	return s
}

func (s Scores) value() jsonval.Object {
	round := func(x float64) float64 { return math.Round(x*1e4) / 1e4 }
	return jsonval.Object{"ndcg": round(s.NDCG), "mrr": round(s.MRR), "recall": round(s.Recall)}
}

// Summary returns the means, and under "queries" each query's own scores by its id. It is what a golden holds.
func Summary(queries []Query, scores []Scores) jsonval.Object {
	var mean Scores
	each := jsonval.Object{}
	for i, s := range scores {
		n := float64(len(scores))
		mean.NDCG += s.NDCG / n
		mean.MRR += s.MRR / n
		mean.Recall += s.Recall / n
		each[queries[i].ID] = s.value()
	}
	summary := mean.value()
	summary["queries"] = each
	return summary
}

// Shortfall compares a summary with a golden or a floor. If a mean is lower by more than the
// tolerance, it says so, and names the queries that have lost most or, against a floor, are worst.
func Shortfall(queries []Query, got, want any, tolerance float64, wanted string) (message, detail string) {
	const slack = 1e-9 // for the error in subtracting two rounded numbers
	for _, measure := range Measures() {
		now, _ := jsonval.Float(got, measure)
		before, has := jsonval.Float(want, measure)
		if !has || before-now <= tolerance+slack {
			continue
		}
		ids, detail := worse(queries, got, want, measure)
		message = fmt.Sprintf("%s@%d is %.4f, below %s of %.4f", label(measure), Depth, now, wanted, before)
		if tolerance > 0 {
			message += fmt.Sprintf(" by more than %v", tolerance)
		}
		return message + ids, detail
	}
	return "", ""
}

func label(measure string) string {
	return map[string]string{"ndcg": "nDCG", "mrr": "MRR", "recall": "recall"}[measure]
}

func worse(queries []Query, got, want any, measure string) (ids, detail string) {
	type change struct {
		Query
		now, before float64
	}
	hasEach := jsonval.Has(want, "queries")
	var changes []change
	for _, q := range queries {
		c := change{Query: q}
		c.now, _ = jsonval.Float(got, "queries", q.ID, measure)
		c.before, _ = jsonval.Float(want, measure)
		if hasEach {
			c.before, _ = jsonval.Float(want, "queries", q.ID, measure)
		}
		if c.now < c.before {
			changes = append(changes, c)
		}
	}
	if len(changes) == 0 {
		return "", "No query got worse, so the golden is of other queries."
	}
	slices.SortStableFunc(changes, func(a, b change) int { return cmp.Compare(a.now-a.before, b.now-b.before) })
	var names, lines []string
	for _, c := range changes[:min(len(changes), maxNamed)] {
		names = append(names, c.ID)
		score := fmt.Sprintf("%.4f", c.now)
		if hasEach {
			score = fmt.Sprintf("from %.4f to %.4f", c.before, c.now)
		}
		lines = append(lines, fmt.Sprintf("%s: %s  %s", c.ID, score, jsonval.Show(c.Text)))
	}
	if rest := len(changes) - len(names); rest > 0 {
		names = append(names, fmt.Sprintf("and %d more", rest))
	}
	heading := "; the queries below it: "
	if hasEach {
		heading = "; the queries that got worse: "
	}
	return heading + strings.Join(names, ", "), strings.Join(lines, "\n")
}
