package checkout

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"dotclaude/internal/project"
	"dotclaude/internal/sys/lock"
	"dotclaude/internal/sys/textfile"
	"dotclaude/store"
)

// A verify or a merge holds a lock of its package while it runs. Unlike a process id, a lock means the same in and
// outside a sandbox, and ends with a kill.

func runningLock(p *project.Project, pkg store.Package, move store.Move) string {
	return p.Private("running/" + pkg.Change.ID + "." + pkg.ID + "." + string(move))
}

// CodeNestedMove refuses a verify or a merge that would wait for the very move whose command started it.
const CodeNestedMove store.Code = "nested-move"

// callersVariable lists the packages whose commands a process descends from.
const callersVariable = "DOTCLAUDE_RUNNING"

// callersEnv is the entry of the environment for a command of the package.
func callersEnv(p *project.Project, pkg store.Package) string {
	return callersVariable + "=" + strings.TrimSpace(p.Getenv(callersVariable)+" "+callerName(pkg))
}

// callerName has the change's origin, since a test may run dotclaude on another project with the same ids.
func callerName(pkg store.Package) string { return pkg.Change.Origin + "/" + pkg.ID }

// checkNotNested refuses a move that a command of the package's running verify or merge has started.
func checkNotNested(p *project.Project, pkg store.Package, move store.Move) error {
	if !slices.Contains(strings.Fields(p.Getenv(callersVariable)), callerName(pkg)) {
		return nil
	}
	if _, running := RunningMove(p, pkg); !running {
		return nil
	}
	return CodeNestedMove.Refuse(
		fmt.Sprintf("this %s was started by a command of %s, and would wait for itself", move, pkg.Ref()),
		"take `dotclaude spec "+string(move)+"` out of that command, which is to run the tests themselves")
}

// MarkRunning tells other processes that the move runs, until release is called. It first waits for the same move of
// the same package in another process, and then calls waiting.
func MarkRunning(
	ctx context.Context, p *project.Project, pkg store.Package, move store.Move, waiting func(),
) (release func(), err error) {
	if err := checkNotNested(p, pkg, move); err != nil {
		return nil, err
	}
	held, err := lock.Acquire(ctx, runningLock(p, pkg, move), waiting)
	if textfile.IsDenied(err) {
		return func() {}, nil // a dry run also works where the git folder cannot be written
	}
	if err != nil {
		return nil, err
	}
	return held.Release, nil
}

// Running returns the verify or merge that some process is running for the package, if any is.
func (k Work) Running() (store.Move, bool) { return RunningMove(k.w.Project, k.Package) }

// RunningMove is [Work.Running] for a caller that has no store open.
func RunningMove(p *project.Project, pkg store.Package) (store.Move, bool) {
	for _, move := range []store.Move{store.MoveVerify, store.MoveMerge} {
		if lock.Held(runningLock(p, pkg, move)) {
			return move, true
		}
	}
	return "", false
}
