package speccmd

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"dotclaude/internal/cli/command"
	"dotclaude/internal/spec/workspace"
	"dotclaude/internal/sys/git"
	"dotclaude/internal/view"
)

func log(env *command.Env) *cobra.Command {
	var request view.LogRequest
	var packageID, since, until string
	cmd := &cobra.Command{
		Use:   "log [<id>] [<package>]",
		Short: "Print a change's events, oldest first",
		Long:  "Under --json it prints one object on each line.",
		Example: "  dotclaude spec log login\n" +
			"  dotclaude spec log login --package P1 --state verified\n" +
			"  dotclaude spec log --since 2h",
		Args:              cobra.MaximumNArgs(2),
		ValidArgsFunction: env.CompleteIDs(anyChange | command.OpenPackages),
		RunE: func(cmd *cobra.Command, args []string) error {
			request.Subject = arg(args, 0)
			request.Package = cmp.Or(packageID, arg(args, 1))
			var err error
			request.Since, err = env.Time("since", since, false)
			if err != nil {
				return err
			}
			request.Until, err = env.Time("until", until, true)
			if err != nil {
				return err
			}
			return printLog(cmd.Context(), env, request)
		},
	}
	cmd.Flags().StringVar(&packageID, "package", "", "only the events of the package `P`")
	cmd.Flags().StringSliceVar(&request.States, "state", nil, "only the events that led to one of these `STATES`")
	_ = cmd.RegisterFlagCompletionFunc("state", command.Choices(view.AllStates()...)) // it was just added
	cmd.Flags().StringVar(&since, "since", "",
		"only from this `TIME` on: a UTC date, an RFC 3339 time, or a time ago such as 2h or 7d")
	cmd.Flags().StringVar(&until, "until", "", "only up to this `TIME`")
	return cmd
}

func printLog(ctx context.Context, env *command.Env, request view.LogRequest) error {
	if err := request.Check(); err != nil {
		return err
	}
	return env.WithWorkspace(ctx, command.Read, func(w *workspace.Workspace) error {
		entries, err := view.Log(ctx, w, request)
		if err != nil {
			return err
		}
		for _, entry := range entries {
			if err := env.Print(entry, func(p *command.Printer) { printEntry(p, entry) }); err != nil {
				return err
			}
		}
		return nil
	})
}

func printEntry(p *command.Printer, e view.Entry) {
	parts := []string{e.At}
	add := func(label, value string) {
		if value != "" {
			parts = append(parts, label+value)
		}
	}
	add("", e.Package)
	add("", e.State)
	if e.Proof != nil && len(e.Proof.Refused) > 0 {
		add("refused by the tests: ", e.Proof.Refused[0].Code)
		e.Note = e.Proof.Refused[0].Message
	} else if e.Verify != nil {
		add("verify: ", fmt.Sprintf("`%s` exit %d", e.Verify.Command, e.Verify.Exit))
	}
	add("sha: ", git.Short(e.SHA))
	add("", e.Verdict)
	add("decision: ", e.Decision)
	if e.Verdict != "" {
		add("reason: ", e.Note)
	} else {
		add("note: ", e.Note)
	}
	for _, finding := range e.Findings {
		add("finding: ", finding)
	}
	if !e.Proven {
		add("", "(unproven)")
	}
	p.Line("%s", strings.Join(parts, "  "))
}
