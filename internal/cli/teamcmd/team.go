// Package teamcmd is `dotclaude team`.
package teamcmd

import (
	"strings"

	"github.com/spf13/cobra"

	"dotclaude/internal/cli/command"
	"dotclaude/internal/flow"
	"dotclaude/internal/spec/workspace"
	"dotclaude/internal/text/phrase"
	"dotclaude/internal/view"
)

// New returns the command.
func New(env *command.Env) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "team",
		Short: "List the packages that the team's clones have claimed",
		Long: "With `team: origin` in config.yaml, claims, names and numbers are shared on that git remote.\n" +
			"This lists the claims as of the last fetch, and stays off the network. `dotclaude sync` fetches them.",
		Example: "  dotclaude sync && dotclaude team\n  dotclaude team release login/P2 --note 'its branch is gone'",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return env.WithWorkspace(cmd.Context(), command.Read, func(w *workspace.Workspace) error {
				team, err := view.CheckedTeam(cmd.Context(), w)
				if err != nil {
					return err
				}
				return env.Print(team, func(p *command.Printer) { printTeam(p, team) })
			})
		},
	}
	cmd.AddCommand(release(env))
	return cmd
}

func printTeam(p *command.Printer, team view.Team) {
	if team.Remote == "" {
		p.Line("This project has no team. To share claims, add `team: origin` to .dotclaude/config.yaml.")
		return
	}
	for _, claim := range team.Claims {
		details := []string{claim.Standing}
		if claim.Mine {
			details[0] += " (this clone)"
		}
		if len(claim.Paths) > 0 {
			details = append(details, "holds "+phrase.List(claim.Paths))
		}
		if claim.Note != "" {
			details = append(details, "note: "+claim.Note)
		}
		p.Line("%s %s", p.Paint(command.Bold, claim.Ref()), strings.Join(details, "; "))
	}
	if len(team.Claims) == 0 && team.FetchedAt != nil {
		p.Line("No package is claimed.")
	}
	p.Line("%s", p.Paint(command.Dim, "Note: "+team.Age))
}

func release(env *command.Env) *cobra.Command {
	var request flow.ReleaseRequest
	cmd := &cobra.Command{
		Use:   "release <package> --note TEXT",
		Short: "Free a claim, whoever has it",
		Long: "Frees the package and its paths on the remote, also for a change that this clone does not have.\n" +
			"It moves no package. The clone that had the claim learns of it at its next sync.",
		Example: "  dotclaude team release login/P2 --note 'its branch is gone'",
		Args:    cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			request.Package = args[0]
			if err := request.Check(); err != nil {
				return err
			}
			return env.WithWorkspace(cmd.Context(), command.Create, func(w *workspace.Workspace) error {
				released, err := flow.Release(cmd.Context(), w, request)
				if err != nil {
					return err
				}
				claim := view.ClaimOf(released)
				return env.Print(claim, func(p *command.Printer) {
					p.Line("%s is free. It was %s.", claim.Ref(), claim.Standing)
				})
			})
		},
	}
	cmd.Flags().StringVar(&request.Note, "note", "", "why it is freed")
	return cmd
}
