// Package handoffcmd is `dotclaude handoff`.
package handoffcmd

import (
	"errors"
	"path/filepath"

	"github.com/spf13/cobra"

	"dotclaude/internal/agent/handoff"
	"dotclaude/internal/cli/command"
	"dotclaude/internal/host/claude/hostdir"
)

// New returns the subtree.
func New(env *command.Env) *cobra.Command {
	return command.Group("handoff", "Carry work from a full conversation to a new one",
		"  dotclaude handoff path\n  dotclaude handoff check\n  claude \"$(dotclaude handoff resume)\"",
		path(env), newest(env), check(env), resume(env))
}

type result struct {
	Path   string `json:"path"`
	Prompt string `json:"prompt,omitempty"`
}

func path(env *command.Env) *cobra.Command {
	return &cobra.Command{
		Use:     "path",
		Short:   "Print the path for a new handoff file, and write nothing",
		Example: "  dotclaude handoff path",
		Args:    cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			return printPath(env, "%s", handoff.Locate(env.Dir).NewPath(env.Now()))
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
			file, err := choose(env, nil)
			if err != nil {
				return err
			}
			return printPath(env, "%s", file)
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
			file, err := choose(env, args)
			if err != nil {
				return err
			}
			if _, err := handoff.Read(file); err != nil {
				return err
			}
			return printPath(env, "%s is complete.", file)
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
			file, err := choose(env, args)
			if err != nil {
				return err
			}
			prompt, err := handoff.Resume(cmd.Context(), env.Dir, file)
			if err != nil {
				return err
			}
			return env.Print(result{Path: relative(env, file), Prompt: prompt}, func(p *command.Printer) { p.Block("", prompt) })
		},
	}
}

// choose returns the file that the arguments name, or the latest.
func choose(env *command.Env, args []string) (string, error) {
	if len(args) > 0 {
		return env.Path(args[0]), nil
	}
	file, err := handoff.Locate(env.Dir).Newest()
	if errors.Is(err, handoff.ErrNone) {
		env.Notice(func(p *command.Printer) { p.Line("No handoff file in .dotclaude/handoff.") })
		return "", command.ErrReported
	}
	return file, err
}

func printPath(env *command.Env, format, file string) error {
	file = relative(env, file)
	return env.Print(result{Path: file}, func(p *command.Printer) { p.Line(format, file) })
}

// relative returns a path as seen from the current folder.
func relative(env *command.Env, file string) string {
	if short, err := filepath.Rel(hostdir.Resolve(env.Dir), hostdir.Resolve(filepath.Dir(file))); err == nil {
		return filepath.Join(short, filepath.Base(file))
	}
	return file
}
