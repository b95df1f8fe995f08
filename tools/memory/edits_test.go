package memory

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

const wholeIndex = `SELECT rowid, * FROM memory_index UNION ALL SELECT word, holders, '', '', '' FROM vocabulary`

// wantEditsFollowed makes the documented edits, and those near them, through run.
func wantEditsFollowed(t *testing.T, run func(*engine, string)) {
	e := filled(t, t.TempDir(), "red fox", "red hen", "red getElk")
	run(e, `DELETE FROM memories WHERE content = 'red hen'; UPDATE memories SET content = 'red owl' WHERE content = 'red fox';
		INSERT INTO memories (content) VALUES ('red cat')`)
	wantFound(t, e, "red", filter{}, 10, "red cat", "red getElk", "red owl")
	wantFound(t, e, "fox hen", filter{}, 10)
	run(e, `REPLACE INTO memories (seq, content) VALUES (1, 'red emu');
		INSERT INTO memories (content, index_key) SELECT 'red yak', index_key FROM memories WHERE content = 'red cat'`)
	wantFound(t, e, "owl", filter{}, 10)
	wantFound(t, e, "emu cat yak", filter{}, 10, "red yak", "red cat", "red emu")
	run(e, "DELETE FROM memories WHERE content = 'red getElk'")
	wantFound(t, e, "elk", filter{}, 10)

	followed := rowsOf(t, e, wholeIndex)
	run(e, "UPDATE memories SET index_key = NULL")
	wantFound(t, e, "red", filter{}, 10, "red yak", "red cat", "red emu")
	const words = "cat|1\nemu|1\nred|3\nyak|1\n"
	rebuilt := rowsOf(t, e, wholeIndex)
	if rebuilt != followed || rowsOf(t, e, "SELECT * FROM vocabulary") != words {
		t.Errorf("the index was\n%s\nand, made again, is\n%s\nwant no change, and the words\n%s", followed, rebuilt, words)
	}
}

func TestAUsersOwnEditsAreIndexed(t *testing.T) {
	wantEditsFollowed(t, func(e *engine, sql string) { execute(t, e, sql) })
}

// The shell of this version lets no trigger use a table of FTS5.
func TestEditsWorkInSQLite343(t *testing.T) {
	peers := os.Getenv("MCPCONFORM_TEST_PEERS")
	shell, err := exec.LookPath(filepath.Join(peers, "sqlite", "bin", "sqlite3"))
	if peers == "" || err != nil {
		t.Skip("MCPCONFORM_TEST_PEERS has no sqlite3; see .ci/install")
	}
	wantEditsFollowed(t, func(e *engine, sql string) {
		if output, err := exec.Command(shell, e.file.path(), sql).CombinedOutput(); err != nil {
			t.Fatalf("%s: %v\n%s", sql, err, output)
		}
	})
}
