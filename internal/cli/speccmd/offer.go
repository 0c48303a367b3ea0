package speccmd

import (
	"context"

	"dotclaude/internal/cli/command"
	"dotclaude/internal/flow"
	"dotclaude/internal/spec/workspace"
	"dotclaude/internal/sys/shell"
	"dotclaude/internal/sys/textfile"
	"dotclaude/internal/text/cmdline"

	"github.com/spf13/cobra"
)

// runAndOfferCommit makes a move after which the records are worth sharing, and says how. The offer goes to stderr,
// since scripts read stdout.
func runAndOfferCommit(
	cmd *cobra.Command, env *command.Env, id string,
	move func(context.Context, *workspace.Workspace, flow.ChangeRequest) (flow.Result, error),
) error {
	offer := cmdline.Commit
	moveAndFindHome := func(ctx context.Context, w *workspace.Workspace, r flow.ChangeRequest) (flow.Result, error) {
		result, err := move(ctx, w, r)
		if err != nil {
			return result, err
		}
		change, err := w.Change(ctx, result.Change)
		if home := w.Project.Home(change); !textfile.SamePlace(home, w.Project.Here.Root) {
			offer += " -C " + shell.Quote(home)
		}
		return result, err
	}
	err := runMove(cmd, env, command.Edit, flow.ChangeRequest{Change: id}, moveAndFindHome, printChangeMove)
	if err == nil && !env.JSON {
		env.Notice(func(p *command.Printer) { p.Line("To commit the records and nothing else, run: %s", offer) })
	}
	return err
}
