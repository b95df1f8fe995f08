package store

import (
	"context"
	"errors"
	"fmt"

	"github.com/ncruces/go-sqlite3"
)

// Each runs one statement and calls visit, if it is not nil, with every row.
func Each(conn *sqlite3.Conn, sql string, args []any, visit func(*sqlite3.Stmt)) error {
	stmt, _, err := conn.Prepare(sql)
	if err != nil {
		return err
	}
	defer stmt.Close()
	return Run(stmt, args, visit)
}

// ForAll runs one statement with the arguments of each item.
func ForAll[T any](conn *sqlite3.Conn, sql string, items []T, args func(T) []any) error {
	stmt, _, err := conn.Prepare(sql)
	if err != nil {
		return err
	}
	defer stmt.Close()
	for _, item := range items {
		if err := Run(stmt, args(item), nil); err != nil {
			return err
		}
	}
	return nil
}

// Run is Each for a prepared statement. An empty string binds as NULL, which means "not given".
func Run(stmt *sqlite3.Stmt, args []any, visit func(*sqlite3.Stmt)) error {
	for i, arg := range args {
		var err error
		switch arg := arg.(type) {
		case int:
			err = stmt.BindInt(i+1, arg)
		case int64:
			err = stmt.BindInt64(i+1, arg)
		case float64:
			err = stmt.BindFloat(i+1, arg)
		case []byte:
			err = stmt.BindBlob(i+1, arg)
		case string:
			if arg == "" {
				err = stmt.BindNull(i + 1)
			} else {
				err = stmt.BindText(i+1, arg)
			}
		default:
			err = fmt.Errorf("cannot bind a %T", arg)
		}
		if err != nil {
			return err
		}
	}
	for stmt.Step() {
		if visit != nil {
			visit(stmt)
		}
	}
	err := stmt.Err()
	if reset := stmt.Reset(); err == nil {
		return reset
	}
	return err
}

// transact does all of work or none. Unlike the library's Txn, it does not panic if a rollback fails.
func transact(conn *sqlite3.Conn, mode string, work func() error) (err error) {
	if err := conn.Exec("BEGIN " + mode); err != nil {
		return err
	}
	defer func() {
		if !conn.GetAutocommit() {
			defer conn.SetInterrupt(conn.SetInterrupt(context.Background()))
			err = errors.Join(err, conn.Exec("ROLLBACK"))
		}
	}()
	if err := work(); err != nil {
		return err
	}
	return conn.Exec("COMMIT")
}
