package skillcmd

import (
	"fmt"

	"github.com/spf13/cobra"

	"dotclaude/internal/cli/command"
	"dotclaude/internal/skills"
	"dotclaude/internal/sys/textfile"
	"dotclaude/store"
)

func create(env *command.Env) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "create <name>",
		Short: "Save the text on stdin as a new skill, if its verification passes",
		Long: "Save the text on stdin as .claude/skills/<name>/SKILL.md, with one success.\n" +
			"The text needs a description in its front matter, and one shell command under `## Verification`.\n" +
			"That command is run from the project's root, and nothing is saved unless it passes.",
		Example:           "  dotclaude skill create release < draft.md\n  dotclaude skill create release --timeout 5m < draft.md",
		ValidArgsFunction: cobra.NoFileCompletions,
	}
	return proving(env, cmd, "Created", func(name string, trial skills.Trial) (skills.Proven, error) {
		text, err := input(env)
		if err != nil {
			return skills.Proven{}, err
		}
		return library(env).Create(cmd.Context(), name, text, trial)
	})
}

func edit(env *command.Env) *cobra.Command {
	cmd := &cobra.Command{
		Use:               "edit <name>",
		Short:             "Replace a skill with the text on stdin, if its verification still passes",
		Long:              "Replace a skill's whole text with stdin, after running the new text's verification.\nAn edit cannot remove or break that, and it leaves the score as it is.",
		Example:           "  dotclaude skill edit release < draft.md",
		ValidArgsFunction: completeSkill(env, live),
	}
	return proving(env, cmd, "Updated", func(name string, trial skills.Trial) (skills.Proven, error) {
		text, err := input(env)
		if err != nil {
			return skills.Proven{}, err
		}
		return library(env).Edit(cmd.Context(), name, text, trial)
	})
}

func verify(env *command.Env) *cobra.Command {
	cmd := &cobra.Command{
		Use:               "verify <name>",
		Short:             "Run a skill's verification, and record the result",
		Long:              "Run a skill's verification from the project's root, and record a success or a failure.\n`dotclaude skill show` prints the command without running it.",
		Example:           "  dotclaude skill verify release",
		ValidArgsFunction: completeSkill(env, live),
	}
	return proving(env, cmd, "Verified", func(name string, trial skills.Trial) (skills.Proven, error) {
		return library(env).Verify(cmd.Context(), name, trial)
	})
}

// proving completes one of the three commands that run a skill's verification.
func proving(env *command.Env, cmd *cobra.Command, did string, run func(string, skills.Trial) (skills.Proven, error)) *cobra.Command {
	trial := skills.Trial{Output: env.Err, Announce: func(script string) {
		env.Notice(func(p *command.Printer) { p.Block("", "$ "+script) })
	}}
	cmd.Args = cobra.ExactArgs(1)
	cmd.Flags().DurationVar(&trial.Timeout, "timeout", skills.DefaultTimeout, "end the verification after this `DURATION`")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if trial.Timeout <= 0 {
			return command.Usagef("--timeout must be above zero")
		}
		if !cmd.Flags().Changed("timeout") {
			trial.Timeout = library(env).Timeout()
		}
		proven, err := run(args[0], trial)
		if err != nil {
			return err
		}
		return env.Print(proven, func(p *command.Printer) { p.Line("%s %s. Its score is %.2f.", did, proven.Path, proven.Score) })
	}
	return cmd
}

func input(env *command.Env) (string, error) {
	if command.IsTerminal(env.In) {
		return "", command.Usagef("give the skill's text on stdin, as in `< draft.md`")
	}
	data, err := textfile.ReadAll(skills.Input, env.In, skills.SizeLimit)
	text := ""
	if err == nil {
		text, err = textfile.Decode(skills.Input, data)
	}
	if fault := textfile.AsFault(err); fault != nil {
		return "", store.Refuse(store.Refusal{Code: "bad-file", Message: fault.Error(), Fix: "mend the text, then run the command again"})
	}
	if err != nil {
		return "", fmt.Errorf("read the skill's text: %w", err)
	}
	return text, nil
}
