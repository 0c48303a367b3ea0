package speccmd

import (
	"maps"
	"slices"

	"github.com/spf13/cobra"

	"dotclaude/internal/cli/command"
	"dotclaude/internal/flow"
	"dotclaude/internal/project"
	"dotclaude/internal/spec/specfile"
	"dotclaude/store"
)

func renumber(env *command.Env) *cobra.Command {
	return &cobra.Command{
		Use:   "renumber <id>",
		Short: "Move a change's clashing requirement numbers to free ones",
		Long: `Two clones can pick the same REQ number. This gives the change free numbers for those that clash, in its
requirements, its briefs and its prose, and in the living specs if it is archived. Every package keeps its state.`,
		Example: "  git pull && dotclaude sync\n  dotclaude spec renumber export && git add .dotclaude && git commit -m 'Renumber export'",
		Args:    cobra.ExactArgs(1), ValidArgsFunction: env.CompleteIDs(anyChange),
		RunE: func(cmd *cobra.Command, args []string) error {
			if args[0] == "" {
				return command.Usagef("the change's id is empty")
			}
			return env.WithFlow(cmd.Context(), command.Move, func(f *flow.Flow) error {
				change, err := f.Change(cmd.Context(), args[0])
				if err != nil {
					return err
				}
				result, err := f.Renumber(cmd.Context(), change)
				if err != nil {
					return err
				}
				return printRenumber(env, result)
			})
		},
	}
}

func printRenumber(env *command.Env, r flow.Renumbered) error {
	type moved struct {
		From string `json:"from"`
		To   string `json:"to"`
	}
	result := struct {
		edited
		Numbers   []moved  `json:"numbers"`
		Followers []string `json:"followers,omitempty"`
	}{editedBy(env, "renumber", r.Outcome), []moved{}, r.Followers}
	for _, old := range slices.Sorted(maps.Keys(r.Numbers)) {
		result.Numbers = append(result.Numbers, moved{store.Requirement{Number: old}.ID(), store.Requirement{Number: r.Numbers[old]}.ID()})
	}
	return env.Print(result, func(p *command.Printer) {
		for _, number := range result.Numbers {
			p.Line("%s: %s -> %s", result.Change, number.From, number.To)
		}
		for _, follower := range r.Followers {
			p.Line("%s: its amendments moved with them", follower)
		}
		for _, file := range r.Files {
			p.Line("Wrote %s", file)
		}
		if len(r.Numbers) == 0 {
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
		Long: `Moves the change's folder and records the name. Its journal keeps its file name, so other clones follow with sync.
If two clones started changes of one name, undo the merge that brought them together, rename yours, and merge again.`,
		Example: "  dotclaude spec rename login login-sso && git add .dotclaude && git commit -m 'Rename login'",
		Args:    cobra.ExactArgs(2), ValidArgsFunction: env.CompleteIDs(anyChange),
		RunE: func(cmd *cobra.Command, args []string) error {
			if args[0] == "" {
				return command.Usagef("the change's id is empty")
			}
			if !specfile.ValidID(args[1]) {
				return command.Usagef("%q is no id: %s", args[1], specfile.IDRule)
			}
			return env.WithFlow(cmd.Context(), command.Move, func(f *flow.Flow) error {
				o, err := f.Rename(cmd.Context(), args[0], args[1])
				if err != nil {
					return err
				}
				result := struct {
					edited
					From   string `json:"from"`
					Folder string `json:"folder"`
				}{editedBy(env, "rename", o), args[0], project.ChangesDir + "/" + o.Change.Folder}
				return env.Print(result, func(p *command.Printer) {
					p.Line("%s is now %s, in %s. Commit %s/ to share it.", result.From, result.Change, result.Folder, project.Dir)
				})
			})
		},
	}
}
