package storecmd

import (
	"cmp"
	"errors"
	"strings"

	"github.com/spf13/cobra"

	"dotclaude/internal/cli/command"
	"dotclaude/internal/flow"
	"dotclaude/internal/text/phrase"
	"dotclaude/store"
)

type syncResult struct {
	// Events counts what the store gained, and Exported what the journals gained.
	Events   int             `json:"events"`
	Exported int             `json:"exported"`
	Changes  []syncedChange  `json:"changes"`
	Forks    []fork          `json:"forks"`
	DryRun   bool            `json:"dry_run"`
	Warnings []string        `json:"warnings,omitempty"`
	Refused  []store.Refusal `json:"refused,omitempty"`
}

type syncedChange struct {
	ID     string `json:"id"`
	Events int    `json:"events"`
}

type fork struct {
	Change string `json:"change"`
	store.Fork
}

func sync(env *command.Env) *cobra.Command {
	var dryRun bool
	cmd := &cobra.Command{
		Use:   "sync",
		Short: "Take in the history that git brought",
		Long: `Adds the events that the journals hold and the store lacks. Run it after a pull, a merge or a switch of branch.
It deletes nothing. Where two clones moved one package differently it reports the fork; every clone settles it the same way.`,
		Example: "  git pull && dotclaude sync\n  dotclaude sync --dry-run",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return env.WithFlow(cmd.Context(), command.Move, func(f *flow.Flow) error {
				synced, err := f.Sync(cmd.Context(), dryRun)
				if err != nil && len(synced.Changes) == 0 {
					return err
				}
				result := syncResult{Exported: synced.Exported, Changes: []syncedChange{}, Forks: []fork{}, DryRun: dryRun, Warnings: synced.Warnings}
				for _, imported := range synced.Changes {
					result.Events += imported.Events
					result.Changes = append(result.Changes, syncedChange{imported.Change.ID, imported.Events})
					for _, found := range imported.Forks {
						result.Forks = append(result.Forks, fork{imported.Change.ID, found})
					}
				}
				if refused, ok := errors.AsType[*store.Refused](err); ok {
					result.Refused, err = refused.Reasons, command.Printed(refused)
				}
				for _, warning := range result.Warnings {
					env.Warn(warning)
				}
				return errors.Join(err, env.Print(result, result.print))
			})
		},
	}
	cmd.Flags().BoolVar(&dryRun, "dry-run", false, "say what would be added, and change nothing")
	return cmd
}

func (r syncResult) print(p *command.Printer) {
	for _, change := range r.Changes {
		p.Line("%s: %s", change.ID, phrase.Count(change.Events, "new event"))
	}
	for _, fork := range r.Forks {
		p.Line("%s %s: %s became %s in two clones, and is now %s", p.Paint(command.Yellow, "fork in"), fork.Change,
			cmp.Or(fork.Package, "the change"), strings.Join(fork.States, " and "), fork.State)
	}
	if r.Exported > 0 {
		p.Line("Wrote %s that the journals lacked.", phrase.Count(r.Exported, "event"))
	}
	switch {
	case r.Events == 0:
		p.Line("The store is up to date.")
	case r.DryRun:
		p.Line("Would add %s. Nothing was changed.", phrase.Count(r.Events, "event"))
	default:
		p.Line("Added %s.", phrase.Count(r.Events, "event"))
	}
}
