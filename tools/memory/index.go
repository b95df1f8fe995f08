package memory

import (
	"github.com/ncruces/go-sqlite3"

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
	// Each statement with a trigger makes FTS5 write a segment, so all of those come first.
	var entries [][]any
	mark, _, err := conn.Prepare("UPDATE memories SET index_key = ? WHERE seq = ?")
	if err != nil {
		return err
	}
	defer mark.Close()
	for _, seq := range seqs {
		var entry []any
		err := each(conn, "SELECT content, importance FROM memories WHERE seq = ? AND index_key IS NULL", []any{seq}, func(row *sqlite3.Stmt) {
			stems, words, length := terms.Index(row.ColumnText(0))
			entry = []any{int64(newKey(seq, row.ColumnInt(1), length)), stems, words}
		})
		if err == nil && entry != nil {
			entries = append(entries, entry)
			err = run(mark, []any{entry[0], seq}, nil)
		}
		if err != nil {
			return err
		}
	}
	insert, _, err := conn.Prepare("INSERT INTO memory_index (rowid, stems, words) VALUES (?, ?, ?)")
	if err != nil {
		return err
	}
	defer insert.Close()
	for _, entry := range entries {
		if err := run(insert, entry, nil); err != nil {
			return err
		}
	}
	return nil
}

// catchUp indexes the rows that a migration, or a user's own SQL, has left waiting.
func catchUp(conn *sqlite3.Conn) error {
	for {
		var seqs []int64
		err := read(conn, func() error {
			size := 0
			return each(conn, "SELECT seq, octet_length(content) FROM memories WHERE index_key IS NULL ORDER BY seq LIMIT ?", []any{indexBatch}, func(row *sqlite3.Stmt) {
				if size < maxReply {
					seqs = append(seqs, row.ColumnInt64(0))
					size += row.ColumnInt(1)
				}
			})
		})
		if err != nil || len(seqs) == 0 {
			return err
		}
		if err := write(conn, func() error { return indexRows(conn, seqs...) }); err != nil {
			return err
		}
	}
}
