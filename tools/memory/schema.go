package memory

import (
	"fmt"

	"github.com/ncruces/go-sqlite3"
)

// applicationID marks the file as a memory store. It spells "mcpm".
const applicationID = 0x6d63706d

// migrations lists the scripts that lead from each version to the next. Released ones never change.
//
// Nothing here needs our code, so any sqlite3 with FTS5 can read, check and edit the file.
// A row without an index_key waits to be indexed.
func migrations() []string {
	return []string{`
CREATE TABLE memories (
	seq INTEGER PRIMARY KEY,
	id TEXT NOT NULL UNIQUE DEFAULT (lower(hex(randomblob(16)))),
	category TEXT NOT NULL DEFAULT 'general',
	importance INTEGER NOT NULL DEFAULT 5 CHECK (importance BETWEEN 1 AND 10),
	project TEXT,
	created_at TEXT NOT NULL DEFAULT CURRENT_TIMESTAMP,
	updated_at TEXT NOT NULL DEFAULT CURRENT_TIMESTAMP,
	retrieval_count INTEGER NOT NULL DEFAULT 0,
	last_accessed TEXT,
	index_key INTEGER,
	content TEXT NOT NULL
);
CREATE INDEX memories_category ON memories (category);
CREATE INDEX memories_project ON memories (project, category) WHERE project IS NOT NULL;
CREATE INDEX memories_unindexed ON memories (seq) WHERE index_key IS NULL;
CREATE VIRTUAL TABLE memory_index USING fts5 (stems, words, tokenize = 'ascii', columnsize = 0);
CREATE TRIGGER memory_deleted AFTER DELETE ON memories BEGIN
	DELETE FROM memory_index WHERE rowid = old.index_key;
END;
CREATE TRIGGER memory_changed AFTER UPDATE OF content, importance ON memories BEGIN
	UPDATE memories SET index_key = NULL WHERE seq = new.seq;
END;
CREATE TRIGGER memory_unindexed AFTER UPDATE OF index_key ON memories WHEN old.index_key IS NOT NULL BEGIN
	DELETE FROM memory_index WHERE rowid = old.index_key;
END;`,
		"UPDATE memories SET index_key = NULL", // to index names such as C++ and node.js
	}
}

// version returns the file's schema version, or why the file must be left alone.
func version(conn *sqlite3.Conn, latest int) (int, error) {
	var found, owner, objects int
	err := each(conn, `SELECT user_version, application_id, (SELECT count(*) FROM sqlite_schema)
		FROM pragma_user_version, pragma_application_id`, nil, func(row *sqlite3.Stmt) {
		found, owner, objects = row.ColumnInt(0), row.ColumnInt(1), row.ColumnInt(2)
	})
	switch blank := found == 0 && owner == 0 && objects == 0; {
	case err != nil:
		return 0, err
	case found > latest:
		return 0, fmt.Errorf("it is from a later version of the server (schema %d, and this one knows %d), so it was left untouched; upgrade the server", found, latest)
	case !blank && (owner != applicationID || found < 1):
		return 0, fmt.Errorf("it is another program's database, so it was left untouched; move it, or choose another folder with --data")
	}
	return found, nil
}

// migrate runs the missing scripts, all or none.
func migrate(conn *sqlite3.Conn, scripts []string) error {
	return transact(conn, "IMMEDIATE", func() error {
		found, err := version(conn, len(scripts)) // another server may have got here first
		if err != nil {
			return err
		}
		for _, script := range scripts[found:] {
			if err := conn.Exec(script); err != nil {
				return err
			}
		}
		return conn.Exec(fmt.Sprintf("PRAGMA application_id = %d; PRAGMA user_version = %d", applicationID, len(scripts)))
	})
}
