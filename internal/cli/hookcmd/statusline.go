package hookcmd

import (
	"context"

	"github.com/spf13/cobra"

	"dotclaude/internal/cli/command"
	"dotclaude/internal/host/claude/statusline"
)

// StatusLine returns `dotclaude statusline`.
func StatusLine(env *command.Env) *cobra.Command {
	var then string
	cmd := &cobra.Command{
		Use:   "statusline",
		Short: "Print Claude Code's status line, and sample the usage limits",
		Long: `Reads a status line payload on stdin. Prints the open change, its progress, the live agents, the context
and the usage limits, and records the limits when they have changed. /dotclaude:setup puts it in your settings.`,
		Example: "  echo '{}' | dotclaude statusline\n  dotclaude statusline --then '~/.claude/my-status.sh'",
		Args:    cobra.NoArgs,
		RunE:    func(cmd *cobra.Command, _ []string) error { return RunStatusLine(cmd.Context(), env, then) },
	}
	cmd.Flags().StringVar(&then, "then", "",
		"also run the shell command `CMD` on the same input, and print its output first")
	return cmd
}

// RunStatusLine is the command without its command line.
func RunStatusLine(ctx context.Context, env *command.Env, then string) error {
	line, err := statusline.Read(ctx, env.In, statusline.Options{
		Dir:    env.Dir,
		Getenv: env.Getenv,
		Now:    env.Now,
		Warn:   env.Warn,
		Then:   then,
		Stderr: env.Err,
		Exits:  env.Exits,
	})
	if err != nil {
		return err
	}
	return env.Print(line, func(p *command.Printer) {
		if line.Then != "" {
			p.Line("%s", command.Painted(line.Then)) // its colours are the user's own
		}
		text := line.String()
		if text != "" {
			p.Line("%s", text)
		}
	})
}
