package speccmd

import (
	"cmp"
	"context"
	"errors"
	"strings"

	"github.com/spf13/cobra"

	"dotclaude/internal/cli/command"
	"dotclaude/internal/flow"
	"dotclaude/internal/project"
	"dotclaude/store"
)

// subject reads the arguments `[<id>] [<package>]`, `<id>/<package>` or `<package>`. The package has no ID if none is named.
func subject(ctx context.Context, f *flow.Flow, id, name string) (store.Package, error) {
	if name != "" && !strings.Contains(name, "/") {
		return f.Package(ctx, id+"/"+name)
	}
	if ref := cmp.Or(name, id); strings.Contains(ref, "/") {
		return f.Package(ctx, ref)
	}
	change, err := f.Change(ctx, id)
	if refused, ok := errors.AsType[*store.Refused](err); ok && refused.Has("unknown-change") {
		if holders, _ := f.Store.Holders(ctx, id); len(holders) > 0 { // its error comes again below
			return f.Package(ctx, id)
		}
	}
	return store.Package{Change: change}, err
}

func show(env *command.Env) *cobra.Command {
	return &cobra.Command{
		Use:     "show [<id>] [<package>]",
		Short:   "Show a change, or a package with its last failure and findings",
		Example: "  dotclaude spec show login\n  dotclaude spec show login P1\n  dotclaude spec show login/P1 --json",
		Args:    cobra.MaximumNArgs(2), ValidArgsFunction: env.CompleteIDs(anyChange | command.OpenPackages),
		RunE: func(cmd *cobra.Command, args []string) error {
			return env.WithFlow(cmd.Context(), command.Read, func(f *flow.Flow) error {
				pkg, err := subject(cmd.Context(), f, arg(args, 0), arg(args, 1))
				if err != nil {
					return err
				}
				if pkg.ID != "" {
					view, err := f.ShowPackage(cmd.Context(), pkg)
					if err != nil {
						return err
					}
					return env.Print(view, func(p *command.Printer) { printPackage(p, view) })
				}
				view, err := f.ShowChange(cmd.Context(), pkg.Change)
				if err != nil {
					return err
				}
				return env.Print(view, func(p *command.Printer) {
					p.Line("◆ %s  %s  %s", p.Paint(command.Bold, view.ID), view.Size, view.Status)
					for _, pkg := range view.Packages {
						p.Line("%s  %s", pkg.ID, paintState(p, pkg.State, pkg.State))
					}
				})
			})
		},
	}
}

func printPackage(p *command.Printer, view flow.PackageView) {
	p.Line("%s  %s  (%s)", p.Paint(command.Bold, view.Package), paintState(p, view.State, view.State), view.Change)
	p.Block("", view.Goal)
	var deps []string
	for _, dep := range view.Deps {
		deps = append(deps, dep.ID+" "+dep.State)
	}
	p.Line("Deps: %s", cmp.Or(strings.Join(deps, ", "), "none"))
	p.Line("Owns: %s", cmp.Or(strings.Join(view.Owns, ", "), "none"))
	p.Line("Verify: %s", view.Verify)
	for _, entry := range view.Events {
		printEntry(p, entry)
	}
	if len(view.Findings) > 0 {
		p.Line("Findings of the last review:")
		for _, finding := range view.Findings {
			p.Line("  - %s", finding)
		}
	}
	if failure := view.Failure; failure != nil && failure.Output != "" {
		p.Line("Output of `%s`, which failed with exit %d:", failure.Command, failure.Exit)
		printTail(p, "  ", failure.Output)
	}
}

func list(env *command.Env) *cobra.Command {
	var all bool
	cmd := &cobra.Command{
		Use:     "list",
		Short:   "List the changes, open ones first",
		Example: "  dotclaude spec list\n  dotclaude spec list --all --json",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return env.WithFlow(cmd.Context(), command.Read, func(f *flow.Flow) error {
				changes, err := f.List(cmd.Context(), all)
				if err != nil {
					return err
				}
				return env.Print(changes, func(p *command.Printer) { printList(p, changes) })
			})
		},
	}
	cmd.Flags().BoolVar(&all, "all", false, "also list changes whose folder is not in the main checkout")
	return cmd
}

func printList(p *command.Printer, changes []flow.Listed) {
	if len(changes) == 0 {
		p.Line("No change is in `%s`.", project.ChangesDir)
	}
	for _, change := range changes {
		place, remark := "open", ""
		if change.Archived {
			place = "archived"
		}
		if change.Problem != "" {
			remark = "  problem: " + change.Problem
		} else if change.Absent {
			remark = "  (not checked out)"
		}
		p.Line("%s  %s  %s  %s  %s%s", place, change.ID, change.Size, change.Status, tally(p, change.States, false), remark)
	}
}
