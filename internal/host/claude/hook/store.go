package hook

import (
	"context"
	"errors"
	"io/fs"
	"time"

	"dotclaude/internal/agent/headless"
	"dotclaude/internal/project"
	"dotclaude/internal/spec/workspace"
	"dotclaude/internal/sys/git"
	"dotclaude/internal/sys/lists"
	"dotclaude/store"
)

// briefly is how long a hook that only records something waits for a busy store. One event may have two of them.
const briefly = 60 * time.Millisecond

// withStore runs use on the project's store. It never creates, builds or upgrades one.
func (c *Call) withStore(
	ctx context.Context, access project.Access, use func(*project.Project, *store.Store) error,
) error {
	p, err := project.Find(c.Dir, c.Getenv, c.Now)
	if err != nil {
		return err
	}
	s, err := p.Open(ctx, access)
	if err != nil {
		return err
	}
	defer s.Close()
	return use(p, s)
}

// claimedPackage returns the package that the agent is at work on, if there is one.
func claimedPackage(
	ctx context.Context, w *workspace.Workspace, call *Call,
) (pkg store.Package, found bool, err error) {
	if call.isUnattended() {
		pkg, err = w.Package(ctx, call.Getenv(headless.PackageVariable))
		return pkg, err == nil, err
	}
	live, err := w.Store.AgentRuns(ctx, store.AgentRunFilter{Claims: true, Live: true})
	if err != nil {
		return store.Package{}, false, err
	}
	run, found := lists.FindLast(live, func(run store.AgentRun) bool { return run.AgentID == call.AgentID })
	if !found {
		return store.Package{}, false, nil
	}
	pkg, err = w.Package(ctx, run.ChangeID+"/"+run.PackageID)
	return pkg, err == nil, err
}

// noStore reports whether the error says only that the folder does not use dotclaude, or not yet.
func noStore(err error) bool {
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, git.ErrNoRepository)
}

func unlessNoStore(err error) error {
	if noStore(err) {
		return nil
	}
	return err
}
