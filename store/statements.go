package store

import (
	"context"
	"database/sql"
	"sync"
)

// reusing prepares a statement once for a whole transaction, since compiling one with its
// triggers costs far more than running it.
type reusing struct {
	*sql.Tx
	statements map[string]*sql.Stmt
}

func (r *reusing) prepared(ctx context.Context, query string) (*sql.Stmt, error) {
	if statement, ok := r.statements[query]; ok {
		return statement, nil
	}
	statement, err := r.PrepareContext(ctx, query) // it is closed with the transaction
	if err != nil {
		return nil, err
	}
	r.statements[query] = statement
	return statement, nil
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

// repeating keeps the statement of a query that comes a second time, as it does for each row of a list. Most come only
// once, and to keep those would cost a short command more memory than it saves.
type repeating struct {
	*sql.DB
	mutex sync.Mutex
	// statements has nil for a query that has come once. They are closed with the pool.
	statements map[string]*sql.Stmt
}

// kept returns nil if the pool is to run the query, which then also reports why it could not be prepared.
func (r *repeating) kept(ctx context.Context, query string) *sql.Stmt {
	if ctx.Err() != nil {
		return nil
	}
	r.mutex.Lock()
	defer r.mutex.Unlock()
	statement, seen := r.statements[query]
	if seen && statement == nil {
		statement, _ = r.PrepareContext(ctx, query)
	}
	r.statements[query] = statement
	return statement
}

func (r *repeating) QueryContext(ctx context.Context, query string, args ...any) (*sql.Rows, error) {
	if statement := r.kept(ctx, query); statement != nil {
		// This spares the goroutines that watch for a cancellation. The next query notices one.
		return statement.QueryContext(context.WithoutCancel(ctx), args...)
	}
	return r.DB.QueryContext(ctx, query, args...)
}

func (r *repeating) QueryRowContext(ctx context.Context, query string, args ...any) *sql.Row {
	if statement := r.kept(ctx, query); statement != nil {
		return statement.QueryRowContext(context.WithoutCancel(ctx), args...)
	}
	return r.DB.QueryRowContext(ctx, query, args...)
}
