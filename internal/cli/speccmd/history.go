package speccmd

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"dotclaude/internal/cli/command"
	"dotclaude/internal/proof"
	"dotclaude/internal/spec/specfile"
	"dotclaude/internal/spec/workspace"
	"dotclaude/internal/sys/git"
	"dotclaude/internal/view"
)

func history(env *command.Env) *cobra.Command {
	return &cobra.Command{
		Use:   "history REQ-n",
		Short: "Show each text of a requirement, with the work behind it",
		Long: "Prints every wording, oldest first, with its change, packages, commits and verdicts. " +
			"Open changes, and texts that were never delivered, come last.",
		Example:           "  dotclaude spec history REQ-7",
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: completeLiving(env),
		RunE: func(cmd *cobra.Command, args []string) error {
			numbers, err := specfile.TypedNumbers(args)
			if err != nil {
				return err
			}
			return env.WithWorkspace(cmd.Context(), command.Read, func(w *workspace.Workspace) error {
				result, err := view.ReadRequirementHistory(cmd.Context(), w, numbers[0])
				if err != nil {
					return err
				}
				return env.Print(result, func(p *command.Printer) { printHistory(p, result) })
			})
		},
	}
}

func printHistory(p *command.Printer, h view.RequirementHistory) {
	if h.File == "" {
		p.Line("%s is not in the living specs", p.Paint(command.Bold, h.ID))
	} else {
		p.Line("%s is at %s:%d", p.Paint(command.Bold, h.ID), h.File, h.Line)
	}
	for _, test := range h.Tests {
		p.Line("Test: %s", test)
	}
	for _, v := range h.Versions {
		p.Line("\n%s", p.Paint(command.Cyan, versionHeading(v)))
		p.Line("    %s", p.Paint(command.Bold, v.Name))
		if v.Text == "" && v.Superseded {
			p.Line("    (only the clone that passed this wording has its text)")
		}
		p.Block("    ", v.Text)
		for _, work := range v.Packages {
			PrintWork(p, v.Change, work)
		}
		for _, binding := range v.Later {
			p.Line("  added     %s", proof.DescribeBinding(binding))
		}
	}
}

func versionHeading(v view.Version) string {
	verbs := map[string]string{
		"add": "added by", "amend": "amended by", "remove": "removed by", "imported": "imported with",
	}
	if v.Undelivered {
		verbs = map[string]string{
			"add": "addition proposed by", "amend": "amendment proposed by", "remove": "removal proposed by",
		}
	}
	heading := "from no change (imported, or edited by hand)"
	if v.Reverted {
		v.State = "reverted"
	}
	if v.Change != "" {
		heading = strings.TrimSpace(fmt.Sprintf("%.10s  %s %s (%s)", v.At, verbs[v.Action], v.Change, v.State))
	}
	switch {
	case v.Living:
		return heading + ", the living text"
	case v.Superseded:
		return heading + ", and then reworded"
	case v.Undelivered:
		return heading + ", undelivered, so left out of the living specs"
	case v.LeftOut:
		return heading + ", a chore, so left out of the living specs"
	}
	return heading
}

// PrintWork prints a package of the change with its evidence.
func PrintWork(p *command.Printer, change string, w view.Work) {
	state := string(w.State)
	if !w.Proven {
		state += ", unproven"
	}
	p.Line("  package   %s/%s: %s (%s)", change, w.ID, w.Title, paintState(p, w.State, state))
	if w.Verify != nil {
		p.Line("  verified  `%s` exit %d at %s, %s",
			w.Verify.Command, w.Verify.Exit, git.Short(w.Commit), dateAndActor(w.Verify.At, w.Verify.Actor))
	}
	for _, line := range w.Lines() {
		p.Line("  evidence  %s", line)
	}
	for _, review := range w.Reviews {
		p.Line("  review    %s, %s", review.Verdict, dateAndActor(review.At, review.Actor))
		// Without a proof, the text stays as scripts know it.
		if independence := review.Independence(); independence != "" && w.Proof != nil {
			p.Line("            %s", independence)
		}
		if review.Reason != "" {
			p.Line("            reason: %s", review.Reason)
		}
		for _, finding := range review.Findings {
			p.Line("            finding: %s", finding)
		}
	}
	if w.Merged != "" {
		p.Line("  merged    %s", git.Short(w.Merged))
	}
}

func dateAndActor(at, actor string) string {
	if actor == "" {
		return fmt.Sprintf("%.10s", at)
	}
	return fmt.Sprintf("%.10s by %s", at, actor)
}
