package speccmd

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"dotclaude/internal/cli/command"
	"dotclaude/internal/flow"
	"dotclaude/internal/sys/git"
	"dotclaude/store"
)

func log(env *command.Env) *cobra.Command {
	var by flow.LogFilter
	var name, since, until string
	states := append(flow.PackageStates(), store.Draft, store.Specified, store.Implementing, store.Accepted, store.Archived)
	cmd := &cobra.Command{
		Use:     "log [<id>] [<package>]",
		Short:   "Print a change's events, oldest first",
		Long:    "Under --json it prints one object on each line.",
		Example: "  dotclaude spec log login\n  dotclaude spec log login --package P1 --state verified\n  dotclaude spec log --since 2h",
		Args:    cobra.MaximumNArgs(2), ValidArgsFunction: env.CompleteIDs(anyChange | command.OpenPackages),
		RunE: func(cmd *cobra.Command, args []string) error {
			var sinceErr, untilErr error
			by.Since, sinceErr = env.Time("since", since, false)
			by.Until, untilErr = env.Time("until", until, true)
			err := errors.Join(sinceErr, untilErr)
			for _, state := range by.States {
				err = errors.Join(err, oneOf("--state", state, states...))
			}
			if err != nil {
				return err
			}
			return env.WithFlow(cmd.Context(), command.Read, func(f *flow.Flow) error {
				pkg, err := subject(cmd.Context(), f, arg(args, 0), cmp.Or(name, arg(args, 1)))
				if err != nil {
					return err
				}
				by.Package = pkg.ID
				entries, err := f.History(cmd.Context(), pkg.Change, by)
				for _, entry := range entries {
					if err := env.Print(entry, func(p *command.Printer) { printEntry(p, entry) }); err != nil {
						return err
					}
				}
				return err
			})
		},
	}
	cmd.Flags().StringVar(&name, "package", "", "only the events of the package `P`")
	cmd.Flags().StringSliceVar(&by.States, "state", nil, "only the events that led to one of these `STATES`")
	_ = cmd.RegisterFlagCompletionFunc("state", command.Choices(states...)) // the flag was just added
	cmd.Flags().StringVar(&since, "since", "", "only from this `TIME` on: a UTC date, an RFC 3339 time, or a time ago such as 2h or 7d")
	cmd.Flags().StringVar(&until, "until", "", "only up to this `TIME`")
	return cmd
}

func printEntry(p *command.Printer, e flow.Entry) {
	parts := []string{e.At}
	add := func(label, value string) {
		if value != "" {
			parts = append(parts, label+value)
		}
	}
	add("", e.Package)
	add("", e.State)
	if e.Verify != nil {
		add("verify: ", fmt.Sprintf("`%s` exit %d", e.Verify.Command, e.Verify.Exit))
	}
	add("sha: ", git.Short(e.SHA))
	add("", e.Verdict)
	add("decision: ", e.Decision)
	add("note: ", e.Note)
	for _, finding := range e.Findings {
		add("finding: ", finding)
	}
	if !e.Proven {
		add("", "(unproven)")
	}
	p.Line("%s", strings.Join(parts, "  "))
}
