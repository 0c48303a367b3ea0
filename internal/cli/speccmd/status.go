package speccmd

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"dotclaude/internal/cli/command"
	"dotclaude/internal/spec/workspace"
	"dotclaude/internal/sys/lists"
	"dotclaude/internal/text/phrase"
	"dotclaude/internal/view"
	"dotclaude/internal/view/steps"
)

func status(env *command.Env) *cobra.Command {
	return &cobra.Command{
		Use:   "status [<id>]",
		Short: "Show where a change stands, and what to do next",
		Long: "Without an id, shows the open change with the newest event.\n\n" +
			"○ planned  ● doing  ◐ verified  ◉ approved  ✓ done  ✗ blocked  ⊘ canceled",
		Example:           "  dotclaude spec status\n  dotclaude spec status login --json",
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: env.CompleteIDs(anyChange),
		RunE: func(cmd *cobra.Command, args []string) error {
			return env.WithWorkspace(cmd.Context(), command.Read, func(w *workspace.Workspace) error {
				read := view.BriefStatusOf
				if env.JSON || command.IsTerminal(env.Out) {
					read = view.StatusOf // these show the step of each package
				}
				status, err := read(cmd.Context(), w, arg(args, 0))
				if err != nil {
					return err
				}
				env.WarnEach(status.Warnings())
				return env.Print(status, func(p *command.Printer) { printStatus(p, status) })
			})
		},
	}
}

func printStatus(p *command.Printer, s view.Status) {
	if s.ID == "" {
		p.Line("No change is open.")
	} else {
		p.Line("◆ %s %s %d/%d%s", p.Paint(command.Bold, s.ID), s.Status, s.Done, s.Total, typeSuffix(s.Type))
		if p.OnTerminal() {
			p.Line("%s", namedCounts(p, s.States, true))
		} else {
			p.Line("%s", formatCounts(p, s.States, true))
		}
	}
	for _, pkg := range s.Packages {
		p.Line("%s %s %s%s", icon(p, pkg.State), pkg.ID, pkg.State, stepRemark(p, s.Steps, pkg.ID))
	}
	printIDs(p, "Ready", s.Ready)
	printIDs(p, "Waiting for rework", s.Rework)
	printIDs(p, "Waiting for review", s.Review)
	printIDs(p, "Waiting for merge", s.Merge)
	printUnproven(p, s.Unproven)
	if s.Reverted {
		p.Line("It is reverted in git, so it delivers nothing.")
	}
	if s.Absent {
		p.Line("Its folder is not in the main checkout; it may be on another branch.")
	}
	if s.Problem != "" {
		p.Line("%s %s", p.Paint(command.Red, "Its journal cannot be read:"), s.Problem)
	}
	if s.Unsynced {
		p.Line("%s", p.Paint(command.Yellow, "A journal holds events that the store lacks (unsynced)."))
	}
	if s.Team != nil {
		printOthers(p, *s.Team, s.ID)
	}
	if s.NextStep.Kind == steps.Implement {
		offerRun(p, s.ID)
	}
	if preface := s.NextStep.Preface(); preface != "" {
		p.Line("%s", preface)
	}
	p.Line("Next: %s", s.Next)
}

// printOthers lists what other clones have of the change, and names what they have of others.
func printOthers(p *command.Printer, team view.Team, change string) {
	var rest []string
	for _, claim := range team.Others() {
		if claim.Change == change {
			p.Line("Elsewhere: %s is %s", claim.Package, claim.Standing)
		} else {
			rest = append(rest, fmt.Sprintf("%s (%s, %s)", claim.Ref(), claim.State, claim.By))
		}
	}
	if len(rest) > 0 {
		p.Line("Elsewhere, in other changes: %s", phrase.List(rest))
	}
	p.Line("%s", p.Paint(command.Dim, "Note: "+team.Age))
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
