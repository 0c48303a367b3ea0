package checkout

import (
	"context"
	"errors"
	"io/fs"
	"syscall"

	"dotclaude/internal/project"
	"dotclaude/internal/sys/lock"
	"dotclaude/store"
)

// A verify or a merge holds a lock of its package while it runs. Unlike a process id, a lock means the same in and
// outside a sandbox, and ends with a kill.

func runningLock(p *project.Project, pkg store.Package, move store.Move) string {
	return p.Private("running/" + pkg.Change.ID + "." + pkg.ID + "." + string(move))
}

// MarkRunning tells other processes that the move runs, until release is called. It first waits for the same move of
// the same package in another process, and then calls waiting.
func MarkRunning(
	ctx context.Context, p *project.Project, pkg store.Package, move store.Move, waiting func(),
) (release func(), err error) {
	held, err := lock.Acquire(ctx, runningLock(p, pkg, move), waiting)
	if errors.Is(err, fs.ErrPermission) || errors.Is(err, syscall.EROFS) {
		return func() {}, nil // a dry run also works where the git folder cannot be written
	}
	if err != nil {
		return nil, err
	}
	return held.Release, nil
}

// Running returns the verify or merge that some process is running for the package, if any is.
func (k Work) Running() (store.Move, bool) {
	for _, move := range []store.Move{store.MoveVerify, store.MoveMerge} {
		if lock.Held(runningLock(k.w.Project, k.Package, move)) {
			return move, true
		}
	}
	return "", false
}
