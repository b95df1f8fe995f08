package memory

import (
	"context"
	"errors"
	"slices"

	"github.com/ncruces/go-sqlite3"

	"github.com/mcpconform/mcpconform/tools/internal/store"
	"github.com/mcpconform/mcpconform/tools/memory/internal/terms"
)

// search returns the best matches, and whether their size cut the list short. It counts each as retrieved.
func (e *engine) search(ctx context.Context, query string, f filter, limit int) (hits []hit, truncated bool, err error) {
	if err := checkText("query", query); err != nil {
		return nil, false, err
	}
	sought := terms.Parse(query)
	hits = []hit{}
	err = e.file.use(ctx, false, func(conn *sqlite3.Conn) error {
		if err := indexPendingRows(conn); err != nil {
			return err
		}
		// Ranking takes no write lock, so a long search holds up no other server.
		err := schema().Read(conn, func() error {
			all, err := rank(conn, sought)
			if err == nil {
				hits, truncated, err = choose(conn, all, f, limit)
			}
			return err
		})
		if err != nil || len(hits) == 0 {
			return err
		}
		return countRetrievals(conn, hits)
	})
	return hits, truncated, err
}

// choose reads the best memories that pass the filter.
func choose(conn *sqlite3.Conn, all ranking, f filter, limit int) (hits []hit, truncated bool, err error) {
	all, err = narrow(conn, all, f)
	if err != nil {
		return nil, false, err
	}
	get, _, err := conn.Prepare("SELECT " + columns + " FROM memories WHERE " + f.sql() + " AND seq = ?3")
	if err != nil {
		return nil, false, err
	}
	defer get.Close()
	hits = []hit{}
	size := 0
	for k := range all.best() {
		err = store.Run(get, []any{f.category, f.project, k.seq()}, func(row *sqlite3.Stmt) {
			truncated = size >= maxReply
			if !truncated {
				hits = append(hits, scan(row).hit)
				size += len(hits[len(hits)-1].Content)
			}
		})
		if err != nil || truncated || len(hits) == limit {
			break
		}
	}
	return hits, truncated, err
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

// countRetrievals does not wait for the disk: a count survives a kill, and is not worth a sync.
func countRetrievals(conn *sqlite3.Conn, hits []hit) (err error) {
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
