package storecmd

import (
	"github.com/spf13/cobra"

	"dotclaude/internal/cli/command"
	"dotclaude/internal/project"
	"dotclaude/internal/spec/resolve"
	"dotclaude/internal/text/cmdline"
	"dotclaude/internal/text/phrase"
)

// Resolve returns `dotclaude resolve`.
func Resolve(env *command.Env) *cobra.Command {
	return &cobra.Command{
		Use:   "resolve",
		Short: "Mend git's conflicts in the living specs, proofs and journals",
		Long: "Run it when a merge, a rebase, a cherry-pick, a revert or a stash has stopped in .dotclaude/.\n" +
			"It merges and stages each file in which the two sides added or changed different requirements.\n" +
			"It names the rest with their cures, and then exits 1. A file that you have begun to edit is left alone.",
		Example: "  git merge origin/main\n  dotclaude resolve && git merge --continue && dotclaude sync",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			w, err := env.WithoutStore()
			if err != nil {
				return err
			}
			if err := w.Project.CheckMayWrite(); err != nil {
				return err
			}
			result, err := resolve.Run(cmd.Context(), w)
			if err != nil && len(result.Mended)+len(result.Refused) == 0 {
				return err
			}
			return env.PrintPartial(result, err, func(p *command.Printer) { printResolved(p, result) })
		},
	}
}

func printResolved(p *command.Printer, r resolve.Result) {
	for _, file := range r.Mended {
		p.Line("Merged and staged %s", file)
	}
	if len(r.Outside) > 0 {
		p.Line("First resolve the conflicts in your own files, and `git add` them: %s", phrase.List(r.Outside))
	}
	switch {
	case len(r.Refused) > 0:
	case r.Operation != "" && r.Operation != "bisect":
		p.Line("No conflict is left in %s/. Next: git %s --continue && %s", project.Dir, r.Operation, cmdline.Sync)
	case len(r.Mended) > 0:
		p.Line("No conflict is left in %s/. Next: %s", project.Dir, cmdline.Sync)
	default:
		p.Line("There is no conflict in %s/.", project.Dir)
	}
}
