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

// runAndOfferCommit makes a move after which the records are worth sharing, and says how.
func runAndOfferCommit(
	cmd *cobra.Command, env *command.Env, id string,
	move func(context.Context, *workspace.Workspace, flow.ChangeRequest) (flow.Result, error),
) error {
	var offer string
	moveAndFindHome := func(ctx context.Context, w *workspace.Workspace, r flow.ChangeRequest) (flow.Result, error) {
		result, err := move(ctx, w, r)
		if err == nil {
			offer, err = commitCommand(ctx, w, result.Change)
		}
		return result, err
	}
	err := runMove(cmd, env, command.Edit, flow.ChangeRequest{Change: id}, moveAndFindHome, printChangeMove)
	if err == nil {
		offerCommit(env, offer)
	}
	return err
}

// reopenAndOfferCommit reopens, and says how to share that if the change left the archive.
func reopenAndOfferCommit(cmd *cobra.Command, env *command.Env, request flow.ReopenRequest) error {
	var offer string
	reopenAndFindHome := func(ctx context.Context, w *workspace.Workspace, r flow.ReopenRequest) (flow.Result, error) {
		result, err := flow.Reopen(ctx, w, r)
		if err == nil && leftArchive(result) {
			offer, err = commitCommand(ctx, w, result.Change)
		}
		return result, err
	}
	err := runMove(cmd, env, command.Edit, request, reopenAndFindHome, printReopen)
	if err == nil && offer != "" {
		offerCommit(env, offer)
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

// offerCommit writes to stderr, since scripts read stdout.
func offerCommit(env *command.Env, offer string) {
	if !env.JSON {
		env.Notice(func(p *command.Printer) { p.Line("To commit the records and nothing else, run: %s", offer) })
	}
}
