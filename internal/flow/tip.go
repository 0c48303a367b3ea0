package flow

import (
	"context"

	"dotclaude/internal/checkout"
	"dotclaude/internal/spec/workspace"
	"dotclaude/internal/sys/git"
)

// WorkTip returns the commit that a verify with the request would judge now.
func WorkTip(ctx context.Context, w *workspace.Workspace, request VerifyRequest) (string, error) {
	_, pkg, err := onPackage(ctx, w, request, request.Package)
	if err != nil {
		return "", err
	}
	work, err := checkout.ReadWork(ctx, w, pkg)
	if err != nil {
		return "", err
	}
	dir, err := work.Worktree(ctx, request.Dir)
	if err != nil {
		return "", err
	}
	head, err := git.In(dir).Head(ctx)
	return head.Commit, err
}
