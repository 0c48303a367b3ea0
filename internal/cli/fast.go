package cli

import (
	"context"
	"slices"

	"dotclaude/internal/cli/command"
	"dotclaude/internal/cli/hookcmd"
)

// fastPath returns the command for a line that Claude Code runs many times a minute, else nil.
// These skip the command tree and the signal handler, which together cost more than their work.
func fastPath(args []string) func(context.Context, *command.Env) error {
	switch {
	case len(args) == 1 && args[0] == "hook":
		return hookcmd.RunHook
	case len(args) == 1 && args[0] == "statusline":
		return func(ctx context.Context, env *command.Env) error { return hookcmd.RunStatusLine(ctx, env, "") }
	case len(args) == 3 && args[0] == "statusline" && args[1] == "--then":
		return func(ctx context.Context, env *command.Env) error { return hookcmd.RunStatusLine(ctx, env, args[2]) }
	}
	return nil
}

func runFast(env *command.Env, run func(context.Context, *command.Env) error) int {
	fail := func(err error) int {
		env.Notice(func(p *command.Printer) { printError(p, err) })
		return exitFailed
	}
	if err := prepare(env, false); err != nil {
		return fail(err)
	}
	if err := run(context.Background(), env); err != nil {
		return fail(err)
	}
	return exitOK
}

// endsAtOnce reports whether a command has nothing to clean up on Ctrl-C, since it runs no user's command
// and survives a kill. It then needs no signal handler, and its queries need no goroutine to watch for one.
func endsAtOnce(args []string) bool {
	quick := []string{"status", "ready", "next", "runs", "show", "specify", "implement"}
	return len(args) > 1 && args[0] == "spec" && slices.Contains(quick, args[1])
}
