package hook

import (
	"context"
	"path/filepath"

	"dotclaude/internal/checkout"
	"dotclaude/internal/project"
	"dotclaude/internal/sys/git"
	"dotclaude/internal/sys/textfile"
)

// forgetTidied finishes the tidying of worktrees that merges in the sandbox began.
func forgetTidied(ctx context.Context, call *Call) (Answer, error) {
	here, err := git.Locate(call.sessionDir())
	if err != nil {
		return Answer{}, unlessNoStore(err)
	}
	if !textfile.Exists(filepath.Join(here.Root, project.Dir)) {
		return Answer{}, nil
	}
	return Answer{}, checkout.ForgetTidied(ctx, here)
}
