// Package whycmd is `dotclaude why`.
package whycmd

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"dotclaude/internal/cli/command"
	"dotclaude/internal/cli/speccmd"
	"dotclaude/internal/spec/workspace"
	"dotclaude/internal/sys/git"
	"dotclaude/internal/sys/lists"
	"dotclaude/internal/view/why"
)

// New returns the command.
func New(env *command.Env) *cobra.Command {
	return &cobra.Command{
		Use:   "why <path>[:line[-line]]",
		Short: "Show the requirements, package, verify and review behind code",
		Long: "Blames the lines, and finds the package whose recorded commits hold each. " +
			"After a squash it finds the change\n" +
			"through the commit that added its journal. Without a line it groups the whole file by origin.",
		Example: "  dotclaude why internal/auth/session.go:42\n" +
			"  dotclaude why internal/auth/session.go:40-60\n" +
			"  dotclaude why README.md",
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			question, err := why.ParseQuestion(env.Dir, args[0])
			if err != nil {
				return err
			}
			return env.WithWorkspace(cmd.Context(), command.Read, func(w *workspace.Workspace) error {
				answer, err := why.Ask(cmd.Context(), w, question)
				if err != nil {
					return err
				}
				env.WarnEach(answer.Warnings)
				return env.Print(answer, func(p *command.Printer) { printAnswer(p, answer) })
			})
		},
	}
}

func printAnswer(p *command.Printer, answer why.Answer) {
	if len(answer.Origins) == 0 {
		p.Line("%s is empty.", answer.File)
	}
	for i, origin := range answer.Origins {
		if i > 0 {
			p.Line("")
		}
		printOrigin(p, answer.File, origin)
	}
}

func printOrigin(p *command.Printer, file string, origin *why.Origin) {
	place := p.Paint(command.Bold, file+":"+strings.Join(lists.Map(origin.Lines, formatRange), ","))
	switch {
	case len(origin.Commits) == 0:
		p.Line("%s is not committed yet.", place)
	case len(origin.Packages) == 0:
		p.Line("%s came from no change: no package's work holds its commit.", place)
	default:
		p.Line("%s came from %s", place, strings.Join(lists.Map(origin.Packages, formatPackage), " or "))
	}
	remark := ""
	switch origin.Via {
	case why.Squash:
		remark = " (a squash)"
	case why.Rebase:
		remark = " (rebased; matched by author and date)"
	}
	for _, commit := range origin.Commits {
		p.Line("  commit    %s %s, %.10s by %s%s",
			git.Short(commit.ID), commit.Summary, commit.At, commit.Author, remark)
	}
	for _, pkg := range origin.Packages {
		printPackage(p, pkg)
	}
}

func formatRange(lines [2]int) string {
	first, last := lines[0], lines[1]
	if first == last {
		return strconv.Itoa(first)
	}
	return fmt.Sprintf("%d-%d", first, last)
}

func formatPackage(pkg why.Package) string {
	return fmt.Sprintf("%s/%s (the change is %s)", pkg.Change, pkg.ID, pkg.ChangeState)
}

func printPackage(p *command.Printer, pkg why.Package) {
	speccmd.PrintWork(p, pkg.Change, pkg.Work)
	if pkg.Generated {
		p.Line("  %s", p.Paint(command.Yellow, "No evidence: the merge generated this text after the review."))
	} else if pkg.Unconfirmed {
		p.Line("  %s", p.Paint(command.Yellow, "No evidence: its verified commit is not known to have this text."))
	}
	for _, r := range pkg.Requirements {
		p.Line("\n  %s", p.Paint(command.Cyan, r.ID+": "+r.Name))
		p.Block("    ", r.Text)
		if len(r.Since) > 0 {
			changes := strings.Join(r.Since, ", ")
			notice := fmt.Sprintf("Changed since by %s; see: dotclaude spec history %s", changes, r.ID)
			p.Line("    %s", p.Paint(command.Yellow, notice))
		}
	}
}
