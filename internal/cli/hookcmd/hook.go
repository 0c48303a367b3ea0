// Package hookcmd has the commands that a host calls, `hook` and `statusline`, and `usage`, which shows what
// they record.
package hookcmd

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"dotclaude/internal/agent/grant"
	"dotclaude/internal/cli/command"
	"dotclaude/internal/host/claude/hook"
	"dotclaude/internal/host/hosts"
	"dotclaude/internal/host/kit"
)

// Hook returns `dotclaude hook`.
func Hook(env *command.Env) *cobra.Command {
	var host string
	cmd := &cobra.Command{
		Use:   "hook",
		Short: "Answer one hook event of Claude Code, or of another host",
		Long: "Reads a hook payload on stdin and prints the answer as JSON, or nothing. " +
			"The plugin calls it for every event.\n" +
			"A refusal is part of the answer. It exits 1 only for input that is no payload, which blocks nothing.",
		Example: `  echo '{"hook_event_name":"SessionStart"}' | dotclaude hook`,
		// Wrong usage would exit 2, and the host would then block the user's tool call.
		Args:               cobra.ArbitraryArgs,
		FParseErrWhitelist: cobra.FParseErrWhitelist{UnknownFlags: true},
		RunE:               func(cmd *cobra.Command, _ []string) error { return RunHookOf(cmd.Context(), env, host) },
	}
	cmd.Flags().StringVar(&host, "host", hosts.Default, "the `NAME` of the host that sends the payload")
	return cmd
}

// RunHookOf is the command without its command line.
func RunHookOf(ctx context.Context, env *command.Env, name string) error {
	if name == hosts.Default || name == "" {
		return RunHook(ctx, env)
	}
	host, err := hosts.Kit("--host", name)
	if err != nil {
		return errors.New(err.Error()) // no longer wrong usage, which would exit 2
	}
	return host.ServeHook(ctx, env.In, env.Out, kit.Process{Getenv: env.Getenv, Now: env.Now, Dir: env.Dir})
}

// RunHook is RunHookOf without a host's name. The payload is Claude Code's, unless the hook is that of a runner's agent
// on another host, whose grant says how to read it.
func RunHook(ctx context.Context, env *command.Env) error {
	if file := env.Getenv(grant.Variable); file != "" {
		return grant.Serve(file, env.In, env.Out, env.Getenv)
	}
	return hook.Serve(ctx, env.In, env.Out, hook.Call{
		Getenv: env.Getenv,
		Now:    env.Now,
		Dir:    env.Dir,
		Failed: func(err error) { env.Warn(err.Error()) },
	})
}
