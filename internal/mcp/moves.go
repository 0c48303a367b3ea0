package mcp

import (
	"context"

	"dotclaude/internal/flow"
	"dotclaude/internal/spec/access"
	"dotclaude/internal/spec/workspace"
	"dotclaude/internal/sys/textfile"
)

// move makes a move. One that fails has a value if it recorded something.
func move[Request flow.Request](
	ctx context.Context, c *call, level access.Level, request Request,
	run func(context.Context, *workspace.Workspace, Request) (flow.Result, error),
) (any, error) {
	if err := request.Check(); err != nil {
		return nil, err
	}
	return c.with(ctx, level, func(w *workspace.Workspace) (any, error) {
		result, err := run(ctx, w, request)
		c.warn(result.Warnings...)
		c.keepOutput(result.FailedOutput)
		if err != nil && len(result.Transitions) == 0 {
			return nil, err
		}
		return result, err
	})
}

type changeArguments struct {
	Change string `json:"change" jsonschema:"The change's id, such as login."`
}

func changeMove(
	level access.Level, run func(context.Context, *workspace.Workspace, flow.ChangeRequest) (flow.Result, error),
) func(context.Context, *call, changeArguments) (any, error) {
	return func(ctx context.Context, c *call, a changeArguments) (any, error) {
		return move(ctx, c, level, flow.ChangeRequest{Change: a.Change}, run)
	}
}

type specifyArguments struct {
	changeArguments
	Size       string `json:"size,omitempty" jsonschema:"Of a new change. Default medium. Only large needs plan."`
	Type       string `json:"type,omitempty" jsonschema:"Of a new change. Default feature."`
	Capability string `json:"capability,omitempty" jsonschema:"The living spec that it adds to. Default: the id."`
	Verify     string `json:"verify,omitempty" jsonschema:"A shell command that must pass after every merge."`
	Here       bool   `json:"here,omitempty" jsonschema:"Keep the change in this linked worktree."`
}

func specify(ctx context.Context, c *call, a specifyArguments) (any, error) {
	request := flow.SpecifyRequest{
		ID: a.Change, Size: a.Size, Type: a.Type, Capability: a.Capability, Verify: a.Verify, Here: a.Here,
	}
	return move(ctx, c, access.ToSpecify(c.project, a.Here), request, flow.Specify)
}

type packageArguments struct {
	Package string `json:"package" jsonschema:"Such as login/P1, or P1 if only one change can be meant."`
}

type implementArguments struct {
	packageArguments
	Decision string `json:"decision,omitempty" jsonschema:"What mends a failure. revise-spec gates the edited spec."`
	Note     string `json:"note,omitempty" jsonschema:"Why you take over a package that is doing or blocked."`
	From     string `json:"from,omitempty" jsonschema:"The commit before the work, if that is committed already."`
}

func implement(ctx context.Context, c *call, a implementArguments) (any, error) {
	request := flow.ImplementRequest{Package: a.Package, Decision: a.Decision, Note: a.Note, From: a.From}
	return move(ctx, c, access.Move, request, flow.Implement)
}

type verifyArguments struct {
	packageArguments
	In     string `json:"in,omitempty" jsonschema:"The worktree that holds the work, if it is another."`
	DryRun bool   `json:"dry_run,omitempty" jsonschema:"Make the same checks, and record nothing."`
	waiting
}

func verify(ctx context.Context, c *call, a verifyArguments) (any, error) {
	request := flow.VerifyRequest{Package: a.Package, DryRun: a.DryRun}
	if a.In != "" {
		request.Dir = textfile.JoinRelative(c.project.Here.Root, a.In)
	}
	if a.DryRun {
		return move(ctx, c, access.Read, request, flow.Verify)
	}
	return move(ctx, c, access.Move, request, flow.Verify)
}

type reviewArguments struct {
	packageArguments
	Verdict  string   `json:"verdict"`
	Findings []string `json:"findings,omitempty" jsonschema:"Each thing that the review found, with file and line."`
	Decision string   `json:"decision,omitempty" jsonschema:"For a reject: what mends the findings."`
	Reason   string   `json:"reason,omitempty" jsonschema:"For an approval: why the verify's doubts are in order."`
}

func review(ctx context.Context, c *call, a reviewArguments) (any, error) {
	request := flow.ReviewRequest{
		Package: a.Package, Verdict: a.Verdict, Findings: a.Findings, Decision: a.Decision, Reason: a.Reason,
	}
	return move(ctx, c, access.Move, request, flow.Review)
}

type mergeArguments struct {
	packageArguments
	Branch string `json:"branch,omitempty" jsonschema:"The branch that has the work. Default: the verified one."`
	waiting
}

func merge(ctx context.Context, c *call, a mergeArguments) (any, error) {
	return move(ctx, c, access.Move, flow.MergeRequest{Package: a.Package, Branch: a.Branch}, flow.Merge)
}
