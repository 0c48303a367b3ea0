package flow

import (
	"context"

	"dotclaude/internal/checkout"
	"dotclaude/internal/project/hidden"
	"dotclaude/internal/proof/check"
	"dotclaude/internal/spec/workspace"
	"dotclaude/internal/sys/git"
)

// CheckRequirements runs the tests at the HEAD of the caller's checkout, and judges its living requirements by them.
// It records nothing, and the workspace needs no store.
func CheckRequirements(ctx context.Context, w *workspace.Workspace, request check.Request) (check.Result, error) {
	request.Root = w.Project.Here.Root
	if err := hidden.CheckWhole(ctx, request.Root); err != nil {
		return check.Result{}, err
	}
	config, err := check.ReadConfig(request.Root)
	if err != nil {
		return check.Result{}, err
	}
	// In a linked worktree too, $DOTCLAUDE_MAIN is the main checkout.
	tester := checkout.NewTester(w, git.In(w.Project.Main), config)
	defer tester.Close()
	return check.Run(ctx, tester, request)
}
