package permit

import (
	"context"

	"dotclaude/internal/project"
	"dotclaude/internal/spec/workspace"
	"dotclaude/internal/sys/lists"
	"dotclaude/store"
)

// Checks returns the commands that count as the project's tests: `prepare` and `proof.tests`, and the stored verify
// commands of a package and its change. They come from the main checkout, where the agent cannot add to them.
// The package is the zero value for an agent that has none.
func Checks(p *project.Project, pkg store.Package) ([]string, error) {
	config, _, err := project.ReadConfig(p.Main) // a key with a fault stays empty
	if err != nil {
		return nil, err
	}
	return []string{config.Prepare, config.Proof.Tests, pkg.Verify, pkg.Change.Verify}, nil
}

// PackageOf returns the package that the agent with this id is at work on, or the zero value.
func PackageOf(ctx context.Context, w *workspace.Workspace, agentID string) (store.Package, error) {
	live, err := w.Store.AgentRuns(ctx, store.AgentRunFilter{Claims: true, Live: true})
	if err != nil {
		return store.Package{}, err
	}
	run, ok := lists.FindLast(live, func(run store.AgentRun) bool { return run.AgentID == agentID })
	if !ok {
		return store.Package{}, nil
	}
	return w.Package(ctx, run.ChangeID+"/"+run.PackageID)
}
