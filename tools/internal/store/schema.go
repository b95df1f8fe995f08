package store

import (
	"errors"
	"fmt"

	"github.com/ncruces/go-sqlite3"
)

// A Schema is the format of a file that holds what users would miss.
type Schema struct {
	// Owner is the application_id that tells the file from other databases.
	Owner int
	// Scripts lead from each version to the next. Released ones never change.
	Scripts []string
}

// Version returns the file's version, 0 if it is blank, or why it must be left alone.
func (s Schema) Version(conn *sqlite3.Conn) (int, error) {
	var found, owner, objects int
	err := Each(conn, `SELECT user_version, application_id, (SELECT count(*) FROM sqlite_schema)
		FROM pragma_user_version, pragma_application_id`, nil, func(row *sqlite3.Stmt) {
		found = row.ColumnInt(0)
		owner = row.ColumnInt(1)
		objects = row.ColumnInt(2)
	})
	switch blank := found == 0 && owner == 0 && objects == 0; {
	case err != nil:
		return 0, err
	case !blank && (owner != s.Owner || found < 1):
		return 0, errors.New("it is another program's database, so it was left untouched; move it, or choose another folder with --data")
	case found > len(s.Scripts):
		return 0, fmt.Errorf("it is from a later version of the server (schema %d, and this one knows %d), so it was left untouched; upgrade the server", found, len(s.Scripts))
	}
	return found, nil
}

// Migrate runs the missing scripts, all or none. It takes no write lock on a file that is current.
func (s Schema) Migrate(conn *sqlite3.Conn) error {
	if found, err := s.Version(conn); err != nil || found == len(s.Scripts) {
		return err
	}
	return transact(conn, "IMMEDIATE", func() error {
		found, err := s.Version(conn) // another server may have got here first
		if err != nil {
			return err
		}
		for _, script := range s.Scripts[found:] {
			if err := conn.Exec(script); err != nil {
				return err
			}
		}
		return conn.Exec(fmt.Sprintf("PRAGMA application_id = %d; PRAGMA user_version = %d", s.Owner, len(s.Scripts)))
	})
}

// Read runs work on one snapshot.
func (s Schema) Read(conn *sqlite3.Conn, work func() error) error {
	return s.checked(conn, "DEFERRED", work)
}

// Write runs work as the only writer, and keeps all of it or none.
func (s Schema) Write(conn *sqlite3.Conn, work func() error) error {
	return s.checked(conn, "IMMEDIATE", work)
}

// checked looks at the version every time, since a later server may migrate an open file.
func (s Schema) checked(conn *sqlite3.Conn, mode string, work func() error) error {
	return transact(conn, mode, func() error {
		if _, err := s.Version(conn); err != nil {
			return err
		}
		return work()
	})
}
