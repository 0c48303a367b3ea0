package cli

import (
	"context"

	"github.com/spf13/cobra"

	"dotclaude/internal/cli/command"
	"dotclaude/internal/cli/hookcmd"
	"dotclaude/internal/cli/speccmd"
)

// fastPath returns the command for a line that a host runs many times a minute, else nil.
// These skip the command tree and the signal handler, which together cost more than their work.
func fastPath(args []string) func(context.Context, *command.Env) error {
	switch {
	case len(args) == 1 && args[0] == "hook":
		return hookcmd.RunHook
	case len(args) == 3 && args[0] == "hook" && args[1] == "--host":
		return func(ctx context.Context, env *command.Env) error { return hookcmd.RunHookOf(ctx, env, args[2]) }
	case len(args) == 1 && args[0] == "statusline":
		return func(ctx context.Context, env *command.Env) error {
			env.Exits = true
			return hookcmd.RunStatusLine(ctx, env, "")
		}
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

// quickRoot returns a tree with only the command that the line names, if that is a quick one, and else nil. So what
// such a command costs does not grow with the number of others.
//
// It has nothing to clean up on Ctrl-C. So it needs no signal handler, and its queries no goroutine to watch for one.
func quickRoot(env *command.Env, args []string) *cobra.Command {
	if len(args) < 2 || args[0] != "spec" {
		return nil
	}
	spec := speccmd.Only(env, args[1])
	if spec == nil {
		return nil
	}
	root := bareRoot()
	root.CompletionOptions.DisableDefaultCmd = true
	root.AddCommand(spec)
	return root
}
