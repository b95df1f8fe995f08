package memory

import (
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

// indexBatch is how many rows one transaction indexes, so that other servers get their turn.
const indexBatch = 2000

// indexRows indexes the waiting rows among seqs. It needs a write transaction.
func indexRows(conn *sqlite3.Conn, seqs ...int64) error {
	type entry struct {
		seq          int64
		key          key
		stems, words string
	}
	var entries []entry
	for _, seq := range seqs {
		err := store.Each(conn, "SELECT content, importance FROM memories WHERE seq = ? AND index_key IS NULL", []any{seq}, func(row *sqlite3.Stmt) {
			stems, words, length := terms.Index(row.ColumnText(0))
			entries = append(entries, entry{seq, newKey(seq, row.ColumnInt(1), length), stems, words})
		})
		if err != nil {
			return err
		}
	}
	// Each statement with a trigger makes FTS5 write a segment, so all of those come first.
	err := store.ForAll(conn, "UPDATE memories SET index_key = ? WHERE seq = ?", entries,
		func(e entry) []any { return []any{int64(e.key), e.seq} })
	if err != nil {
		return err
	}
	return store.ForAll(conn, "INSERT INTO memory_index (rowid, stems, words) VALUES (?, ?, ?)", entries,
		func(e entry) []any { return []any{int64(e.key), e.stems, e.words} })
}

// indexPendingRows indexes the rows that a migration, or a user's own SQL, has left waiting.
func indexPendingRows(conn *sqlite3.Conn) error {
	for {
		var seqs []int64
		err := schema().Read(conn, func() error {
			size := 0
			return store.Each(conn, "SELECT seq, octet_length(content) FROM memories WHERE index_key IS NULL ORDER BY seq LIMIT ?", []any{indexBatch}, func(row *sqlite3.Stmt) {
				if size < maxReply {
					seqs = append(seqs, row.ColumnInt64(0))
					size += row.ColumnInt(1)
				}
			})
		})
		if err != nil || len(seqs) == 0 {
			return err
		}
		if err := schema().Write(conn, func() error { return indexRows(conn, seqs...) }); err != nil {
			return err
		}
	}
}
