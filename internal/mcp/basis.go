package mcp

import (
	"context"

	"dotclaude/internal/flow"
	"dotclaude/internal/project"
	"dotclaude/internal/spec/access"
	"dotclaude/internal/spec/workspace"
	"dotclaude/internal/sys/git"
	"dotclaude/internal/sys/textfile"
)

// subject has the arguments by which verify, merge and check say what they judge.
type subject struct {
	Package string `json:"package"`
	In      string `json:"in"`
	Branch  string `json:"branch"`
}

// basis is the commits that a job began on. One that cannot be found is empty, and the job itself then says why.
type basis struct{ head, work, branch string }

func (s subject) basis(ctx context.Context, p *project.Project) basis {
	var b basis
	here := git.In(p.Here.Root)
	b.head, _ = here.Commit(ctx, "HEAD")
	if s.Branch != "" {
		b.branch, _ = here.Commit(ctx, s.Branch)
	}
	if s.Package == "" {
		return b
	}
	request := flow.VerifyRequest{Package: s.Package}
	if s.In != "" {
		request.Dir = textfile.JoinRelative(p.Here.Root, s.In)
	}
	_, _ = (&call{project: p}).with(ctx, access.Read, func(w *workspace.Workspace) (_ any, err error) {
		b.work, err = flow.WorkTip(ctx, w, request)
		return nil, err
	})
	return b
}
