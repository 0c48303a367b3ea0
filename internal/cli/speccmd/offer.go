package speccmd

import (
	"context"

	"github.com/spf13/cobra"

	"dotclaude/internal/cli/command"
	"dotclaude/internal/flow"
	"dotclaude/internal/spec/workspace"
	"dotclaude/internal/sys/shell"
	"dotclaude/internal/sys/textfile"
	"dotclaude/internal/text/cmdline"
	"dotclaude/store"
)

// runAndOfferCommit is runMove for a move after which the records are worth sharing, and then says how.
// A reopen is such a move only if the change left the archive.
func runAndOfferCommit[Request flow.Request](
	cmd *cobra.Command, env *command.Env, request Request,
	move func(context.Context, *workspace.Workspace, Request) (flow.Result, error),
	render func(*command.Env, flow.Result, error) error,
) error {
	var offer string
	moveAndFindHome := func(ctx context.Context, w *workspace.Workspace, request Request) (flow.Result, error) {
		result, err := move(ctx, w, request)
		if err == nil && (result.Command != store.MoveReopen || leftArchive(result)) {
			offer, err = commitCommand(ctx, w, result.Change)
		}
		return result, err
	}
	err := runMove(cmd, env, command.Edit, request, moveAndFindHome, render)
	if err == nil && offer != "" && !env.JSON {
		// It goes to stderr, since scripts read stdout.
		env.Notice(func(p *command.Printer) { p.Line("To commit the records and nothing else, run: %s", offer) })
	}
	return err
}

func leftArchive(reopened flow.Result) bool {
	return len(reopened.Transitions) > 0 && reopened.Transitions[0].Folder != ""
}

// commitCommand returns the command that commits the records in the change's home.
func commitCommand(ctx context.Context, w *workspace.Workspace, id string) (string, error) {
	change, err := w.Change(ctx, id)
	if home := w.Project.Home(change); !textfile.SamePlace(home, w.Project.Here.Root) {
		return cmdline.Commit + " -C " + shell.Quote(home), err
	}
	return cmdline.Commit, err
}
