// Package hookcmd has the commands that Claude Code calls, `hook` and `statusline`, and `usage`, which shows what
// they record.
package hookcmd

import (
	"context"

	"github.com/spf13/cobra"

	"dotclaude/internal/cli/command"
	"dotclaude/internal/host/claude/hook"
)

// Hook returns `dotclaude hook`.
func Hook(env *command.Env) *cobra.Command {
	return &cobra.Command{
		Use:   "hook",
		Short: "Answer one Claude Code hook event",
		Long: "Reads a hook payload on stdin and prints the answer as JSON, or nothing. " +
			"The plugin calls it for every event.\n" +
			"A refusal is part of the answer. It exits 1 only for input that is no payload, which blocks nothing.",
		Example: `  echo '{"hook_event_name":"SessionStart"}' | dotclaude hook`,
		// Wrong usage would exit 2, and the host would then block the user's tool call.
		Args:               cobra.ArbitraryArgs,
		FParseErrWhitelist: cobra.FParseErrWhitelist{UnknownFlags: true},
		RunE:               func(cmd *cobra.Command, _ []string) error { return RunHook(cmd.Context(), env) },
	}
}

// RunHook is the command without its command line.
func RunHook(ctx context.Context, env *command.Env) error {
	return hook.Serve(ctx, env.In, env.Out, hook.Call{
		Getenv: env.Getenv,
		Now:    env.Now,
		Dir:    env.Dir,
		Failed: func(err error) { env.Warn(err.Error()) },
	})
}
