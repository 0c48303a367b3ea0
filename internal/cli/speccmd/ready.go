package speccmd

import (
	"context"
	"errors"
	"strings"

	"github.com/spf13/cobra"

	"dotclaude/internal/agent/runs"
	"dotclaude/internal/cli/command"
	"dotclaude/internal/spec/workspace"
	"dotclaude/internal/view"
	"dotclaude/store"
)

// readReady is readChange for the reads that a loop polls: with no open change, nothing is ready.
func readReady(
	ctx context.Context, env *command.Env, id string, none any, read func(*workspace.Workspace, store.Change) error,
) error {
	err := readChange(ctx, env, id, read)
	if errors.Is(err, workspace.ErrNoChange) {
		return env.Print(none, func(p *command.Printer) { p.Line("No change is open.") })
	}
	return err
}

func noneReady(change store.Change) func(*command.Printer) {
	return func(p *command.Printer) { p.Line("No package of `%s` is ready.", change.ID) }
}

func next(env *command.Env) *cobra.Command {
	return &cobra.Command{
		Use:   "next [<id>]",
		Short: "Print the brief of the package to work on",
		Long: "Prints the stored brief of the first package that is ready or doing. " +
			"Under --json it is what `show` gives, or null.",
		Example:           "  dotclaude spec next\n  dotclaude spec next login",
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: env.CompleteIDs(command.OpenChanges),
		RunE: func(cmd *cobra.Command, args []string) error {
			ctx := cmd.Context()
			return readReady(ctx, env, arg(args, 0), nil, func(w *workspace.Workspace, change store.Change) error {
				pkg, err := view.ToWorkOn(ctx, w, change)
				if err != nil {
					return err
				}
				if pkg == nil {
					return env.Print(nil, noneReady(change))
				}
				return env.Print(pkg, func(p *command.Printer) { p.Block("", strings.TrimSpace(pkg.Brief)) })
			})
		},
	}
}

func ready(env *command.Env) *cobra.Command {
	return &cobra.Command{
		Use:   "ready [<id>]",
		Short: "List the packages that can all be claimed now",
		Long: "A package is ready if it is planned, its deps are done, " +
			"and it owns nothing that work in flight or another in the list owns.",
		Example:           "  dotclaude spec ready\n  dotclaude spec ready login --json",
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: env.CompleteIDs(command.OpenChanges),
		RunE: func(cmd *cobra.Command, args []string) error {
			none := []string{}
			ctx := cmd.Context()
			return readReady(ctx, env, arg(args, 0), none, func(w *workspace.Workspace, change store.Change) error {
				ids, warnings, err := view.Ready(ctx, w, change)
				if err != nil {
					return err
				}
				env.WarnEach(warnings)
				if len(ids) == 0 {
					return env.Print(ids, noneReady(change))
				}
				return env.Print(ids, func(p *command.Printer) { p.Block("", strings.Join(ids, "\n")) })
			})
		},
	}
}

func freeRuns(env *command.Env) *cobra.Command {
	return &cobra.Command{
		Use:   "runs",
		Short: "Print how many more agents may start",
		Long: "Prints the allowance, which follows the account's usage limits, less the agents that are running.\n" +
			"After a 0 it prints the time at which that changes, if it is known.",
		Example: "  dotclaude spec runs",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			env.UseHooksCap()
			return env.WithWorkspace(cmd.Context(), command.Read, func(w *workspace.Workspace) error {
				result, err := runs.ReadFree(cmd.Context(), w.Project, w.Store)
				if err != nil {
					return err
				}
				return env.Print(result, func(p *command.Printer) {
					p.Line("%d", result.Runs)
					if result.Until != "" {
						p.Line("%s", result.Until)
					}
				})
			})
		},
	}
}
