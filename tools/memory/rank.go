package memory

import (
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

func expression(term terms.Term) string {
	if term.Prefix {
		return `words : "` + term.Text + `" *`
	}
	return `stems : "` + term.Text + `"`
}

// A match is a memory and its score so far.
type match struct {
	key   key
	score float64
}

// rank scores every memory that holds a term. It needs a transaction.
func rank(conn *sqlite3.Conn, sought []terms.Term) (ranking, error) {
	find, _, err := conn.Prepare("SELECT rowid, hits(memory_index) FROM memory_index WHERE memory_index MATCH ?")
	if err != nil {
		return nil, err
	}
	defer find.Close()
	var rows, words float64
	var found []match
	scores := map[key]float64{}
	for _, term := range sought {
		args := []any{expression(term)}
		found = found[:0]
		err := store.Run(find, args, func(row *sqlite3.Stmt) {
			found = append(found, match{key(row.ColumnInt64(0)), row.ColumnFloat(1)})
		})
		if err == nil && rows == 0 && len(found) > 0 {
			err = store.Each(conn, "SELECT total_rows(memory_index), total_words(memory_index) FROM memory_index WHERE memory_index MATCH ? LIMIT 1", args,
				func(row *sqlite3.Stmt) {
					rows = row.ColumnFloat(0)
					words = row.ColumnFloat(1)
				})
		}
		if err != nil {
			return nil, err
		}
		holders := float64(len(found))
		rarity := math.Log1p((rows - holders + 0.5) / (holders + 0.5))
		for _, m := range found {
			length := float64(m.key.length()) * rows / words
			scores[m.key] += rarity * m.score * (saturation + 1) / (m.score + saturation*(1-lengthWeight+lengthWeight*length))
		}
	}
	all := make(ranking, 0, len(scores))
	for k, score := range scores {
		all = append(all, match{k, score * float64(k.importance()) / 10})
	}
	return all, nil
}

// A ranking is a heap, since a search seldom needs more than the first few of many matches.
type ranking []match

// best yields the keys by falling score, and of equals the newer first. It uses the ranking up.
func (r ranking) best() iter.Seq[key] {
	return func(yield func(key) bool) {
		for heap.Init(&r); len(r) > 0 && yield(r[0].key); {
			heap.Pop(&r)
		}
	}
}

func (r *ranking) Len() int      { return len(*r) }
func (r *ranking) Swap(i, j int) { (*r)[i], (*r)[j] = (*r)[j], (*r)[i] }
func (r *ranking) Push(m any)    { *r = append(*r, m.(match)) }

func (r *ranking) Less(i, j int) bool {
	a, b := (*r)[i], (*r)[j]
	return a.score > b.score || a.score == b.score && a.key > b.key
}

func (r *ranking) Pop() any {
	last := (*r)[len(*r)-1]
	*r = (*r)[:len(*r)-1]
	return last
}
