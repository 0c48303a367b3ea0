package speccmd

import (
	"cmp"
	"context"
	"strings"

	"github.com/spf13/cobra"

	"dotclaude/internal/cli/command"
	"dotclaude/internal/project"
	"dotclaude/internal/spec/workspace"
	"dotclaude/internal/sys/lists"
	"dotclaude/internal/view"
	"dotclaude/store"
)

func show(env *command.Env) *cobra.Command {
	return &cobra.Command{
		Use:   "show [<id>] [<package>]",
		Short: "Show a change, or a package with its last failure and findings",
		Example: "  dotclaude spec show login\n" +
			"  dotclaude spec show login P1\n" +
			"  dotclaude spec show login/P1 --json",
		Args:              cobra.MaximumNArgs(2),
		ValidArgsFunction: env.CompleteIDs(anyChange | command.OpenPackages),
		RunE: func(cmd *cobra.Command, args []string) error {
			return env.WithWorkspace(cmd.Context(), command.Read, func(w *workspace.Workspace) error {
				subject, err := w.Subject(cmd.Context(), arg(args, 0), arg(args, 1))
				if err != nil {
					return err
				}
				if subject.ID == "" {
					return showChange(cmd.Context(), env, w, subject.Change)
				}
				shown, err := view.ShowPackage(cmd.Context(), w, subject)
				if err != nil {
					return err
				}
				return env.Print(shown, func(p *command.Printer) { printPackage(p, shown) })
			})
		},
	}
}

func showChange(ctx context.Context, env *command.Env, w *workspace.Workspace, change store.Change) error {
	shown, err := view.ShowChange(ctx, w, change)
	if err != nil {
		return err
	}
	return env.Print(shown, func(p *command.Printer) {
		p.Line("◆ %s  %s  %s", p.Paint(command.Bold, shown.ID), shown.Size+typeSuffix(shown.Type), shown.Status)
		for _, pkg := range shown.Packages {
			p.Line("%s  %s", pkg.ID, stateWord(p, pkg.State))
			isOwn := func(other store.PackageProof) bool { return other.Package == pkg.ID }
			if found, ok := lists.Find(shown.Proofs, isOwn); ok {
				printProof(p, "  ", &found.Proof)
			}
		}
	})
}

// typeSuffix returns a space and the type, or nothing for the default.
func typeSuffix(changeType store.ChangeType) string {
	if changeType == store.TypeFeature {
		return ""
	}
	return " " + string(changeType)
}

func printPackage(p *command.Printer, pkg view.Package) {
	p.Line("%s  %s  (%s)", p.Paint(command.Bold, pkg.Package), stateWord(p, pkg.State), pkg.Change)
	p.Block("", pkg.Goal)
	var deps []string
	for _, dep := range pkg.Deps {
		deps = append(deps, dep.ID+" "+dep.State)
	}
	p.Line("Deps: %s", cmp.Or(strings.Join(deps, ", "), "none"))
	nothing := "none"
	if p.OnTerminal() {
		nothing = "nothing by name, so it may change any path"
	}
	p.Line("Owns: %s", cmp.Or(strings.Join(pkg.Owns, ", "), nothing))
	p.Line("Verify: %s", pkg.Verify)
	if pkg.Type != store.TypeFeature {
		p.Line("Type: %s", pkg.Type)
	}
	for _, entry := range pkg.Events {
		printEntry(p, entry)
	}
	printEvidence(p, pkg)
	if len(pkg.Findings) > 0 {
		p.Line("Findings of the last review:")
		for _, finding := range pkg.Findings {
			p.Line("  - %s", finding)
		}
	}
	if pkg.Failure != nil {
		printFailure(p, *pkg.Failure)
	}
}

func printEvidence(p *command.Printer, pkg view.Package) {
	lines := pkg.Lines()
	if pkg.Proof != nil && pkg.Independent != nil {
		approval := view.Review{Independent: pkg.Independent, Ground: pkg.Ground}
		lines = append(lines, "the approval was "+approval.Independence())
	}
	if len(lines) > 0 {
		p.Line("Evidence:")
	}
	for _, line := range lines {
		p.Line("  %s", line)
	}
}

func printFailure(p *command.Printer, failure view.Failure) {
	for _, reason := range failure.Refused {
		p.Line("Refused (%s): %s", reason.Code, reason.Message)
		p.Line("  fix: %s", reason.Fix)
	}
	switch {
	case failure.Output == "":
		return
	case len(failure.Refused) > 0:
		p.Line("Output of the tests:")
	default:
		p.Line("Output of `%s`, which failed with exit %d:", failure.Command, failure.Exit)
	}
	printTail(p, "  ", failure.Output)
}

func list(env *command.Env) *cobra.Command {
	var all bool
	cmd := &cobra.Command{
		Use:     "list",
		Short:   "List the changes, open ones first",
		Example: "  dotclaude spec list\n  dotclaude spec list --all --json",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return env.WithWorkspace(cmd.Context(), command.Read, func(w *workspace.Workspace) error {
				changes, err := view.List(cmd.Context(), w, all)
				if err != nil {
					return err
				}
				return env.Print(changes, func(p *command.Printer) { printList(p, changes) })
			})
		},
	}
	cmd.Flags().BoolVar(&all, "all", false,
		"also list reverted changes, and those whose folder is not in the main checkout")
	return cmd
}

func printList(p *command.Printer, changes []view.Listed) {
	if len(changes) == 0 {
		p.Line("No change is in `%s`.", project.ChangesDir)
		return
	}
	if p.OnTerminal() {
		printListTable(p, changes)
		return
	}
	for _, change := range changes {
		place := "open"
		if change.Reverted {
			place = "reverted"
		} else if change.Archived {
			place = "archived"
		}
		p.Line("%s  %s  %s%s  %s  %s%s", place, change.ID, change.Size, typeSuffix(change.Type),
			change.Status, formatCounts(p, change.States, false), listRemark(change))
	}
}

func listRemark(change view.Listed) string {
	switch {
	case change.Problem != "":
		return "  problem: " + change.Problem
	case change.Absent:
		return "  (not checked out)"
	}
	return ""
}
