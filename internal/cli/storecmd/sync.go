package storecmd

import (
	"cmp"
	"strings"

	"github.com/spf13/cobra"

	"dotclaude/internal/cli/command"
	"dotclaude/internal/spec/specsync"
	"dotclaude/internal/spec/workspace"
	"dotclaude/internal/team"
	"dotclaude/internal/text/phrase"
)

// Sync returns `dotclaude sync`.
func Sync(env *command.Env) *cobra.Command {
	var dryRun bool
	cmd := &cobra.Command{
		Use:   "sync",
		Short: "Take in the history that git brought",
		Long: "Adds the events that the journals hold and the store lacks. " +
			"Run it after a pull, a merge or a switch of branch.\n" +
			"It deletes nothing. " +
			"Where two clones moved one package differently it reports the fork; " +
			"every clone settles it the same way.\n\n" +
			"With `team` in config.yaml it then fetches the others' claims, shares this clone's, " +
			"and reports any clash.",
		Example: "  git pull && dotclaude sync\n  dotclaude sync --dry-run",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return env.WithWorkspace(cmd.Context(), command.Edit, func(w *workspace.Workspace) error {
				result, err := specsync.WithTeam(cmd.Context(), w, dryRun)
				if err != nil && len(result.Changes) == 0 {
					return err
				}
				env.WarnEach(result.Warnings)
				return env.PrintPartial(result, err, func(p *command.Printer) { printSync(p, result) })
			})
		},
	}
	cmd.Flags().BoolVar(&dryRun, "dry-run", false, "say what would be added, and change nothing")
	return cmd
}

func printSync(p *command.Printer, r specsync.Result) {
	for _, change := range r.Changes {
		p.Line("%s: %s", change.ID, phrase.Count(change.Events, "new event"))
	}
	for _, fork := range r.Forks {
		p.Line("%s %s: %s became %s, and is now %s", p.Paint(command.Yellow, "fork in"), fork.Change,
			cmp.Or(fork.Package, "the change"), forkedStates(fork.States), fork.State)
	}
	for _, id := range r.Corrected {
		p.Line("%s: its stored wording was from the wrong side of a fork", id)
	}
	for _, id := range r.Reverted {
		p.Line("%s: reverted in git, so it delivers nothing", id)
	}
	for _, id := range r.Restored {
		p.Line("%s: no longer reverted", id)
	}
	if r.Exported > 0 {
		p.Line("Wrote %s that the journals lacked.", phrase.Count(r.Exported, "event"))
	}
	switch {
	case r.Events == 0 && len(r.Corrected) > 0 && r.DryRun:
		p.Line("Would correct %s. Nothing was changed.", phrase.Count(len(r.Corrected), "change"))
	case r.Events == 0 && len(r.Corrected) > 0:
		p.Line("Corrected %s.", phrase.Count(len(r.Corrected), "change"))
	case r.Events == 0:
		p.Line("The store is up to date.")
	case r.DryRun:
		p.Line("Would add %s. Nothing was changed.", phrase.Count(r.Events, "event"))
	default:
		p.Line("Added %s.", phrase.Count(r.Events, "event"))
	}
	if r.Team != nil {
		printTeam(p, *r.Team)
	}
}

func printTeam(p *command.Printer, synced team.Synced) {
	shared := ""
	if synced.Pushed {
		shared = ", and shared this clone's"
	}
	p.Line("Fetched %s of other clones from %s%s.", phrase.Count(synced.Others, "claim"), synced.Remote, shared)
	for _, clash := range synced.Clashes {
		p.Line("%s %s", p.Paint(command.Yellow, "clash ("+clash.Code+"):"), clash.Message)
		p.Line("  fix: %s", clash.Fix)
	}
}

func forkedStates(states []string) string {
	if states[0] == states[1] {
		return states[0] + " separately in two clones"
	}
	return strings.Join(states, " and ") + " in two clones"
}
