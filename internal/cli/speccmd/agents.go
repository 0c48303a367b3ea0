package speccmd

import (
	"strings"

	"github.com/spf13/cobra"

	"dotclaude/internal/cli/command"
	"dotclaude/internal/flow"
	"dotclaude/internal/sys/git"
	"dotclaude/internal/text/cmdline"
	"dotclaude/internal/text/input"
	"dotclaude/plugin"
)

func prepare(env *command.Env) *cobra.Command {
	return &cobra.Command{
		Use:   "prepare <package>",
		Short: "Make this worktree ready for a package's work",
		Long: "Moves the linked worktree that it runs in to the main checkout's commit, or to the tip of the earlier " +
			"work on\nthe package, and runs `prepare` of config.yaml. After a failed merge it also merges the main " +
			"checkout's commit.\nIt discards no commit and no edit, and records nothing. " +
			"It moves only the worktree of the package's agent.",
		Example:           "  dotclaude spec prepare login/P1",
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: env.CompleteIDs(command.OpenPackages),
		RunE: func(cmd *cobra.Command, args []string) error {
			return runMove(cmd, env, command.Read, flow.PrepareRequest{Package: args[0]}, flow.Prepare, printPrepared)
		},
	}
}

func printPrepared(env *command.Env, prepared flow.Prepared, err error) error {
	warn(env, flow.Result{Warnings: prepared.Warnings, FailedOutput: prepared.FailedOutput})
	if err != nil {
		return err
	}
	return env.Print(prepared, func(p *command.Printer) {
		state := "with no work on it yet"
		if prepared.Continues {
			state = "with the earlier work"
		}
		p.Line("%s: the worktree of %s is at %s, %s", prepared.Change, prepared.Package, git.Short(prepared.SHA), state)
		switch {
		case len(prepared.Conflicts) > 0:
			files := strings.Join(prepared.Conflicts, ", ")
			p.Line("Merging %s left conflicts in: %s", git.Short(prepared.Merged), files)
			p.Line("Next: resolve them and commit, then run: %s",
				cmdline.Spec("prepare", prepared.Change+"/"+prepared.Package))
		case prepared.Merged != "":
			p.Line("It has %s merged in, with which the work failed.", git.Short(prepared.Merged))
		}
		if prepared.Prepare != "" {
			p.Line("Prepared by: %s", prepared.Prepare)
		}
	})
}

func grant(env *command.Env) *cobra.Command {
	return &cobra.Command{
		Use:   "grant <package> <path>...",
		Short: "Let a package change more paths",
		Long: "Adds files or folders to `owns` in the brief, and takes that edit through the gate.\n" +
			"In a subfolder, a path is from there or from the root, whichever exists; ./ and ../ settle it.\n" +
			"It is refused if work in flight holds a path, or if the spec has other edits that no gate has seen.",
		Example:           "  dotclaude spec grant login/P2 auth/routes.go",
		Args:              cobra.MinimumNArgs(2),
		ValidArgsFunction: env.CompleteIDs(command.OpenPackages),
		RunE: func(cmd *cobra.Command, args []string) error {
			request := flow.GrantRequest{Package: args[0], Paths: args[1:], Dir: env.Dir}
			return runMove(cmd, env, command.Move, request, flow.Grant, printGranted)
		},
	}
}

func printGranted(env *command.Env, granted flow.Granted, err error) error {
	warn(env, granted.Result)
	if err != nil {
		return err
	}
	return env.Print(granted, func(p *command.Printer) {
		if len(granted.Added) == 0 {
			p.Line("%s: %s may change that already", granted.Change, granted.Package)
			return
		}
		p.Line("%s: %s now also owns %s", granted.Change, granted.Package, strings.Join(granted.Added, ", "))
		for _, moved := range granted.Packages {
			if moved.From != moved.To {
				printTransitions(p, moved)
			}
		}
		printFiles(p, granted.Result)
	})
}

func guide(env *command.Env) *cobra.Command {
	return &cobra.Command{
		Use:       "guide <topic>",
		Short:     "Print what the skills do in one case",
		Long:      "The skills load these texts when they meet the case: " + strings.Join(plugin.Guides(), ", ") + ".",
		Example:   "  dotclaude spec guide outside-owns",
		Args:      cobra.ExactArgs(1),
		ValidArgs: plugin.Guides(),
		RunE: func(_ *cobra.Command, args []string) error {
			if err := input.OneOf("the topic", args[0], plugin.Guides()...); err != nil {
				return err
			}
			text, err := plugin.Guide(args[0])
			if err != nil {
				return err
			}
			result := struct {
				Topic string `json:"topic"`
				Text  string `json:"text"`
			}{args[0], text}
			return env.Print(result, func(p *command.Printer) { p.Block("", strings.TrimSpace(text)) })
		},
	}
}
