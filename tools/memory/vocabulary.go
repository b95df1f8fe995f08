package memory

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/ncruces/go-sqlite3"

	"github.com/mcpconform/mcpconform/tools/internal/store"
	"github.com/mcpconform/mcpconform/tools/memory/internal/terms"
)

// A tally is a change to the table vocabulary: for each word, how many more memories hold it.
// FTS5 can list its words too, but only by reading every place where each occurs.
type tally map[string]int

// add counts the words of one memory, as it enters the index (1) or leaves it (-1).
func (t tally) add(words, partWords string, change int) {
	all := slices.Concat(strings.Fields(words), strings.Fields(partWords))
	slices.Sort(all)
	for _, word := range slices.Compact(all) {
		if terms.IsWord(word) {
			t[word] += change
		}
	}
}

func (t tally) save(conn *sqlite3.Conn) error {
	maps.DeleteFunc(t, func(_ string, change int) bool { return change == 0 })
	words := slices.Sorted(maps.Keys(t))
	err := store.ForAll(conn, "INSERT INTO vocabulary (word, holders) VALUES (?1, ?2) ON CONFLICT DO UPDATE SET holders = holders + ?2", words,
		func(word string) []any { return []any{word, t[word]} })
	if err != nil {
		return err
	}
	rarer := slices.DeleteFunc(words, func(word string) bool { return t[word] > 0 })
	return store.ForAll(conn, "DELETE FROM vocabulary WHERE word = ? AND holders <= 0", rarer, func(word string) []any { return []any{word} })
}

// holdersOf returns how many memories hold a word.
func holdersOf(conn *sqlite3.Conn, word string) (holders int, err error) {
	err = store.Each(conn, "SELECT holders FROM vocabulary WHERE word = ?", []any{word}, func(row *sqlite3.Stmt) { holders = row.ColumnInt(0) })
	return holders, err
}

// maxNeighbours is how many stored words one word of a query can stand for.
const maxNeighbours = 50

// neighbours returns the stems of the stored words that are near word, the most common first.
func neighbours(conn *sqlite3.Conn, word string, known bool) ([]string, error) {
	around := terms.Around(word, known)
	holders := map[string]int{}
	consider := func(row *sqlite3.Stmt) {
		candidate := row.ColumnText(0)
		if around.Has(candidate) {
			holders[terms.Stem(candidate)] += row.ColumnInt(1)
		}
	}
	start, inside := around.Clues()
	err := store.Each(conn, "SELECT word, holders FROM vocabulary WHERE word >= ?1 AND word < ?1 || char(0x10ffff)", []any{start}, consider)
	if err == nil && inside != "" {
		err = store.Each(conn, "SELECT word, holders FROM vocabulary WHERE instr(word, ?1) AND instr(word, ?2) != 1", []any{inside, start}, consider)
	}
	delete(holders, terms.Stem(word))
	stems := slices.SortedFunc(maps.Keys(holders), func(a, b string) int { return cmp.Or(holders[b]-holders[a], strings.Compare(a, b)) })
	return stems[:min(len(stems), maxNeighbours)], err
}
