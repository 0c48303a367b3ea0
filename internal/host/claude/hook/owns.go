package hook

import (
	"context"

	"dotclaude/internal/agent/assign"
	"dotclaude/internal/agent/headless"
	"dotclaude/internal/project"
	"dotclaude/internal/spec/workspace"
	"dotclaude/internal/sys/lists"
	"dotclaude/store"
)

// noteUnownedEdit tells an agent at once of an edit that its package's verify would refuse.
func noteUnownedEdit(ctx context.Context, call *Call) (Answer, error) {
	if call.AgentID == "" && !call.isUnattended() {
		return Answer{}, nil
	}
	var note string
	err := call.withStore(ctx, project.Access{Wait: briefly}, func(p *project.Project, s *store.Store) error {
		ref, err := claimedPackage(ctx, call, s)
		if err != nil || ref == "" {
			return err
		}
		w := workspace.New(p, s)
		pkg, err := w.Package(ctx, ref)
		if err != nil {
			return err
		}
		note, err = assign.NoteOnEdit(ctx, w, pkg, call.writtenPath())
		return err
	})
	return Answer{Context: note}, unlessNoStore(err)
}

// claimedPackage returns the package that the caller is at work on, or "".
func claimedPackage(ctx context.Context, call *Call, s *store.Store) (string, error) {
	if call.isUnattended() {
		return call.Getenv(headless.PackageVariable), nil
	}
	live, err := s.AgentRuns(ctx, store.AgentRunFilter{Live: true, Claims: true})
	run, found := lists.Find(live, func(run store.AgentRun) bool { return run.AgentID == call.AgentID })
	if err != nil || !found {
		return "", err
	}
	return run.ChangeID + "/" + run.PackageID, nil
}
