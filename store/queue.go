package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"time"

	"dotclaude/internal/sys/lock"
)

// begin starts a write transaction, and returns it with the function that leaves the queue.
//
// SQLite's own wait cannot tell a crowd of our short moves, which a hook must outwait or lose its
// record, from a shell that sits in a transaction, which a hook must not. So our writers line up at a
// lock file. Whoever is first and still finds the store locked has met a stranger, and waits outside
// the queue.
func (s *Store) begin(ctx context.Context, conn *sql.Conn) (*sql.Tx, func(), error) {
	const pause = 5 * time.Millisecond
	for waited := time.Duration(0); ; waited += pause {
		leave, err := s.lineUp(ctx)
		if err != nil {
			return nil, nil, err
		}
		tx, err := s.beginAtOnce(ctx, conn)
		if err == nil {
			return tx, leave, nil
		}
		if leave(); !errors.Is(s.explain(err), ErrLocked) || waited >= s.options.Wait {
			return nil, nil, err
		}
		time.Sleep(pause)
	}
}

func (s *Store) lineUp(ctx context.Context) (leave func(), err error) {
	if s.options.Queue == "" {
		return func() {}, nil
	}
	limited, cancel := context.WithTimeout(ctx, 2*patience)
	defer cancel()
	held, err := lock.Acquire(limited, s.options.Queue, nil)
	switch {
	case err == nil:
		return held.Release, nil
	case ctx.Err() == nil && limited.Err() != nil:
		return nil, s.fault(ErrLocked, "nothing was changed")
	}
	// The queue only orders writers. Without it, SQLite still keeps them apart.
	return func() {}, ctx.Err()
}

func (s *Store) beginAtOnce(ctx context.Context, conn *sql.Conn) (*sql.Tx, error) {
	if _, err := conn.ExecContext(ctx, "PRAGMA busy_timeout = 0"); err != nil {
		return nil, err
	}
	tx, err := conn.BeginTx(ctx, nil)
	if _, restoreErr := conn.ExecContext(context.WithoutCancel(ctx), fmt.Sprint("PRAGMA busy_timeout = ", busyTimeout(s.options))); err == nil && restoreErr != nil {
		return nil, errors.Join(restoreErr, tx.Rollback())
	}
	return tx, err
}
