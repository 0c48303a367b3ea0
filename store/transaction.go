package store

import (
	"context"
	"database/sql"
	"errors"
	"time"

	"dotclaude/store/db"
)

// View runs read on one snapshot of the store.
//
// It and Update serve this module's other subjects, such as agent runs and skills. The queries
// that they hand out are no API: see package db. Neither function may call a method of the store.
func (s *Store) View(ctx context.Context, read func(q *db.Queries) error) error {
	tx, err := s.pool.BeginTx(ctx, &sql.TxOptions{ReadOnly: true})
	if err != nil {
		return s.explain(err)
	}
	defer func() { _ = tx.Rollback() }() // a read has nothing to commit
	return s.explain(read(db.New(tx)))
}

// Update runs write in one BEGIN IMMEDIATE transaction, with one timestamp. An error rolls it back.
func (s *Store) Update(ctx context.Context, write func(q *db.Queries, now time.Time) error) error {
	conn, err := s.pool.Conn(ctx)
	if err != nil {
		return s.explain(err)
	}
	defer conn.Close()
	tx, leave, err := s.begin(ctx, conn)
	if err != nil {
		return s.explain(err)
	}
	defer leave()
	defer func() { _ = tx.Rollback() }() // after a commit it does nothing
	if err := write(db.New(&reusing{Tx: tx, statements: map[string]*sql.Stmt{}}), s.options.Now()); err != nil {
		return s.explain(err)
	}
	return s.explain(tx.Commit())
}

// reusing prepares a statement once for a whole transaction, since compiling one with its
// triggers costs far more than running it.
type reusing struct {
	*sql.Tx
	statements map[string]*sql.Stmt
}

func (r *reusing) prepared(ctx context.Context, query string) (statement *sql.Stmt, err error) {
	if statement = r.statements[query]; statement == nil {
		statement, err = r.PrepareContext(ctx, query) // it is closed with the transaction
		r.statements[query] = statement
	}
	return statement, err
}

func (r *reusing) ExecContext(ctx context.Context, query string, args ...any) (sql.Result, error) {
	statement, err := r.prepared(ctx, query)
	if err != nil {
		return nil, err
	}
	// The driver starts a goroutine for each call that can be canceled. The transaction itself still can be.
	return statement.ExecContext(context.WithoutCancel(ctx), args...)
}

func (r *reusing) QueryRowContext(ctx context.Context, query string, args ...any) *sql.Row {
	statement, err := r.prepared(ctx, query)
	if err != nil {
		return r.Tx.QueryRowContext(ctx, query, args...) // only this can put the error in a Row
	}
	return statement.QueryRowContext(context.WithoutCancel(ctx), args...)
}

// tx is one move in progress. It collects the events that it appends.
type tx struct {
	*db.Queries
	options Options
	now     time.Time
	events  []Event
}

// move runs one move and returns its events.
func (s *Store) move(ctx context.Context, run func(t *tx) error) ([]Event, error) {
	t := &tx{options: s.options}
	err := s.Update(ctx, func(q *db.Queries, now time.Time) error {
		t.Queries, t.now = q, now
		return run(t)
	})
	if err != nil {
		return nil, err
	}
	return t.events, nil
}

// ask runs gate queries outside a move.
func (s *Store) ask(ctx context.Context, run func(t *tx) error) error {
	return s.View(ctx, func(q *db.Queries) error { return run(&tx{Queries: q, options: s.options}) })
}

func notFound(err error) error {
	if errors.Is(err, sql.ErrNoRows) {
		return ErrNotFound
	}
	return err
}
