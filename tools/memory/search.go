package memory

import (
	"context"
	"errors"
	"slices"

	"github.com/ncruces/go-sqlite3"

	"github.com/mcpconform/mcpconform/tools/internal/store"
	"github.com/mcpconform/mcpconform/tools/memory/internal/terms"
)

// search returns the best matches. It does not count them as retrieved, since the caller may not use them all.
func (e *engine) search(ctx context.Context, query string, f filter, w window) (found page, err error) {
	if err := checkText("query", query); err != nil {
		return page{}, err
	}
	sought := terms.Parse(query)
	err = e.file.read(ctx, func(conn *sqlite3.Conn) error {
		if err := indexPendingRows(conn); err != nil {
			return err
		}
		// Ranking takes no write lock, so a long search holds up no other server.
		return schema().Read(conn, func() error {
			best, err := bestMatches(conn, sought, f, w.offset+w.limit)
			if err != nil {
				return err
			}
			var seqs []int64
			for _, m := range best[min(len(best), w.offset):] {
				seqs = append(seqs, m.key.seq())
			}
			found, err = readPage(conn, seqs, w.bytes)
			return err
		})
	})
	return found, err
}

// bestMatches returns at most count memories that pass the filter, in their final order.
func bestMatches(conn *sqlite3.Conn, sought []terms.Term, f filter, count int) ([]match, error) {
	s := newScorer(conn)
	all, err := s.rank(sought, f != filter{})
	if err != nil {
		return nil, err
	}
	best, err := choose(conn, all, f, max(count, shortlist))
	if err != nil {
		return nil, err
	}
	err = s.rerank(best[:min(len(best), shortlist)], sought)
	return best[:min(len(best), count)], err
}

// choose returns the count best matches that pass the filter.
func choose(conn *sqlite3.Conn, all ranking, f filter, count int) (best []match, err error) {
	all, err = narrow(conn, all, f)
	if err != nil {
		return nil, err
	}
	// A user's REPLACE runs no trigger for the row that it removes, and so leaves its key in the index.
	passes, _, err := conn.Prepare("SELECT 1 FROM memories WHERE " + f.sql() + " AND seq = ?3 AND index_key = ?4")
	if err != nil {
		return nil, err
	}
	defer passes.Close()
	for m := range all.best() {
		err = store.Run(passes, []any{f.category, f.project, m.key.seq(), int64(m.key)}, func(*sqlite3.Stmt) { best = append(best, m) })
		if err != nil || len(best) == count {
			break
		}
	}
	return best, err
}

// fewMemories is the most that narrow will list. A filter that passes more soon fills a reply.
const fewMemories = 5000

// narrow drops the matches that a selective filter excludes, to spare a read of each.
func narrow(conn *sqlite3.Conn, all ranking, f filter) (ranking, error) {
	if f == (filter{}) {
		return all, nil
	}
	passes := map[int64]bool{}
	err := store.Each(conn, "SELECT seq FROM memories WHERE "+f.sql()+" LIMIT ?3", []any{f.category, f.project, fewMemories},
		func(row *sqlite3.Stmt) { passes[row.ColumnInt64(0)] = true })
	if err != nil || len(passes) == fewMemories {
		return all, err
	}
	return slices.DeleteFunc(all, func(m match) bool { return !passes[m.key.seq()] }), nil
}

// retrieved raises the retrieval counts of records, in the file and in them.
// If the file cannot be written they stay as they are, which is no reason to withhold the memories.
func (e *engine) retrieved(ctx context.Context, records []record) error {
	if len(records) == 0 {
		return nil
	}
	raised := slices.Clone(records)
	err := e.file.use(ctx, false, func(conn *sqlite3.Conn) error { return countRetrievals(conn, raised) })
	if store.Unwritable(err) {
		return nil
	}
	copy(records, raised)
	return err
}

// countRetrievals does not wait for the disk: a count survives a kill, and is not worth a sync.
func countRetrievals(conn *sqlite3.Conn, hits []record) (err error) {
	defer func() {
		defer conn.SetInterrupt(conn.SetInterrupt(context.Background()))
		err = errors.Join(err, conn.Exec("PRAGMA synchronous = full"))
	}()
	if err := conn.Exec("PRAGMA synchronous = normal"); err != nil {
		return err
	}
	return schema().Write(conn, func() error {
		raise, _, err := conn.Prepare(`UPDATE memories SET retrieval_count = retrieval_count + 1, last_accessed = CURRENT_TIMESTAMP
			WHERE id = ? RETURNING retrieval_count`)
		if err != nil {
			return err
		}
		defer raise.Close()
		for i := range hits {
			hits[i].RetrievalCount++ // stands if another server has just deleted the memory
			if err := store.Run(raise, []any{hits[i].ID}, func(row *sqlite3.Stmt) { hits[i].RetrievalCount = row.ColumnInt64(0) }); err != nil {
				return err
			}
		}
		return nil
	})
}
