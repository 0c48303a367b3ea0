package speccmd

import (
	"github.com/spf13/cobra"

	"dotclaude/internal/cli/command"
	"dotclaude/internal/flow"
	"dotclaude/internal/spec/specfile"
	"dotclaude/internal/text/input"
)

func amend(env *command.Env) *cobra.Command {
	var request flow.AmendRequest
	var rebase bool
	cmd := &cobra.Command{
		Use:   "amend <id> [REQ-n]...",
		Short: "Change or retire a living requirement",
		Long: "Copies a living requirement into the change's file for its capability, " +
			"and notes in bases/ the text that it\n" +
			"started from. Edit the copy and take it through the gate; " +
			"it needs a package like any other, and keeps its number.\n\n" +
			"If another change edits the requirement first, archive refuses with stale-base. " +
			"--rebase then merges both edits:\n" +
			"a clean result can be archived at once, " +
			"and a conflict is left in the file and must pass the gates again.",
		Example: "  dotclaude spec amend shorter-sessions REQ-7\n" +
			"  dotclaude spec amend drop-sms REQ-3 --remove --reason 'replaced by passkeys'\n" +
			"  dotclaude spec amend shorter-sessions --rebase",
		Args:              cobra.MinimumNArgs(1),
		ValidArgsFunction: completeAmend(env),
		RunE: func(cmd *cobra.Command, args []string) error {
			request.Change = args[0]
			request.Requirements = args[1:]
			if !rebase {
				return runMove(cmd, env, command.Edit, request, flow.Amend, printAmend)
			}
			if request.Remove || input.Text(request.Reason) != "" {
				return input.Errorf("--rebase goes without --remove and --reason")
			}
			rebasing := flow.RebaseRequest{Change: request.Change, Requirements: request.Requirements}
			return runMove(cmd, env, command.Edit, rebasing, flow.Rebase, printRebase)
		},
	}
	cmd.Flags().BoolVar(&request.Remove, "remove", false, "retire the requirement; its number is never used again")
	cmd.Flags().StringVar(&request.Reason, "reason", "", "why it is retired")
	cmd.Flags().BoolVar(&rebase, "rebase", false, "merge the change's amendments with what the living specs say now")
	return cmd
}

func completeAmend(env *command.Env) cobra.CompletionFunc {
	return func(cmd *cobra.Command, args []string, word string) ([]cobra.Completion, cobra.ShellCompDirective) {
		if len(args) > 0 {
			return completeLiving(env)(cmd, nil, word)
		}
		return env.CompleteIDs(command.OpenChanges)(cmd, args, word)
	}
}

func completeLiving(env *command.Env) cobra.CompletionFunc {
	return func(_ *cobra.Command, args []string, _ string) ([]cobra.Completion, cobra.ShellCompDirective) {
		p, err := env.Project()
		if err != nil || len(args) > 0 {
			return nil, cobra.ShellCompDirectiveNoFileComp
		}
		var ids []cobra.Completion
		for _, r := range specfile.ReadLiving(p.Main).Requirements {
			ids = append(ids, cobra.CompletionWithDesc(r.ID(), command.Escape(r.Name)))
		}
		return ids, cobra.ShellCompDirectiveNoFileComp
	}
}

func printAmend(env *command.Env, result flow.Amended, err error) error {
	if err != nil {
		return err
	}
	env.WarnEach(result.Warnings)
	return env.Print(result, func(p *command.Printer) {
		instruction := "run"
		for _, r := range result.Requirements {
			p.Line("%s: %ss %s at %s:%d", result.Change, r.Action, r.ID, r.File, r.Line)
			if r.Action != "remove" {
				instruction = "edit the text there, then run"
			}
		}
		for _, note := range result.Notes {
			p.Line("%s", note)
		}
		p.Line("Next: %s: %s", instruction, result.Gate)
	})
}

func printRebase(env *command.Env, result flow.Rebased, err error) error {
	if err != nil && len(result.Files) == 0 {
		return err
	}
	env.WarnEach(result.Warnings)
	return env.PrintPartial(result, err, func(p *command.Printer) {
		for _, id := range result.Clean {
			p.Line("%s: %s now has both edits", result.Change, id)
		}
		printWritten(p, result.Files)
		if err != nil {
			return
		}
		if len(result.Clean) == 0 {
			p.Line("%s: no base has moved", result.Change)
		} else {
			p.Line("Next: %s", result.Next)
		}
	})
}
