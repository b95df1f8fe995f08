package rank

import (
	"errors"
	"fmt"

	"github.com/ncruces/go-sqlite3"
	"github.com/ncruces/go-sqlite3/ext/fts5"

	"github.com/mcpconform/mcpconform/tools/internal/store"
)

// Close frees the full-text table, which the next search would build again.
func (n *Names) Close() {
	_ = n.fts.Close() // it is only in memory
	n.fts = nil
	n.stemmed = 0
}

// sameStem returns the words that share term's Porter stem.
func (n *Names) sameStem(term string) ([]int32, error) {
	if err := n.fillFTS(); err != nil {
		n.Close()
		return nil, fmt.Errorf("building the full-text table: %w", err)
	}
	var words []int32
	// A term holds no punctuation, and the quotes keep AND and NOT from being operators.
	err := store.Each(n.fts, "SELECT rowid FROM words WHERE words MATCH ?", []any{`"` + term + `"`},
		func(row *sqlite3.Stmt) { words = append(words, int32(row.ColumnInt(0))) })
	return words, err
}

func (n *Names) fillFTS() (err error) {
	if n.fts == nil {
		n.fts, err = sqlite3.Open(":memory:")
		if err != nil {
			return err
		}
		const create = "CREATE VIRTUAL TABLE words USING fts5(word, content='', columnsize=0, detail=none, tokenize='porter ascii')"
		// A look-up reads a page word by word, so small pages are quicker.
		const smallPages = "INSERT INTO words (words, rank) VALUES ('pgsz', 256)"
		if err := errors.Join(fts5.Register(n.fts), n.fts.Exec(create), n.fts.Exec(smallPages)); err != nil {
			return err
		}
	}
	if n.stemmed == len(n.words) {
		return nil
	}
	stmt, _, err := n.fts.Prepare("INSERT INTO words (rowid, word) VALUES (?, ?)")
	if err != nil {
		return err
	}
	defer stmt.Close()
	for err = n.fts.Exec("BEGIN"); err == nil && n.stemmed < len(n.words); n.stemmed++ {
		err = errors.Join(stmt.BindInt(1, n.stemmed), stmt.BindText(2, n.words[n.stemmed].text), stmt.Exec())
	}
	return errors.Join(err, n.fts.Exec("COMMIT"))
}
