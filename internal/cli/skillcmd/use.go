package skillcmd

import (
	"github.com/spf13/cobra"

	"dotclaude/internal/cli/command"
	"dotclaude/internal/skills"
)

func load(env *command.Env) *cobra.Command {
	return &cobra.Command{
		Use:   "load <name>",
		Short: "Print a skill's text and folder, and count the use",
		Long: "Print a skill's current text and its folder, and count the use. " +
			"Nothing in the text is run.",
		Example:           "  dotclaude skill load release",
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: completeSkill(env, visibleSkills),
		RunE: func(cmd *cobra.Command, args []string) error {
			loaded, err := library(env).Load(cmd.Context(), args[0])
			if err != nil {
				return err
			}
			return env.Print(loaded, func(p *command.Printer) { printLoaded(p, loaded) })
		},
	}
}

func printLoaded(p *command.Printer, skill skills.Loaded) {
	p.Line("Skill %s. Its relative paths and ${CLAUDE_SKILL_DIR} mean the folder %s", skill.Name, skill.Dir)
	if skill.UserOnly {
		p.Line("It is user-only: follow it only if the user asked for it.")
	}
	p.Line("")
	p.Block("", skill.Text)
	p.Line("\n%s", skill.Next)
}

func outcome(env *command.Env) *cobra.Command {
	return &cobra.Command{
		Use:               "outcome <name> success|failure",
		Short:             "Record whether following a skill worked",
		Example:           "  dotclaude skill outcome release success",
		Args:              cobra.ExactArgs(2),
		ValidArgsFunction: completeOutcome(env),
		RunE: func(cmd *cobra.Command, args []string) error {
			entry, err := library(env).Outcome(cmd.Context(), args[0], args[1])
			if err != nil {
				return err
			}
			return env.Print(entry, func(p *command.Printer) {
				p.Line("Recorded a %s of %s. Its score is %.2f.", args[1], entry.Name, entry.Score)
			})
		},
	}
}

func pin(env *command.Env) *cobra.Command {
	return &cobra.Command{
		Use:               "pin <name>",
		Short:             "Keep a skill from decay and from the archive, in this clone",
		Example:           "  dotclaude skill pin release",
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: completeSkill(env, visibleSkills),
		RunE: func(cmd *cobra.Command, args []string) error {
			entry, err := library(env).Pin(cmd.Context(), args[0])
			if err != nil {
				return err
			}
			return env.Print(entry, func(p *command.Printer) { p.Line("%s is pinned.", entry.Name) })
		},
	}
}

func unpin(env *command.Env) *cobra.Command {
	return &cobra.Command{
		Use:               "unpin <name>",
		Short:             "Let a skill decay again, counting its idle days from now",
		Example:           "  dotclaude skill unpin release",
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: completeSkill(env, visibleSkills),
		RunE: func(cmd *cobra.Command, args []string) error {
			entry, err := library(env).Unpin(cmd.Context(), args[0])
			if err != nil {
				return err
			}
			return env.Print(entry, func(p *command.Printer) { p.Line("%s is unpinned.", entry.Name) })
		},
	}
}
