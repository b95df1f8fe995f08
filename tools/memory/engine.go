// Package memory stores short notes in SQLite and finds them again by relevance.
package memory

import (
	"context"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/ncruces/go-sqlite3"

	"github.com/mcpconform/mcpconform/tools/internal/store"
)

// maxText is how many bytes a memory or a query may have.
const maxText = 1 << 20

// A summary is what a list shows of a memory.
type summary struct {
	ID         string  `json:"id"`
	Content    string  `json:"content"`
	Category   string  `json:"category"`
	Importance int     `json:"importance"`
	Project    *string `json:"project"`
	CreatedAt  string  `json:"created_at"`
}

// A hit is what a search shows.
type hit struct {
	summary
	RetrievalCount int64 `json:"retrieval_count"`
}

// A record is the whole of a memory.
type record struct {
	hit
	UpdatedAt    string  `json:"updated_at"`
	LastAccessed *string `json:"last_accessed"`
	seq          int64
}

const columns = "id, content, category, importance, project, created_at, retrieval_count, updated_at, last_accessed, seq"

func scan(row *sqlite3.Stmt) record {
	optional := func(column int) *string {
		if row.ColumnType(column) == sqlite3.NULL {
			return nil
		}
		return new(row.ColumnText(column))
	}
	s := summary{row.ColumnText(0), row.ColumnText(1), row.ColumnText(2), row.ColumnInt(3), optional(4), row.ColumnText(5)}
	return record{hit{s, row.ColumnInt64(6)}, row.ColumnText(7), optional(8), row.ColumnInt64(9)}
}

// A filter narrows a search or a list. An empty field allows all.
type filter struct{ category, project string }

// sql returns a condition on the parameters ?1, the category, and ?2, the project.
// It names only the fields that are set, so that SQLite can use an index.
func (f filter) sql() string {
	category, project := "?1 IS NULL", "?2 IS NULL"
	if f.category != "" {
		category = "category = ?1"
	}
	if f.project != "" {
		project = "project = ?2"
	}
	return category + " AND " + project
}

// A change has the new values of a memory. Zero ones leave the old.
type change struct {
	content    *string
	category   string
	importance int
}

type engine struct{ file file }

func newEngine(folder string) *engine {
	return &engine{file{folder: folder, turn: make(chan struct{}, 1)}}
}

func checkText(name, text string) error {
	if strings.TrimSpace(text) == "" {
		return fmt.Errorf("the %s is empty or blank; give at least one word", name)
	}
	if len(text) > maxText {
		return fmt.Errorf("the %s has %d bytes, over the limit of %d", name, len(text), maxText)
	}
	return nil
}

func notFound(id string) error {
	return fmt.Errorf("memory not found: none has the id %.100q; search_memory and list_memories show the ids", id)
}

// save runs a statement on one memory and indexes it. The result is nil if there was none.
func (e *engine) save(ctx context.Context, create bool, sql string, args ...any) (saved *record, err error) {
	err = e.file.use(ctx, create, func(conn *sqlite3.Conn) error {
		return schema().Write(conn, func() error {
			err := store.Each(conn, sql+" RETURNING "+columns, args, func(row *sqlite3.Stmt) { saved = new(scan(row)) })
			if err != nil || saved == nil {
				return err
			}
			return indexRows(conn, saved.seq)
		})
	})
	return saved, err
}

// store returns the new memory's id once it is on disk.
func (e *engine) store(ctx context.Context, content string, importance int, labels filter) (string, error) {
	if err := checkText("content", content); err != nil {
		return "", err
	}
	saved, err := e.save(ctx, true, "INSERT INTO memories (content, importance, category, project) VALUES (?, ?, coalesce(?, 'general'), ?)",
		content, importance, labels.category, labels.project)
	if err != nil {
		return "", err
	}
	return saved.ID, nil
}

func (e *engine) update(ctx context.Context, id string, c change) (*record, error) {
	var content string
	if c.content != nil {
		content = *c.content
		if err := checkText("content", content); err != nil {
			return nil, err
		}
	}
	saved, err := e.save(ctx, false, `UPDATE memories SET content = coalesce(?, content), category = coalesce(?, category),
		importance = coalesce(nullif(?, 0), importance), updated_at = CURRENT_TIMESTAMP WHERE id = ?`, content, c.category, c.importance, id)
	if err == nil && saved == nil {
		return nil, notFound(id)
	}
	return saved, err
}

func (e *engine) delete(ctx context.Context, id string) error {
	deleted, err := e.save(ctx, false, "DELETE FROM memories WHERE id = ?", id)
	if err == nil && deleted == nil {
		return notFound(id)
	}
	return err
}

// A window is the part of a list or a ranking that a call wants.
type window struct {
	offset, limit int
	bytes         int // of content, after which no further memory is read
}

// A page is the memories in a window.
type page struct {
	records []record
	more    bool // their size ended it early
}

// readPage reads memories in the order given, until they have so many bytes of content.
func readPage(conn *sqlite3.Conn, seqs []int64, bytes int) (p page, err error) {
	get, _, err := conn.Prepare("SELECT " + columns + " FROM memories WHERE seq = ?")
	if err != nil {
		return page{}, err
	}
	defer get.Close()
	for _, seq := range seqs {
		if bytes <= 0 {
			p.more = true
			break
		}
		err := store.Run(get, []any{seq}, func(row *sqlite3.Stmt) {
			found := scan(row)
			p.records = append(p.records, found)
			bytes -= len(found.Content)
		})
		if err != nil {
			return page{}, err
		}
	}
	return p, nil
}

// list returns memories, the last stored first.
func (e *engine) list(ctx context.Context, f filter, w window) (page, error) {
	return e.pick(ctx, w.bytes, "WHERE "+f.sql()+" ORDER BY seq DESC LIMIT ?3 OFFSET ?4", f.category, f.project, w.limit, w.offset)
}

// get returns one memory, with its content from a byte onwards.
func (e *engine) get(ctx context.Context, id string, from int) (page, error) {
	found, err := e.pick(ctx, maxText, "WHERE id = ?", id)
	if err != nil {
		return page{}, err
	}
	if len(found.records) == 0 {
		return page{}, notFound(id)
	}
	content := found.records[0].Content
	if from > len(content) || utf8.ValidString(content) && !utf8.ValidString(content[from:]) {
		return page{}, fmt.Errorf("no character starts at contentOffset %d of this memory, which has %d bytes; give 0, or a reply's nextContentOffset", from, len(content))
	}
	found.records[0].Content = content[from:]
	return found, nil
}

// pick reads the memories that an SQL clause selects. It sorts and skips without reading any content.
func (e *engine) pick(ctx context.Context, bytes int, clause string, args ...any) (found page, err error) {
	err = e.file.read(ctx, func(conn *sqlite3.Conn) error {
		return schema().Read(conn, func() error {
			var seqs []int64
			err := store.Each(conn, "SELECT seq FROM memories "+clause, args, func(row *sqlite3.Stmt) { seqs = append(seqs, row.ColumnInt64(0)) })
			if err == nil {
				found, err = readPage(conn, seqs, bytes)
			}
			return err
		})
	})
	return found, err
}
