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
const format = 1

var errFormat = errors.New("the index has another format")

// reader queries an index that is up to date, but for the skipped files.
type reader func(q *db.Queries, skipped []string) error

// cached runs use on the index in the file, brought up to date. An index that is damaged is built again.
func cached(ctx context.Context, file string, all []source, use reader) error {
	// A writer waits for another, which is doing the same work.
	dsn := "file:" + (&url.URL{Path: file}).EscapedPath() + "?_txlock=immediate&_pragma=busy_timeout(5000)&_pragma=synchronous(OFF)"
	err := withIndex(ctx, dsn, all, use)
	if failed, ok := errors.AsType[*sqlite.Error](err); ok {
		if code := failed.Code() & 0xff; code == sqlite3.SQLITE_CORRUPT || code == sqlite3.SQLITE_NOTADB || code == sqlite3.SQLITE_ERROR {
			err = errFormat
		}
	}
	if errors.Is(err, errFormat) && os.Remove(file) == nil {
		return withIndex(ctx, dsn, all, use)
	}
	return err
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

	var found int
	if err := tx.QueryRowContext(ctx, "PRAGMA user_version").Scan(&found); err != nil {
		return err
	}
	if found == 0 {
		_, err = tx.ExecContext(ctx, fmt.Sprintf("%sPRAGMA user_version = %d", schema, format))
	} else if found != format {
		err = errFormat
	}
	if err != nil {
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

// refresh forgets the sources that changed or are gone, and reads those that the index then lacks.
func refresh(ctx context.Context, q *db.Queries, all []source) (skipped []string, err error) {
	indexed, err := q.SourcesAll(ctx)
	if err != nil {
		return nil, err
	}
	wanted := make(map[string]string, len(all))
	for _, s := range all {
		wanted[s.name] = s.stamp
	}
	for _, old := range indexed {
		if wanted[old.Name] == old.Stamp {
			delete(wanted, old.Name)
		} else if err := errors.Join(q.WordsDelete(ctx, old.Name), q.DocumentsDelete(ctx, old.Name), q.SourceDelete(ctx, old.Name)); err != nil {
			return nil, err
		}
	}
	for _, s := range all {
		if _, missing := wanted[s.name]; !missing {
			continue
		}
		err := add(ctx, q, s)
		if fault, ok := errors.AsType[*unreadable](err); ok {
			skipped = append(skipped, fault.Error())
		} else if err != nil {
			return nil, err
		}
	}
	return skipped, nil
}

func add(ctx context.Context, q *db.Queries, s source) error {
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
		head := d.Title
		if d.Kind == Requirement {
			head = d.ID + " " + d.Title
		}
		if err := q.WordsInsert(ctx, db.WordsInsertParams{Rowid: key, Head: join(split(head)), Rest: join(split(d.Body))}); err != nil {
			return err
		}
	}
	return q.SourceInsert(ctx, db.SourceInsertParams{Name: s.name, Stamp: s.stamp})
}
