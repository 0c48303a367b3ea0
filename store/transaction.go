package store

import (
	"context"
	"database/sql"
	"errors"
	"time"

	"dotclaude/store/db"
)

// View runs read on one snapshot of the store. read may not call a method of the store.
//
// Deprecated: The queries that it hands out change from release to release. Use the store's methods, or [Store.Query].
func (s *Store) View(ctx context.Context, read func(q *db.Queries) error) error {
	return s.ask(ctx, func(t *tx) error { return read(t.Queries) })
}

// Update runs write in one BEGIN IMMEDIATE transaction, with one timestamp. An error rolls it back.
// write may not call a method of the store.
//
// Deprecated: The queries that it hands out change from release to release, and pass no gate. Use the store's moves.
func (s *Store) Update(ctx context.Context, write func(q *db.Queries, now time.Time) error) error {
	_, err := s.move(ctx, func(t *tx) error { return write(t.Queries, t.now) })
	return err
}

// Rehearsal returns a view of the store that records nothing. Each of its moves asks the gate, returns the events that
// it would record, and rolls back. A claim's [Claim.Reserve] is still called, and [Revision.Passed] is not.
// It needs [Options.Write]. Close the original store, and not this one.
func (s *Store) Rehearsal() *Store {
	rehearsal := *s
	rehearsal.options.dryRun = true
	return &rehearsal
}

// tx is one transaction in progress. A move collects in it the events that it appends.
type tx struct {
	*db.Queries
	options Options
	schema  int64
	now     time.Time
	events  []Event
}

// ask runs read on one snapshot of the store.
func (s *Store) ask(ctx context.Context, read func(t *tx) error) error {
	conn, err := s.pool.Conn(ctx)
	if err != nil {
		return s.explain(err)
	}
	defer conn.Close()
	// A sql.Tx would start a goroutine, and one more for each query, which costs more than a small query does.
	// Neither end of the snapshot can be canceled, so the connection never goes back to the pool inside it.
	lasting := context.WithoutCancel(ctx)
	if _, err := conn.ExecContext(lasting, "BEGIN"); err != nil {
		return s.explain(err)
	}
	defer func() { _, _ = conn.ExecContext(lasting, "ROLLBACK") }() // a read has nothing to commit
	return s.explain(read(&tx{Queries: db.New(conn), options: s.options, schema: s.schema}))
}

// move runs write in one transaction, with one timestamp, and returns its events. An error rolls it back.
func (s *Store) move(ctx context.Context, write func(t *tx) error) ([]Event, error) {
	return s.transact(ctx, !s.options.dryRun, write)
}

// rehearse runs write as move does, and then rolls it back. It serves gates that look at rows which the move wrote.
func (s *Store) rehearse(ctx context.Context, write func(t *tx) error) error {
	_, err := s.transact(ctx, false, write)
	return err
}

func (s *Store) transact(ctx context.Context, commit bool, write func(t *tx) error) ([]Event, error) {
	conn, err := s.pool.Conn(ctx)
	if err != nil {
		return nil, s.explain(err)
	}
	defer conn.Close()
	begun, leave, err := s.begin(ctx, conn)
	if err != nil {
		return nil, s.explain(err)
	}
	defer leave()
	defer func() { _ = begun.Rollback() }() // after a commit it does nothing

	queries := db.New(&reusing{Tx: begun, statements: map[string]*sql.Stmt{}})
	t := &tx{Queries: queries, options: s.options, schema: s.schema, now: s.options.Now()}
	if err := write(t); err != nil {
		return nil, s.explain(err)
	}
	if !commit {
		return t.events, nil
	}
	if err := begun.Commit(); err != nil {
		return nil, s.explain(err)
	}
	return t.events, nil
}

func notFound(err error) error {
	if errors.Is(err, sql.ErrNoRows) {
		return ErrNotFound
	}
	return err
}
