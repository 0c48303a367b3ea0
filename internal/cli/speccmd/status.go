package speccmd

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"dotclaude/internal/agent/runs"
	"dotclaude/internal/cli/command"
	"dotclaude/internal/spec/workspace"
	"dotclaude/internal/sys/lists"
	"dotclaude/internal/view"
	"dotclaude/internal/view/steps"
	"dotclaude/store"
)

func status(env *command.Env) *cobra.Command {
	return &cobra.Command{
		Use:     "status [<id>]",
		Short:   "Show where a change stands, and what to do next",
		Long:    "Without an id, shows the open change with the newest event.\n\n○ planned  ● doing  ◐ verified  ◉ approved  ✓ done  ✗ blocked  ⊘ canceled",
		Example: "  dotclaude spec status\n  dotclaude spec status login --json",
		Args:    cobra.MaximumNArgs(1), ValidArgsFunction: env.CompleteIDs(anyChange),
		RunE: func(cmd *cobra.Command, args []string) error {
			return env.WithWorkspace(cmd.Context(), command.Read, func(w *workspace.Workspace) error {
				status, err := view.StatusOf(cmd.Context(), w, arg(args, 0))
				if err != nil {
					return err
				}
				return env.Print(status, func(p *command.Printer) { printStatus(p, status) })
			})
		},
	}
}

func printStatus(p *command.Printer, s view.Status) {
	if s.ID == "" {
		p.Line("No change is open.")
	} else {
		p.Line("◆ %s %s %d/%d", p.Paint(command.Bold, s.ID), s.Status, s.Done, s.Total)
		p.Line("%s", tally(p, s.States, true))
	}
	for _, pkg := range s.Packages {
		p.Line("%s %s %s%s", icon(p, pkg.State), pkg.ID, pkg.State, stepRemark(p, s.Steps, pkg.ID))
	}
	printIDs(p, "Ready", s.Ready)
	printIDs(p, "Waiting for rework", s.Rework)
	printIDs(p, "Waiting for review", s.Review)
	printIDs(p, "Waiting for merge", s.Merge)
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

// stepRemark says on a terminal what a package needs next. Scripts that read the piped text get the bare line.
func stepRemark(p *command.Printer, all []steps.Step, pkg string) command.Painted {
	step, found := lists.Find(all, func(step steps.Step) bool { return step.Package == pkg })
	if !found || !p.OnTerminal() {
		return ""
	}
	return p.Paint(command.Dim, fmt.Sprintf("  %s: %s", step.Kind, step.Reason))
}

func printIDs(p *command.Printer, label string, ids []string) {
	if len(ids) > 0 {
		p.Line("%s: %s", label, strings.Join(ids, ", "))
	}
}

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
		Use:     "next [<id>]",
		Short:   "Print the brief of the package to work on",
		Long:    "Prints the stored brief of the first package that is ready or doing. Under --json it is what `show` gives, or null.",
		Example: "  dotclaude spec next\n  dotclaude spec next login",
		Args:    cobra.MaximumNArgs(1), ValidArgsFunction: env.CompleteIDs(command.OpenChanges),
		RunE: func(cmd *cobra.Command, args []string) error {
			return readReady(cmd.Context(), env, arg(args, 0), nil, func(w *workspace.Workspace, change store.Change) error {
				pkg, err := view.ToWorkOn(cmd.Context(), w, change)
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
		Use:     "ready [<id>]",
		Short:   "List the packages that can all be claimed now",
		Long:    "A package is ready if it is planned, its deps are done, and it owns nothing that work in flight or another in the list owns.",
		Example: "  dotclaude spec ready\n  dotclaude spec ready login --json",
		Args:    cobra.MaximumNArgs(1), ValidArgsFunction: env.CompleteIDs(command.OpenChanges),
		RunE: func(cmd *cobra.Command, args []string) error {
			none := []string{}
			return readReady(cmd.Context(), env, arg(args, 0), none, func(w *workspace.Workspace, change store.Change) error {
				ids, err := view.Ready(cmd.Context(), w, change)
				if err != nil {
					return err
				}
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
			return env.WithWorkspace(cmd.Context(), command.Read, func(w *workspace.Workspace) error {
				result, err := runs.ReadFree(cmd.Context(), w.Project, w.Store)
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
