package skillcmd

import (
	"github.com/spf13/cobra"

	"dotclaude/internal/cli/command"
	"dotclaude/internal/skills"
	"dotclaude/internal/text/phrase"
)

func archive(env *command.Env) *cobra.Command {
	return &cobra.Command{
		Use:               "archive <name>",
		Short:             "Move one of the project's skills to .dotclaude/skill-archive/",
		Example:           "  dotclaude skill archive release",
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: completeSkill(env, visibleSkills),
		RunE: func(cmd *cobra.Command, args []string) error {
			relocation, err := library(env).Archive(cmd.Context(), args[0])
			if err != nil {
				return err
			}
			return env.Print(relocation, func(p *command.Printer) {
				p.Line("Archived %s to %s.", relocation.Name, relocation.To)
			})
		},
	}
}

func restore(env *command.Env) *cobra.Command {
	return &cobra.Command{
		Use:               "restore <name>",
		Short:             "Bring an archived skill back, with a new record",
		Example:           "  dotclaude skill list --archived\n  dotclaude skill restore release",
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: completeSkill(env, archivedSkills),
		RunE: func(cmd *cobra.Command, args []string) error {
			relocation, err := library(env).Restore(cmd.Context(), args[0])
			if err != nil {
				return err
			}
			return env.Print(relocation, func(p *command.Printer) {
				p.Line("Restored %s to %s.", relocation.Name, relocation.To)
			})
		},
	}
}

func curate(env *command.Env) *cobra.Command {
	var dryRun bool
	cmd := &cobra.Command{
		Use:   "curate",
		Short: "Archive the learned skills that have fallen out of use",
		Long: "Archive the project's learned, unpinned skills whose score has fallen to 0.15. Nothing is deleted.\n" +
			"The plugin does this by itself at most once a week. Exits 1 if a skill that is due cannot be moved.",
		Example:           "  dotclaude skill curate --dry-run\n  dotclaude skill curate",
		Args:              cobra.NoArgs,
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, _ []string) error {
			curation, err := library(env).Curate(cmd.Context(), dryRun)
			if err != nil {
				return err
			}
			if err := env.Print(curation, func(p *command.Printer) { printCuration(p, curation) }); err != nil {
				return err
			}
			if len(curation.Stuck) > 0 {
				return command.ErrReported
			}
			return nil
		},
	}
	cmd.Flags().BoolVar(&dryRun, "dry-run", false, "only say what would be archived")
	return cmd
}

func printCuration(p *command.Printer, curation skills.Curation) {
	verb := "Archived"
	if curation.DryRun {
		verb = "Would archive"
	}
	for _, skill := range curation.Archived {
		p.Line("%s %s (score %.2f) to %s.", verb, skill.Name, skill.Score, skill.To)
	}
	for _, reason := range curation.Stuck {
		p.Line("%s\n  fix: %s", reason.Message, reason.Fix)
	}
	due := len(curation.Archived) + len(curation.Stuck)
	p.Line("%s checked, %d due for the archive.", phrase.Count(curation.Checked, "skill"), due)
}
