package hook

import (
	"context"

	"dotclaude/internal/agent/assign"
	"dotclaude/internal/project"
	"dotclaude/internal/spec/workspace"
	"dotclaude/store"
)

// noteUnownedEdit tells an agent at once of an edit that its package's verify would refuse.
func noteUnownedEdit(ctx context.Context, call *Call) (Answer, error) {
	if call.AgentID == "" && !call.isUnattended() {
		return Answer{}, nil
	}
	var note string
	err := call.withStore(ctx, project.Access{Wait: briefly}, func(p *project.Project, s *store.Store) error {
		w := workspace.New(p, s)
		pkg, found, err := claimedPackage(ctx, w, call)
		if !found {
			return err
		}
		note, err = assign.NoteOnEdit(ctx, w, pkg, call.writtenPath())
		return err
	})
	return Answer{Context: note}, unlessNoStore(err)
}
