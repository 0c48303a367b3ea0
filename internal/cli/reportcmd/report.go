// Package reportcmd is `dotclaude report`.
package reportcmd

import (
	"context"
	"time"

	"github.com/spf13/cobra"

	"dotclaude/internal/cli/command"
	"dotclaude/internal/spec/workspace"
	"dotclaude/internal/text/input"
	"dotclaude/internal/view"
	"dotclaude/internal/view/report"
	"dotclaude/store"
)

type options struct {
	since    string
	markdown bool
}

// New returns the command.
func New(env *command.Env) *cobra.Command {
	var opts options
	cmd := &cobra.Command{
		Use:   "report [<change>]",
		Short: "Show what the work cost: time, first tries, rework, turns and tokens",
		Long: "Reports on one change, or on the whole project.\n" +
			"For one change, the Markdown is a pull request description: its requirements, packages and evidence.",
		Example: "  dotclaude report\n" +
			"  dotclaude report --since 2026-10-01 --json\n" +
			"  dotclaude report login --markdown | gh pr create --title Login --body-file -",
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: env.CompleteIDs(command.OpenChanges | command.FinishedChanges),
		RunE: func(cmd *cobra.Command, args []string) error {
			return run(cmd.Context(), env, opts, args)
		},
	}
	cmd.Flags().StringVar(&opts.since, "since", "",
		"count only what happened from `DATE` on: 2026-10-14, an RFC 3339 time, or a time ago such as 7d")
	cmd.Flags().BoolVar(&opts.markdown, "markdown", false, "print Markdown")
	return cmd
}

func run(ctx context.Context, env *command.Env, opts options, args []string) error {
	since, err := env.Time("since", opts.since, false)
	if err != nil {
		return err
	}
	if opts.markdown && env.JSON {
		return input.Errorf("pick one of --json and --markdown")
	}
	if len(args) > 0 && args[0] == "" {
		return input.Errorf("the change's id is empty")
	}
	return env.WithWorkspace(ctx, command.Read, func(w *workspace.Workspace) error {
		if len(args) == 0 {
			return reportProject(ctx, env, w, since, opts)
		}
		return reportChange(ctx, env, w, args[0], since, opts)
	})
}

func reportProject(ctx context.Context, env *command.Env, w *workspace.Workspace, since time.Time, opts options) error {
	figures, err := report.Read(ctx, w, store.Change{}, since)
	if err != nil {
		return err
	}
	if opts.markdown {
		return printMarkdown(env, figures.Markdown())
	}
	return printReport(env, figures)
}

func reportChange(
	ctx context.Context, env *command.Env, w *workspace.Workspace, id string, since time.Time, opts options,
) error {
	change, err := w.Change(ctx, id)
	if err != nil {
		return err
	}
	figures, err := report.Read(ctx, w, change, since)
	if err != nil {
		return err
	}
	if !opts.markdown {
		return printReport(env, figures)
	}
	contents, err := view.ReadChangeDetail(ctx, w, change)
	if err != nil {
		return err
	}
	return printMarkdown(env, figures.PullRequest(contents))
}
