package flow

import (
	"context"
	"errors"

	"dotclaude/internal/checkout"
	"dotclaude/internal/project"
	"dotclaude/internal/project/hidden"
	"dotclaude/internal/proof/check"
	"dotclaude/internal/spec/workspace"
	"dotclaude/internal/sys/git"
	"dotclaude/internal/sys/textfile"
)

// CheckRequirements runs the tests at the HEAD of the caller's checkout, and judges its living requirements by them.
// It records no event, and the workspace needs no store.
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
	result, err := check.Run(ctx, tester, request)
	if noteErr := noteCheck(ctx, w.Project, config, request, result, err); noteErr != nil {
		result.Warnings = append(result.Warnings, "the board will not show this check: "+noteErr.Error())
	}
	return result, err
}

// noteCheck keeps the outcome for the board, if tests ran. The board shows the main checkout's specs, so the check of
// another checkout is not kept.
func noteCheck(
	ctx context.Context, p *project.Project, config project.Config,
	request check.Request, result check.Result, err error,
) error {
	if result.Commit == "" || !textfile.SamePlace(request.Root, p.Main) {
		return nil
	}
	stamp := check.NewStamp(p, result.Commit, config)
	if failure, ok := errors.AsType[*check.RunError](err); ok {
		return check.RememberFailure(ctx, p, stamp, failure)
	}
	if err == nil {
		return check.Remember(ctx, p, stamp, request, result)
	}
	return nil
}
