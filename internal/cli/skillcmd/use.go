package skillcmd

import (
	"context"

	"github.com/spf13/cobra"

	"dotclaude/internal/cli/command"
	"dotclaude/internal/skills"
)

func load(env *command.Env) *cobra.Command {
	return &cobra.Command{
		Use:               "load <name>",
		Short:             "Print a skill's text and folder, and count the use",
		Long:              "Print a skill's current text and its folder, and count the use. Nothing in the text is run.",
		Example:           "  dotclaude skill load release",
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: completeSkill(env, live),
		RunE: func(cmd *cobra.Command, args []string) error {
			entry, err := library(env).Load(cmd.Context(), args[0])
			if err != nil {
				return err
			}
			result := struct {
				skills.Entry
				Text string `json:"text"`
				Next string `json:"next"`
			}{entry, entry.Text, entry.OutcomeRequest()}
			return env.Print(result, func(p *command.Printer) {
				p.Line("Skill %s. Its relative paths and ${CLAUDE_SKILL_DIR} mean the folder %s", entry.Name, entry.Dir)
				if entry.UserOnly {
					p.Line("It is user-only: follow it only if the user asked for it.")
				}
				p.Line("")
				p.Block("", result.Text)
				p.Line("\n%s", result.Next)
			})
		},
	}
}

func outcome(env *command.Env) *cobra.Command {
	return &cobra.Command{
		Use:     "outcome <name> success|failure",
		Short:   "Record whether following a skill worked",
		Example: "  dotclaude skill outcome release success",
		Args:    cobra.ExactArgs(2),
		ValidArgsFunction: func(cmd *cobra.Command, args []string, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
			if len(args) == 1 {
				return []cobra.Completion{"success", "failure"}, cobra.ShellCompDirectiveNoFileComp
			}
			return completeSkill(env, live)(cmd, args, typed)
		},
		RunE: func(cmd *cobra.Command, args []string) error {
			if args[1] != "success" && args[1] != "failure" {
				return command.Usagef("the outcome is success or failure, not %q", args[1])
			}
			entry, err := library(env).Outcome(cmd.Context(), args[0], args[1] == "success")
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
	return pinCommand(env, "pin", "Keep a skill from decay and from the archive, in this clone", (*skills.Library).Pin)
}

func unpin(env *command.Env) *cobra.Command {
	return pinCommand(env, "unpin", "Let a skill decay again, counting its idle days from now", (*skills.Library).Unpin)
}

func pinCommand(env *command.Env, verb, short string, set func(*skills.Library, context.Context, string) (skills.Entry, error)) *cobra.Command {
	return &cobra.Command{
		Use:               verb + " <name>",
		Short:             short,
		Example:           "  dotclaude skill " + verb + " release",
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: completeSkill(env, live),
		RunE: func(cmd *cobra.Command, args []string) error {
			entry, err := set(library(env), cmd.Context(), args[0])
			if err != nil {
				return err
			}
			return env.Print(entry, func(p *command.Printer) { p.Line("%s is %sned.", entry.Name, verb) })
		},
	}
}
