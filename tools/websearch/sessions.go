package websearch

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"time"

	"github.com/ncruces/go-sqlite3"

	"github.com/mcpconform/mcpconform/tools/internal/store"
)

const (
	sessionFile = "websearch.db"
	maxSessions = 100
	maxIdle     = 24 * time.Hour
	lockWait    = 5 * time.Second // an answer is waiting

	addTurn = `REPLACE INTO sessions SELECT ?1, ?2, coalesce(max(created), ?3), ?3, coalesce(max(turns), 0) + 1, round(total(cost) + ?4, 9)
		FROM sessions WHERE id = ?1 AND used >= ?5`
	addCost    = `UPDATE sessions SET cost = round(cost + ?, 9) WHERE id = ? AND used >= ?`
	evict      = `DELETE FROM sessions WHERE rowid NOT IN (SELECT rowid FROM sessions WHERE used >= ? ORDER BY rowid DESC LIMIT ?)`
	selectLive = `SELECT id, model, created, used, turns, cost FROM sessions WHERE used >= ? ORDER BY rowid DESC`
)

// schema is the format of websearch.db. A replaced row gets the highest rowid, which orders turns within one millisecond.
func schema() store.Schema {
	const owner = 0x6d637077 // "mcpw"
	return store.Schema{Owner: owner, Scripts: []string{`CREATE TABLE sessions (id TEXT NOT NULL UNIQUE, model TEXT NOT NULL,
	created INTEGER NOT NULL, used INTEGER NOT NULL, turns INTEGER NOT NULL, cost REAL NOT NULL)`}}
}

var sessionID = regexp.MustCompile(`^[\w-]{1,256}$`)

type session struct {
	ID        string  `json:"sessionId"`
	Model     string  `json:"model"`
	CreatedAt int64   `json:"createdAt"`
	LastUsed  int64   `json:"lastUsedAt"`
	Turns     int     `json:"turnCount"`
	Cost      float64 `json:"totalCostUsd"`
}

// sessions is the list of conversations. Its file is open only during a call.
type sessions struct{ folder string }

// record adds a turn to a conversation, unless id cannot name one.
func (s sessions) record(id, model string, cost float64, now time.Time) error {
	if !sessionID.MatchString(id) {
		return nil
	}
	oldest := now.Add(-maxIdle).UnixMilli()
	return s.use(func(conn *sqlite3.Conn) error {
		return schema().Write(conn, func() error {
			if err := store.Each(conn, addTurn, []any{id, model, now.UnixMilli(), cost, oldest}, nil); err != nil {
				return err
			}
			return store.Each(conn, evict, []any{oldest, maxSessions}, nil)
		})
	})
}

// charge adds the cost of a failed turn to a listed conversation, since the CLI's next total will hold it.
func (s sessions) charge(id string, cost float64, now time.Time) error {
	if cost == 0 || s.costOf(id, now) == 0 {
		return nil
	}
	return s.use(func(conn *sqlite3.Conn) error {
		return schema().Write(conn, func() error { return store.Each(conn, addCost, []any{cost, id, now.Add(-maxIdle).UnixMilli()}, nil) })
	})
}

// costOf returns what a conversation has cost so far, or 0 if that is not known.
func (s sessions) costOf(id string, now time.Time) float64 {
	if id == "" {
		return 0
	}
	live, _ := s.list(now) // recording the turn meets the same trouble, and says so
	i := slices.IndexFunc(live, func(other session) bool { return other.ID == id })
	if i < 0 {
		return 0
	}
	return live[i].Cost
}

// list returns the live conversations, most recent first.
func (s sessions) list(now time.Time) ([]session, error) {
	found := []session{}
	if _, err := os.Stat(filepath.Join(s.folder, sessionFile)); s.folder != "" && errors.Is(err, fs.ErrNotExist) {
		return found, nil
	}
	err := s.use(func(conn *sqlite3.Conn) error {
		return schema().Read(conn, func() error {
			return store.Each(conn, selectLive, []any{now.Add(-maxIdle).UnixMilli()}, func(row *sqlite3.Stmt) {
				found = append(found, session{
					row.ColumnText(0), row.ColumnText(1), row.ColumnInt64(2), row.ColumnInt64(3), row.ColumnInt(4), row.ColumnFloat(5),
				})
			})
		})
	})
	return found, err
}

func (s sessions) use(work func(*sqlite3.Conn) error) error {
	conn, err := store.Open(s.folder, sessionFile, nil)
	if err == nil {
		if err = errors.Join(conn.BusyTimeout(lockWait), schema().Migrate(conn)); err == nil {
			err = work(conn)
		}
		if err = errors.Join(err, conn.Close()); err != nil {
			err = fmt.Errorf("using %s: %w", filepath.Join(s.folder, sessionFile), err)
		}
	}
	if store.Damaged(err) {
		return fmt.Errorf("the list of sessions is damaged; move its file away to start anew: %w", err)
	}
	return err
}
