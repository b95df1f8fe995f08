package memory

import "github.com/mcpconform/mcpconform/tools/internal/store"

// schema is the format of memory.db.
//
// Nothing here needs our code, so any sqlite3 with FTS5 can read, check and edit the file.
// A row without an index_key waits to be indexed, and a key in stale_keys waits to leave the index.
// No trigger touches memory_index itself, which the shell of SQLite 3.43 refuses as unsafe.
func schema() store.Schema {
	const owner = 0x6d63706d // "mcpm"
	return store.Schema{Owner: owner, Scripts: []string{`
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
		`
DROP TRIGGER memory_deleted;
DROP TRIGGER memory_unindexed;
DROP TABLE memory_index;
UPDATE memories SET index_key = NULL;
CREATE VIRTUAL TABLE memory_index USING fts5 (stems, words, part_stems, part_words, tokenize = 'ascii', columnsize = 0);
CREATE TABLE vocabulary (word TEXT PRIMARY KEY, holders INTEGER NOT NULL) WITHOUT ROWID;
CREATE TABLE stale_keys (index_key INTEGER NOT NULL);
CREATE TRIGGER memory_deleted AFTER DELETE ON memories WHEN old.index_key IS NOT NULL BEGIN
	INSERT INTO stale_keys VALUES (old.index_key);
END;
CREATE TRIGGER memory_unindexed AFTER UPDATE OF index_key ON memories WHEN old.index_key IS NOT NULL BEGIN
	INSERT INTO stale_keys VALUES (old.index_key);
END;
CREATE TRIGGER memory_copied AFTER INSERT ON memories WHEN new.index_key IS NOT NULL BEGIN
	UPDATE memories SET index_key = NULL WHERE seq = new.seq;
END;`,
	}}
}
