package skillcmd

import (
	"github.com/spf13/cobra"

	"dotclaude/internal/cli/command"
	"dotclaude/internal/skills"
	"dotclaude/internal/text/input"
)

func create(env *command.Env) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "create <name>",
		Short: "Save the text on stdin as a new skill, if its verification passes",
		Long: "Save the text on stdin as .claude/skills/<name>/SKILL.md, with one success.\n" +
			"The text needs a description in its front matter, and one shell command under `## Verification`.\n" +
			"That command is run from the project's root, and nothing is saved unless it passes.",
		Example: "  dotclaude skill create release < draft.md\n" +
			"  dotclaude skill create release --timeout 5m < draft.md",
		ValidArgsFunction: cobra.NoFileCompletions,
	}
	return withVerification(env, cmd, "Created", func(name string, options skills.RunOptions) (skills.Verified, error) {
		if err := checkStdinRedirected(env); err != nil {
			return skills.Verified{}, err
		}
		return library(env).Create(cmd.Context(), name, env.In, options)
	})
}

func edit(env *command.Env) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "edit <name>",
		Short: "Replace a skill with the text on stdin, if its verification still passes",
		Long: "Replace a skill's whole text with stdin, after running the new text's verification.\n" +
			"An edit cannot remove or break that, and it leaves the score as it is.",
		Example:           "  dotclaude skill edit release < draft.md",
		ValidArgsFunction: completeSkill(env, visibleSkills),
	}
	return withVerification(env, cmd, "Updated", func(name string, options skills.RunOptions) (skills.Verified, error) {
		if err := checkStdinRedirected(env); err != nil {
			return skills.Verified{}, err
		}
		return library(env).Edit(cmd.Context(), name, env.In, options)
	})
}

func verify(env *command.Env) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "verify <name>",
		Short: "Run a skill's verification, and record the result",
		Long: "Run a skill's verification from the project's root, and record a success or a failure.\n" +
			"`dotclaude skill show` prints the command without running it.",
		Example:           "  dotclaude skill verify release",
		ValidArgsFunction: completeSkill(env, visibleSkills),
	}
	run := func(name string, options skills.RunOptions) (skills.Verified, error) {
		return library(env).Verify(cmd.Context(), name, options)
	}
	return withVerification(env, cmd, "Verified", run)
}

// withVerification gives a command that runs a skill's verification its argument, its --timeout and its output,
// which starts with the verb.
func withVerification(
	env *command.Env, cmd *cobra.Command, verb string, run func(string, skills.RunOptions) (skills.Verified, error),
) *cobra.Command {
	timeout := cmd.Flags().Duration("timeout", skills.DefaultTimeout, "end the verification after this `DURATION`")
	cmd.Args = cobra.ExactArgs(1)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		options := skills.RunOptions{
			Announce: func(script string) {
				env.Notice(func(p *command.Printer) { p.Block("", "$ "+script) })
			},
			Output: env.Err,
		}
		if cmd.Flags().Changed("timeout") {
			options.Timeout = timeout
		}
		skill, err := run(args[0], options)
		if err != nil {
			return err
		}
		return env.Print(skill, func(p *command.Printer) {
			p.Line("%s %s. Its score is %.2f.", verb, skill.Path, skill.Score)
		})
	}
	return cmd
}

func checkStdinRedirected(env *command.Env) error {
	if command.IsTerminal(env.In) {
		return input.Errorf("give the skill's text on stdin, as in `< draft.md`")
	}
	return nil
}
