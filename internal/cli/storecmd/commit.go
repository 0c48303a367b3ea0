package storecmd

import (
	"strings"

	"github.com/spf13/cobra"

	"dotclaude/internal/cli/command"
	"dotclaude/internal/project"
	"dotclaude/internal/spec/records"
	"dotclaude/internal/spec/workspace"
	"dotclaude/internal/sys/git"
	"dotclaude/internal/text/input"
	"dotclaude/internal/text/phrase"
)

// Commit returns `dotclaude commit`.
func Commit(env *command.Env) *cobra.Command {
	request := records.Request{HookOutput: env.Err}
	cmd := &cobra.Command{
		Use:   "commit",
		Short: "Commit .dotclaude/ and nothing else",
		Long: "Commits the specs, proofs, journals and settings in .dotclaude/, " +
			"with a message that says what moved.\n" +
			"What you have staged elsewhere stays staged. Your hooks run, and the commit is signed if yours are.",
		Example: "  dotclaude spec archive login && dotclaude commit\n  dotclaude commit -m 'docs: plan the login'",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if cmd.Flags().Changed("message") && strings.TrimSpace(request.Subject) == "" {
				return input.Errorf("--message is empty")
			}
			return env.WithWorkspace(cmd.Context(), command.Move, func(w *workspace.Workspace) error {
				result, err := records.Commit(cmd.Context(), w, request)
				if err != nil {
					return err
				}
				env.WarnEach(result.Warnings)
				return env.Print(result, func(p *command.Printer) { printCommit(p, result) })
			})
		},
	}
	cmd.Flags().StringVarP(&request.Subject, "message", "m", "", "use `TEXT` as the first line of the message")
	return cmd
}

func printCommit(p *command.Printer, r records.Result) {
	if r.Commit == "" {
		p.Line("Nothing to commit in %s/.", project.Dir)
		return
	}
	p.Line("Committed %s as %s: %s", phrase.Count(len(r.Files), "file"), git.Short(r.Commit), r.Subject)
}
