package speccmd

import (
	"context"
	"errors"
	"strings"

	"github.com/spf13/cobra"

	"dotclaude/internal/agent/runs"
	"dotclaude/internal/cli/command"
	"dotclaude/internal/flow"
	"dotclaude/store"
)

const anyChange = command.OpenChanges | command.FinishedChanges

func status(env *command.Env) *cobra.Command {
	return &cobra.Command{
		Use:     "status [<id>]",
		Short:   "Show where a change stands, and what to do next",
		Long:    "Without an id, shows the open change with the newest event.\n\n○ planned  ● doing  ◐ verified  ◉ approved  ✓ done  ✗ blocked  ⊘ canceled",
		Example: "  dotclaude spec status\n  dotclaude spec status login --json",
		Args:    cobra.MaximumNArgs(1), ValidArgsFunction: env.CompleteIDs(anyChange),
		RunE: func(cmd *cobra.Command, args []string) error {
			return env.WithFlow(cmd.Context(), command.Read, func(f *flow.Flow) error {
				status, err := f.StatusOf(cmd.Context(), arg(args, 0))
				if err != nil {
					return err
				}
				return env.Print(status, func(p *command.Printer) { printStatus(p, status) })
			})
		},
	}
}

func printStatus(p *command.Printer, s flow.Status) {
	if s.ID == "" {
		p.Line("No change is open.")
	} else {
		p.Line("◆ %s %s %d/%d", p.Paint(command.Bold, s.ID), s.Status, s.Done, s.Total)
		p.Line("%s", tally(p, s.States, true))
	}
	for _, pkg := range s.Packages {
		p.Line("%s %s %s", icon(p, pkg.State), pkg.ID, pkg.State)
	}
	for i, ids := range [][]string{s.Ready, s.Rework, s.Review, s.Merge} {
		if len(ids) > 0 {
			p.Line("%s: %s", []string{"Ready", "Waiting for rework", "Waiting for review", "Waiting for merge"}[i], strings.Join(ids, ", "))
		}
	}
	printUnproven(p, s.Unproven)
	if s.Absent {
		p.Line("Its folder is not in the main checkout; it may be on another branch.")
	}
	if s.Problem != "" {
		p.Line("%s %s", p.Paint(command.Red, "Its journal cannot be read:"), s.Problem)
	}
	if s.Unsynced {
		p.Line("%s", p.Paint(command.Yellow, "A journal holds events that the store lacks (unsynced)."))
	}
	p.Line("Next: %s", s.Next)
}

// readReady is readChange for the reads that a loop polls: with no open change, nothing is ready.
func readReady(ctx context.Context, env *command.Env, id string, none any, read func(*flow.Flow, store.Change) error) error {
	err := readChange(ctx, env, id, read)
	if errors.Is(err, flow.ErrNoChange) {
		return env.Print(none, func(p *command.Printer) { p.Line("No change is open.") })
	}
	return err
}

func noneReady(change store.Change) func(*command.Printer) {
	return func(p *command.Printer) { p.Line("No package of `%s` is ready.", change.ID) }
}

func next(env *command.Env) *cobra.Command {
	return &cobra.Command{
		Use:     "next [<id>]",
		Short:   "Print the brief of the package to work on",
		Long:    "Prints the stored brief of the first package that is ready or doing. Under --json it is what `show` gives, or null.",
		Example: "  dotclaude spec next\n  dotclaude spec next login",
		Args:    cobra.MaximumNArgs(1), ValidArgsFunction: env.CompleteIDs(command.OpenChanges),
		RunE: func(cmd *cobra.Command, args []string) error {
			return readReady(cmd.Context(), env, arg(args, 0), nil, func(f *flow.Flow, change store.Change) error {
				pkg, found, err := f.NextPackage(cmd.Context(), change)
				if err != nil {
					return err
				}
				if !found {
					return env.Print(nil, noneReady(change))
				}
				view, err := f.ShowPackage(cmd.Context(), pkg)
				if err != nil {
					return err
				}
				return env.Print(view, func(p *command.Printer) { p.Block("", strings.TrimSpace(view.Brief)) })
			})
		},
	}
}

func ready(env *command.Env) *cobra.Command {
	return &cobra.Command{
		Use:     "ready [<id>]",
		Short:   "List the packages that can all be claimed now",
		Long:    "A package is ready if it is planned, its deps are done, and it owns nothing that work in flight or another in the list owns.",
		Example: "  dotclaude spec ready\n  dotclaude spec ready login --json",
		Args:    cobra.MaximumNArgs(1), ValidArgsFunction: env.CompleteIDs(command.OpenChanges),
		RunE: func(cmd *cobra.Command, args []string) error {
			return readReady(cmd.Context(), env, arg(args, 0), []string{}, func(f *flow.Flow, change store.Change) error {
				progress, err := f.Store.Progress(cmd.Context(), change)
				if err != nil {
					return err
				}
				ids := flow.IDs(progress.Ready)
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
		Use:     "runs",
		Short:   "Print how many more agents may start",
		Long:    "Prints the allowance, which follows the account's usage limits, less the agents that are running.\nAfter a 0 it prints the time at which that changes, if it is known.",
		Example: "  dotclaude spec runs",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return env.WithFlow(cmd.Context(), command.Read, func(f *flow.Flow) error {
				result, err := runs.ReadFree(cmd.Context(), f.Project, f.Store)
				if err != nil {
					return err
				}
				return env.Print(result, func(p *command.Printer) {
					if p.Line("%d", result.Runs); result.Until != "" {
						p.Line("%s", result.Until)
					}
				})
			})
		},
	}
}
