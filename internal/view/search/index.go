package search

import (
	"context"
	"database/sql"
	_ "embed"
	"errors"
	"fmt"
	"net/url"
	"os"

	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"

	"dotclaude/internal/view/search/db"
)

//go:embed schema.sql
var schema string

// format must change with the schema, and with how texts are split and folded.
const format = 3

var errFormat = errors.New("the index has another format")

// reader queries an index that is up to date, but for the skipped files.
type reader func(q *db.Queries, skipped []string) error

// withIndexFile runs use on the index in the file, brought up to date. An index that is damaged is built again.
func withIndexFile(ctx context.Context, file string, all []source, use reader) error {
	// A writer waits for another, which is doing the same work.
	const settings = "_txlock=immediate&_pragma=busy_timeout(5000)&_pragma=synchronous(OFF)"
	dsn := "file:" + (&url.URL{Path: file}).EscapedPath() + "?" + settings
	err := withIndex(ctx, dsn, all, use)
	if !isUnusable(err) {
		return err
	}
	if err := os.Remove(file); err != nil {
		return err
	}
	return withIndex(ctx, dsn, all, use)
}

// isUnusable reports whether the error says that the file is damaged, or is not an index of this format.
func isUnusable(err error) bool {
	failed, ok := errors.AsType[*sqlite.Error](err)
	if !ok {
		return errors.Is(err, errFormat)
	}
	switch failed.Code() & 0xff { // the primary result code
	case sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR:
		return true
	}
	return false
}

func withIndex(ctx context.Context, dsn string, all []source, use reader) error {
	pool, err := sql.Open("sqlite", dsn)
	if err != nil {
		return err
	}
	defer pool.Close()
	tx, err := pool.BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	defer func() { _ = tx.Rollback() }() // after a commit it does nothing

	if err := ensureSchema(ctx, tx); err != nil {
		return err
	}
	// The statements end with the transaction.
	q, err := db.Prepare(ctx, tx)
	if err != nil {
		return err
	}
	skipped, err := refresh(ctx, q, all)
	if err != nil {
		return err
	}
	if err := use(q, skipped); err != nil {
		return err
	}
	return tx.Commit()
}

// ensureSchema creates the tables of a new index, and returns errFormat for an index of another format.
func ensureSchema(ctx context.Context, tx *sql.Tx) error {
	var found int
	if err := tx.QueryRowContext(ctx, "PRAGMA user_version").Scan(&found); err != nil {
		return err
	}
	switch found {
	case format:
		return nil
	case 0:
		_, err := tx.ExecContext(ctx, fmt.Sprintf("%sPRAGMA user_version = %d", schema, format))
		return err
	}
	return errFormat
}

// refresh removes the sources that changed or are gone, and adds those that the index then lacks.
func refresh(ctx context.Context, q *db.Queries, all []source) (skipped []string, err error) {
	indexed, err := q.SourcesAll(ctx)
	if err != nil {
		return nil, err
	}
	missing := make(map[string]string, len(all)) // stamps by name
	for _, s := range all {
		missing[s.name] = s.stamp
	}
	for _, old := range indexed {
		if missing[old.Name] == old.Stamp {
			delete(missing, old.Name)
			continue
		}
		if err := remove(ctx, q, old.Name); err != nil {
			return nil, err
		}
	}
	seen := spellings{}
	for _, s := range all {
		if _, ok := missing[s.name]; !ok {
			continue
		}
		err := add(ctx, q, s, seen)
		if fault, ok := errors.AsType[*unreadable](err); ok {
			skipped = append(skipped, fault.Error())
			continue
		}
		if err != nil {
			return nil, err
		}
	}
	return skipped, seen.save(ctx, q)
}

func remove(ctx context.Context, q *db.Queries, name string) error {
	if err := q.WordsDelete(ctx, name); err != nil {
		return err
	}
	if err := q.DocumentsDelete(ctx, name); err != nil {
		return err
	}
	return q.SourceDelete(ctx, name)
}

func add(ctx context.Context, q *db.Queries, s source, seen spellings) error {
	documents, err := s.read()
	if err != nil {
		return err
	}
	// The driver starts a goroutine for each call that can be canceled. The transaction itself still can be.
	ctx = context.WithoutCancel(ctx)
	for _, d := range documents {
		d.Source = s.name
		key, err := q.DocumentInsert(ctx, d)
		if err != nil {
			return err
		}
		head := split(headOf(d.Kind, d.ID, d.Title))
		rest := split(d.Body)
		seen.add(head)
		seen.add(rest)
		words := db.WordsInsertParams{Rowid: key, Head: join(head), Rest: join(rest)}
		if err := q.WordsInsert(ctx, words); err != nil {
			return err
		}
	}
	return q.SourceInsert(ctx, db.SourceInsertParams{Name: s.name, Stamp: s.stamp})
}
