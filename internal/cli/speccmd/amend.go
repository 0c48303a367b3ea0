package speccmd

import (
	"errors"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"dotclaude/internal/cli/command"
	"dotclaude/internal/flow"
	"dotclaude/internal/spec/specfile"
	"dotclaude/store"
)

func amend(env *command.Env) *cobra.Command {
	var remove, rebase bool
	var reason string
	cmd := &cobra.Command{
		Use:   "amend <id> [REQ-n]...",
		Short: "Change or retire a living requirement",
		Long: `Copies a living requirement into the change's file for its capability, and notes in bases/ the text that it
started from. Edit the copy and take it through the gate; it needs a package like any other, and keeps its number.

If another change edits the requirement first, archive refuses with stale-base. --rebase then merges both edits:
a clean result can be archived at once, and a conflict is left in the file and must pass the gates again.`,
		Example: "  dotclaude spec amend shorter-sessions REQ-7\n  dotclaude spec amend drop-sms REQ-3 --remove --reason 'replaced by passkeys'\n" +
			"  dotclaude spec amend shorter-sessions --rebase",
		Args: cobra.MinimumNArgs(1),
		ValidArgsFunction: func(cmd *cobra.Command, args []string, word string) ([]cobra.Completion, cobra.ShellCompDirective) {
			if len(args) > 0 {
				return completeLiving(env)(cmd, nil, word)
			}
			return env.CompleteIDs(command.OpenChanges)(cmd, args, word)
		},
		RunE: func(cmd *cobra.Command, args []string) error {
			numbers, err := requirementNumbers(args[1:])
			switch reason = typed(reason); {
			case args[0] == "":
				return command.Usagef("the change's id is empty")
			case err != nil:
				return err
			case rebase && (remove || reason != ""):
				return command.Usagef("--rebase goes without --remove and --reason")
			case remove != (reason != ""):
				return command.Usagef("--remove and --reason go together")
			case !rebase && len(numbers) == 0:
				return command.Usagef("name the change and then the requirement, such as: amend login REQ-7")
			}
			return env.WithFlow(cmd.Context(), command.Move, func(f *flow.Flow) error {
				change, err := f.Change(cmd.Context(), args[0])
				if err != nil {
					return err
				}
				if rebase {
					rebased, err := f.Rebase(cmd.Context(), change, numbers)
					return printRebase(env, rebased, err)
				}
				amended, err := f.Amend(cmd.Context(), change, numbers, reason)
				if err != nil {
					return err
				}
				return printAmend(env, amended)
			})
		},
	}
	cmd.Flags().BoolVar(&remove, "remove", false, "retire the requirement; its number is never used again")
	cmd.Flags().StringVar(&reason, "reason", "", "why it is retired")
	cmd.Flags().BoolVar(&rebase, "rebase", false, "merge the change's amendments with what the living specs say now")
	return cmd
}

// requirementNumbers reads ids as people type them: REQ-7, req-7 or 7.
func requirementNumbers(ids []string) ([]int64, error) {
	var numbers []int64
	for _, id := range ids {
		number, ok := specfile.Number("REQ-" + strings.TrimPrefix(strings.ToUpper(strings.Trim(id, " ,:")), "REQ-"))
		if !ok {
			return nil, command.Usagef("%q is no requirement; write it as REQ-7", id)
		}
		if !slices.Contains(numbers, number) {
			numbers = append(numbers, number)
		}
	}
	return numbers, nil
}

func completeLiving(env *command.Env) cobra.CompletionFunc {
	return func(_ *cobra.Command, args []string, _ string) (ids []cobra.Completion, _ cobra.ShellCompDirective) {
		if p, err := env.Project(); err == nil && len(args) == 0 {
			for _, r := range specfile.ReadLiving(p.Main).Requirements {
				ids = append(ids, cobra.CompletionWithDesc(r.ID(), command.Escape(r.Name)))
			}
		}
		return ids, cobra.ShellCompDirectiveNoFileComp
	}
}

// edited is what the moves that rewrite files print under --json.
type edited struct {
	Command  string          `json:"command"`
	Change   string          `json:"change"`
	State    string          `json:"state"`
	Files    []string        `json:"files"`
	Warnings []string        `json:"warnings,omitempty"`
	Refused  []store.Refusal `json:"refused,omitempty"`
}

func editedBy(env *command.Env, verb string, o flow.Outcome) edited {
	warn(env, o)
	return edited{Command: verb, Change: o.Change.ID, State: o.Change.State, Files: append([]string{}, o.Files...), Warnings: o.Warnings}
}

func printAmend(env *command.Env, a flow.Amended) error {
	type amendment struct {
		ID     string `json:"id"`
		Action string `json:"action"`
		File   string `json:"file"`
		Line   int    `json:"line"`
	}
	result := struct {
		edited
		Requirements []amendment `json:"requirements"`
	}{edited: editedBy(env, "amend", a.Outcome)}
	next := "run"
	for _, r := range a.Requirements {
		result.Requirements = append(result.Requirements, amendment{r.ID(), r.Action(), r.File, r.Line})
		if !r.Removes {
			next = "edit the text there, then run"
		}
	}
	return env.Print(result, func(p *command.Printer) {
		for _, r := range result.Requirements {
			p.Line("%s: %ss %s at %s:%d", result.Change, r.Action, r.ID, r.File, r.Line)
		}
		for _, note := range a.Notes {
			p.Line("%s", note)
		}
		p.Line("Next: %s: %s", next, a.Change.Revise())
	})
}

func printRebase(env *command.Env, r flow.Rebased, err error) error {
	if err != nil && len(r.Files) == 0 {
		return err
	}
	result := struct {
		edited
		Rebased   []string `json:"rebased"`
		Conflicts []string `json:"conflicts"`
	}{editedBy(env, "amend", r.Outcome), append([]string{}, r.Clean...), append([]string{}, r.Conflicts...)}
	if refused, ok := errors.AsType[*store.Refused](err); ok {
		result.Refused, err = refused.Reasons, command.Printed(refused)
	}
	return errors.Join(err, env.Print(result, func(p *command.Printer) {
		for _, id := range r.Clean {
			p.Line("%s: %s now has both edits", result.Change, id)
		}
		for _, file := range r.Files {
			p.Line("Wrote %s", file)
		}
		switch {
		case err != nil:
		case len(r.Clean) == 0:
			p.Line("%s: no base has moved", result.Change)
		case r.Ungated:
			p.Line("Next: %s", r.Change.Revise())
		default:
			p.Line("Next: %s", r.Change.Next())
		}
	}))
}
