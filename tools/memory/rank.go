package memory

import (
	"cmp"
	"container/heap"
	"errors"
	"iter"
	"math"

	"github.com/ncruces/go-sqlite3"
	"github.com/ncruces/go-sqlite3/ext/fts5"

	"github.com/mcpconform/mcpconform/tools/internal/store"
	"github.com/mcpconform/mcpconform/tools/memory/internal/terms"
)

// BM25's usual constants, which FTS5 has too.
const (
	saturation   = 1.2  // k1
	lengthWeight = 0.75 // b
)

// addFunctions lets queries read what BM25 is made of. FTS5's own bm25 will not do: it
// gives no weight to a word in half the rows, which in a store of two is every word.
func addFunctions(api *fts5.API) error {
	add := func(name string, get func(fts5.Context) (int64, error)) error {
		return api.CreateFunction(name, func(fts fts5.Context, result sqlite3.Context, _ ...sqlite3.Value) {
			if n, err := get(fts); err != nil {
				result.ResultError(err)
			} else {
				result.ResultInt64(n)
			}
		})
	}
	return errors.Join(
		add("hits", func(fts fts5.Context) (int64, error) { n, err := fts.InstCount(); return int64(n), err }),
		add("total_rows", fts5.Context.RowCount),
		add("total_words", func(fts fts5.Context) (int64, error) { return fts.ColumnTotalSize(1) }),
	)
}

// A match is a memory and its score so far.
type match struct {
	key   key
	score float64
}

// compareMatches puts the higher score first, and of equals the newer.
func compareMatches(a, b match) int {
	return cmp.Or(cmp.Compare(b.score, a.score), cmp.Compare(b.key, a.key))
}

// A scorer ranks the memories for one query. It needs a transaction.
type scorer struct {
	conn        *sqlite3.Conn
	rows, words float64            // in the whole index, once anything is found
	rarities    map[string]float64 // of the query's terms, by their text
	scores      map[key]float64
}

func newScorer(conn *sqlite3.Conn) *scorer {
	return &scorer{conn: conn, rarities: map[string]float64{}, scores: map[key]float64{}}
}

// rarity is BM25's weight for a term that so many memories hold.
func (s *scorer) rarity(holders int) float64 {
	return math.Log1p((s.rows - float64(holders) + 0.5) / (float64(holders) + 0.5))
}

// weigh is the rest of BM25, for a memory that holds a term so many times, with its importance.
func (s *scorer) weigh(k key, hits float64) float64 {
	length := float64(k.length()) * s.rows / s.words
	return hits * (saturation + 1) / (hits + saturation*(1-lengthWeight+lengthWeight*length)) * float64(k.importance()) / 10
}

// find returns the memories that fit an FTS5 expression, by rising key, each scored for a term of rarity 1.
func (s *scorer) find(expression string) (found []match, err error) {
	args := []any{expression}
	err = store.Each(s.conn, "SELECT rowid, hits(memory_index) FROM memory_index WHERE memory_index MATCH ? ORDER BY rowid", args, func(row *sqlite3.Stmt) {
		found = append(found, match{key(row.ColumnInt64(0)), row.ColumnFloat(1)})
	})
	if err == nil && s.rows == 0 && len(found) > 0 {
		err = store.Each(s.conn, "SELECT total_rows(memory_index), total_words(memory_index) FROM memory_index WHERE memory_index MATCH ? LIMIT 1", args,
			func(row *sqlite3.Stmt) {
				s.rows = row.ColumnFloat(0)
				s.words = row.ColumnFloat(1)
			})
	}
	for i, m := range found {
		found[i].score = s.weigh(m.key, m.score)
	}
	return found, err
}

// rank scores every memory that holds a term, or something near one. filtered says that a filter will drop some.
func (s *scorer) rank(sought []terms.Term, filtered bool) (ranking, error) {
	for i, term := range sought {
		stems := "stems"
		if term.InName {
			stems = anyStems
		}
		exact, err := s.find(expression(term, stems, "words"))
		if err != nil {
			return nil, err
		}
		s.rarities[term.Text] = s.rarity(len(exact))
		s.add(exact, float64(term.Count)*s.rarity(len(exact)))
		if i < maxCloseTerms && (filtered || len(exact) < plenty) {
			if err := s.addNearMatches(term, exact); err != nil {
				return nil, err
			}
		}
	}
	all := make(ranking, 0, len(s.scores))
	for k, score := range s.scores {
		all = append(all, match{k, score})
	}
	return all, nil
}

func (s *scorer) add(found []match, weight float64) {
	for _, m := range found {
		s.scores[m.key] += weight * m.score
	}
}

// anyStems is the columns with the stems of words, and of their parts.
const anyStems = "{stems part_stems}"

// expression seeks a term in a column of stems, or a prefix in a column of words.
func expression(term terms.Term, stems, words string) string {
	if term.Prefix {
		return words + ` : "` + term.Text + `" *`
	}
	return stems + ` : "` + term.Text + `"`
}

// A ranking is a heap, since a search seldom needs more than the first few of many matches.
type ranking []match

// best yields the matches in order. It uses the ranking up.
func (r ranking) best() iter.Seq[match] {
	return func(yield func(match) bool) {
		for heap.Init(&r); len(r) > 0 && yield(r[0]); {
			heap.Pop(&r)
		}
	}
}

func (r *ranking) Len() int      { return len(*r) }
func (r *ranking) Swap(i, j int) { (*r)[i], (*r)[j] = (*r)[j], (*r)[i] }
func (r *ranking) Push(m any)    { *r = append(*r, m.(match)) }

func (r *ranking) Less(i, j int) bool {
	return compareMatches((*r)[i], (*r)[j]) < 0
}

func (r *ranking) Pop() any {
	last := (*r)[len(*r)-1]
	*r = (*r)[:len(*r)-1]
	return last
}
