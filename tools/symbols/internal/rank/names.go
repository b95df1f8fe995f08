// Package rank scores names against what a person typed.
package rank

import (
	"errors"
	"fmt"
	"strings"

	"github.com/ncruces/go-sqlite3"
	"github.com/ncruces/go-sqlite3/ext/fts5"
)

// maxWords is how many words of a name are searched: one for each bit of a mask.
const maxWords = 64

// An ID numbers a name, from 0.
type ID int32

type name struct {
	text     string
	flat     string // its words, joined
	words    []int32
	uses     int32
	member   int32 // where the part after the owner starts in flat
	ownWords uint8 // how many words the owner has
}

type word struct {
	text   string
	sketch sketch
	names  []ID
}

// Names is a set of names, split into words. It serves one goroutine at a time,
// and its zero value is ready.
type Names struct {
	names     []name
	ids       map[string]ID
	words     []word
	wordIDs   map[string]int32
	byInitial [256][]int32 // words by their first byte
	uses      int
	// sketches has the whole name and its member, by ID. A scan of it stays in the processor's cache.
	sketches [][2]sketch
	matches  Matches // of the last search, whose memory the next one takes over

	fts     *sqlite3.Conn // finds words by their stem
	stemmed int           // how many words it holds
}

// Len is one more than the highest ID.
func (n *Names) Len() int { return len(n.names) }

// Text returns a name, or "" if it is no longer in use.
func (n *Names) Text(id ID) string {
	if n.names[id].uses == 0 {
		return ""
	}
	return n.names[id].text
}

// Add counts one use of a name. What precedes its last dot is its owner.
func (n *Names) Add(text string) ID {
	id, ok := n.ids[text]
	if !ok {
		id = n.insert(strings.Clone(text))
	}
	n.names[id].uses++
	n.uses++
	return id
}

// Remove undoes one Add.
func (n *Names) Remove(id ID) {
	n.names[id].uses--
	n.uses--
}

func (n *Names) insert(text string) ID {
	if n.ids == nil {
		n.ids, n.wordIDs = map[string]ID{}, map[string]int32{}
	}
	id, words := ID(len(n.names)), split(text)
	entry := name{text: text, flat: strings.Join(words, ""), words: make([]int32, min(len(words), maxWords))}
	if dot := strings.LastIndexByte(text, '.'); dot > 0 {
		owner := split(text[:dot])
		entry.member, entry.ownWords = int32(len(strings.Join(owner, ""))), uint8(min(len(owner), maxWords))
	}
	for i := range entry.words {
		w, ok := n.wordIDs[words[i]]
		if !ok {
			w = int32(len(n.words))
			n.byInitial[words[i][0]] = append(n.byInitial[words[i][0]], w)
			n.words, n.wordIDs[words[i]] = append(n.words, word{text: words[i], sketch: sketchOf(words[i])}), w
		}
		if list := n.words[w].names; len(list) == 0 || list[len(list)-1] != id {
			n.words[w].names = append(n.words[w].names, id)
		}
		entry.words[i] = w
	}
	n.sketches = append(n.sketches, [2]sketch{sketchOf(entry.flat), sketchOf(entry.flat[entry.member:])})
	n.names, n.ids[text] = append(n.names, entry), id
	return id
}

// Close frees the full-text table, which the next search would build again.
func (n *Names) Close() {
	_ = n.fts.Close() // it is only in memory
	n.fts, n.stemmed = nil, 0
}

// sameStem returns the words that share term's Porter stem.
func (n *Names) sameStem(term string) ([]int32, error) {
	if err := n.fillFTS(); err != nil {
		n.Close()
		return nil, fmt.Errorf("building the full-text table: %w", err)
	}
	stmt, _, err := n.fts.Prepare("SELECT rowid FROM words WHERE words MATCH ?")
	if err != nil {
		return nil, err
	}
	defer stmt.Close()
	// A term holds no punctuation, and the quotes keep AND and NOT from being operators.
	if err := stmt.BindText(1, `"`+term+`"`); err != nil {
		return nil, err
	}
	var words []int32
	for stmt.Step() {
		words = append(words, int32(stmt.ColumnInt(0)))
	}
	return words, stmt.Err()
}

func (n *Names) fillFTS() (err error) {
	if n.fts == nil {
		if n.fts, err = sqlite3.Open(":memory:"); err != nil {
			return err
		}
		const create = "CREATE VIRTUAL TABLE words USING fts5(word, content='', columnsize=0, detail=none, tokenize='porter ascii')"
		if err := errors.Join(fts5.Register(n.fts), n.fts.Exec(create)); err != nil {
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
