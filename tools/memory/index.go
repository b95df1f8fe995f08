package memory

import (
	"slices"

	"github.com/ncruces/go-sqlite3"

	"github.com/mcpconform/mcpconform/tools/internal/store"
	"github.com/mcpconform/mcpconform/tools/memory/internal/terms"
)

// A key is a memory's rowid in the index. It packs what ranking needs to know, so
// that scoring a match reads no table. A newer memory has a greater key.
type key int64

const (
	lengthBits     = 20
	importanceBits = 4
	maxLength      = 1<<lengthBits - 1
)

func newKey(seq int64, importance, length int) key {
	return key((seq<<importanceBits|int64(importance))<<lengthBits | int64(min(length, maxLength)))
}

func (k key) seq() int64      { return int64(k >> (lengthBits + importanceBits)) }
func (k key) importance() int { return int(k >> lengthBits & (1<<importanceBits - 1)) }
func (k key) length() int     { return int(k & maxLength) }

// One transaction indexes at most so many rows and bytes, so that other servers get their turn.
const (
	batchRows  = 2000
	batchBytes = 4 << 20
)

// indexRows indexes the waiting rows among seqs, and clears a batch of stale keys. It needs a write transaction.
func indexRows(conn *sqlite3.Conn, seqs ...int64) error {
	type entry struct {
		terms.Entry
		key key
	}
	var entries []entry
	var outdated []key
	counts := tally{}
	for _, seq := range seqs {
		err := store.Each(conn, "SELECT content, importance FROM memories WHERE seq = ? AND index_key IS NULL", []any{seq}, func(row *sqlite3.Stmt) {
			e := terms.Index(row.ColumnText(0))
			entries = append(entries, entry{e, newKey(seq, row.ColumnInt(1), e.Length)})
			counts.add(e.Words, e.PartWords, 1)
		})
		if err != nil {
			return err
		}
	}
	err := store.Each(conn, "DELETE FROM stale_keys WHERE rowid IN (SELECT rowid FROM stale_keys ORDER BY rowid DESC LIMIT ?) RETURNING index_key", []any{batchRows},
		func(row *sqlite3.Stmt) { outdated = append(outdated, key(row.ColumnInt64(0))) })
	if err != nil {
		return err
	}
	for _, e := range entries {
		outdated = append(outdated, e.key) // an older text may have had the same key
	}
	outdated, err = countOut(conn, outdated, counts)
	if err != nil {
		return err
	}
	// Each statement with a trigger makes FTS5 write a segment, so the index is changed last.
	err = store.ForAll(conn, "UPDATE memories SET index_key = ? WHERE seq = ?", entries, func(e entry) []any { return []any{int64(e.key), e.key.seq()} })
	if err != nil {
		return err
	}
	if err := counts.save(conn); err != nil {
		return err
	}
	err = store.ForAll(conn, "DELETE FROM memory_index WHERE rowid = ?", outdated, func(k key) []any { return []any{int64(k)} })
	if err != nil {
		return err
	}
	return store.ForAll(conn, "INSERT INTO memory_index (rowid, stems, words, part_stems, part_words) VALUES (?, ?, ?, ?, ?)", entries,
		func(e entry) []any { return []any{int64(e.key), e.Stems, e.Words, e.PartStems, e.PartWords} })
}

// countOut returns those of keys that the index has and no memory does, and takes their words off counts.
func countOut(conn *sqlite3.Conn, keys []key, counts tally) (unused []key, err error) {
	get, _, err := conn.Prepare(`SELECT words, part_words FROM memory_index WHERE rowid = ?1
		AND NOT EXISTS (SELECT 1 FROM memories WHERE seq = ?2 AND index_key = ?1)`)
	if err != nil {
		return nil, err
	}
	defer get.Close()
	slices.Sort(keys)
	for _, k := range slices.Compact(keys) {
		err := store.Run(get, []any{int64(k), k.seq()}, func(row *sqlite3.Stmt) {
			unused = append(unused, k)
			counts.add(row.ColumnText(0), row.ColumnText(1), -1)
		})
		if err != nil {
			return nil, err
		}
	}
	return unused, nil
}

// indexPendingRows brings the index up to what a migration, or a user's own SQL, has done.
func indexPendingRows(conn *sqlite3.Conn) error {
	for {
		var seqs []int64
		stale := false
		err := schema().Read(conn, func() error {
			err := store.Each(conn, "SELECT 1 FROM stale_keys LIMIT 1", nil, func(*sqlite3.Stmt) { stale = true })
			if err != nil {
				return err
			}
			size := 0
			return store.Each(conn, "SELECT seq, octet_length(content) FROM memories WHERE index_key IS NULL ORDER BY seq LIMIT ?", []any{batchRows}, func(row *sqlite3.Stmt) {
				if size < batchBytes {
					seqs = append(seqs, row.ColumnInt64(0))
					size += row.ColumnInt(1)
				}
			})
		})
		if err != nil || len(seqs) == 0 && !stale {
			return err
		}
		if err := schema().Write(conn, func() error { return indexRows(conn, seqs...) }); err != nil {
			return err
		}
	}
}
