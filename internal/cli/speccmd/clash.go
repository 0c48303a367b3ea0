package speccmd

import (
	"github.com/spf13/cobra"

	"dotclaude/internal/cli/command"
	"dotclaude/internal/flow"
	"dotclaude/internal/project"
)

func renumber(env *command.Env) *cobra.Command {
	return &cobra.Command{
		Use:   "renumber <id>",
		Short: "Move a change's clashing requirement numbers to free ones",
		Long: `Two clones can pick the same REQ number. This gives the change free numbers for those that clash, in its
requirements, its briefs and its prose, and in the living specs if it is archived. Every package keeps its state.`,
		Example: "  git pull && dotclaude sync\n" +
			"  dotclaude spec renumber export && dotclaude commit",
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: env.CompleteIDs(anyChange),
		RunE: func(cmd *cobra.Command, args []string) error {
			return runMove(cmd, env, command.Edit, flow.ChangeRequest{Change: args[0]}, flow.Renumber, printRenumber)
		},
	}
}

func printRenumber(env *command.Env, result flow.Renumbered, err error) error {
	if err != nil {
		return err
	}
	env.WarnEach(result.Warnings)
	return env.Print(result, func(p *command.Printer) {
		for _, number := range result.Numbers {
			p.Line("%s: %s -> %s", result.Change, number.From, number.To)
		}
		for _, follower := range result.Followers {
			p.Line("%s: its amendments moved with them", follower)
		}
		printWritten(p, result.Files)
		if len(result.Numbers) == 0 {
			p.Line("%s: no number clashes", result.Change)
		} else {
			p.Line("Code and commit messages keep the old numbers. Commit %s/ to share the new ones.", project.Dir)
		}
	})
}

func rename(env *command.Env) *cobra.Command {
	return &cobra.Command{
		Use:   "rename <old> <new>",
		Short: "Give a change another name, and keep its history",
		Long: "Moves the change's folder and records the name. " +
			"Its journal keeps its file name, so other clones follow with sync.\n" +
			"If two clones started changes of one name, undo the merge that brought them together, rename yours, " +
			"and merge again.",
		Example:           "  dotclaude spec rename login login-sso && dotclaude commit",
		Args:              cobra.ExactArgs(2),
		ValidArgsFunction: env.CompleteIDs(anyChange),
		RunE: func(cmd *cobra.Command, args []string) error {
			request := flow.RenameRequest{Old: args[0], New: args[1]}
			return runMove(cmd, env, command.Edit, request, flow.Rename, printRename)
		},
	}
}

func printRename(env *command.Env, result flow.Renamed, err error) error {
	if err != nil {
		return err
	}
	env.WarnEach(result.Warnings)
	return env.Print(result, func(p *command.Printer) {
		p.Line("%s is now %s, in %s. Commit %s/ to share it.", result.From, result.Change, result.Folder, project.Dir)
	})
}
