// Package handoffcmd is `dotclaude handoff`.
package handoffcmd

import (
	"errors"

	"github.com/spf13/cobra"

	"dotclaude/internal/agent/handoff"
	"dotclaude/internal/cli/command"
)

// New returns the subtree.
func New(env *command.Env) *cobra.Command {
	return command.Group("handoff", "Carry work from a full conversation to a new one",
		"  dotclaude handoff path\n  dotclaude handoff check\n  claude \"$(dotclaude handoff resume)\"",
		path(env), newest(env), check(env), resume(env))
}

func path(env *command.Env) *cobra.Command {
	return &cobra.Command{
		Use:     "path",
		Short:   "Print the path for a new handoff file, and write nothing",
		Example: "  dotclaude handoff path",
		Args:    cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			result := handoff.NewFile(env.Dir, env.Now())
			return env.Print(result, func(p *command.Printer) { p.Line("%s", result.Path) })
		},
	}
}

func newest(env *command.Env) *cobra.Command {
	return &cobra.Command{
		Use:     "newest",
		Short:   "Print the path of the latest handoff file",
		Example: "  cat \"$(dotclaude handoff newest)\"",
		Args:    cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			result, err := handoff.NewestFile(env.Dir)
			if err != nil {
				return reportIfNone(env, err)
			}
			return env.Print(result, func(p *command.Printer) { p.Line("%s", result.Path) })
		},
	}
}

func check(env *command.Env) *cobra.Command {
	return &cobra.Command{
		Use:     "check [<file>]",
		Short:   "Refuse a handoff that is empty or lacks a part; by default the latest",
		Example: "  dotclaude handoff check",
		Args:    cobra.MaximumNArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			result, err := handoff.Check(env.Dir, env.OptionalPath(args))
			if err != nil {
				return reportIfNone(env, err)
			}
			return env.Print(result, func(p *command.Printer) { p.Line("%s is complete.", result.Path) })
		},
	}
}

func resume(env *command.Env) *cobra.Command {
	return &cobra.Command{
		Use:     "resume [<file>]",
		Short:   "Print the prompt that goes on from a handoff, with the state in the store; by default the latest",
		Example: "  claude \"$(dotclaude handoff resume)\"",
		Args:    cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			result, err := handoff.Prompt(cmd.Context(), env.Dir, env.OptionalPath(args))
			if err != nil {
				return reportIfNone(env, err)
			}
			return env.Print(result, func(p *command.Printer) { p.Block("", result.Prompt) })
		},
	}
}

// reportIfNone prints handoff.ErrNone as a plain notice, and passes any other error on.
func reportIfNone(env *command.Env, err error) error {
	if !errors.Is(err, handoff.ErrNone) {
		return err
	}
	env.Notice(func(p *command.Printer) { p.Line("No handoff file in .dotclaude/handoff.") })
	return command.ErrReported
}
