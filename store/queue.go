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
// lock file. If the first in line still finds the store locked, another program has locked it. That
// writer then leaves the queue while it waits.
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
		leave()
		if !errors.Is(s.explain(err), ErrLocked) || waited >= s.options.Wait {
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
	turn, err := lock.Acquire(limited, s.options.Queue, nil)
	switch {
	case err == nil:
		return turn.Release, nil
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
	restore := fmt.Sprint("PRAGMA busy_timeout = ", busyTimeout(s.options))
	_, restoreErr := conn.ExecContext(context.WithoutCancel(ctx), restore)
	if err == nil && restoreErr != nil {
		return nil, errors.Join(restoreErr, tx.Rollback())
	}
	return tx, err
}
