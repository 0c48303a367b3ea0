// Package cli is the command line: it builds the command tree, runs one command and turns its
// error into a message and an exit code. Each subtree has a package of its own below this one.
package cli

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/rs/zerolog"
	"github.com/spf13/cobra"

	"dotclaude/internal/cli/command"
	"dotclaude/internal/sys/stack"
	"dotclaude/internal/text/input"
)

// version is set by the linker.
var version = "dev"

// Main runs the process's command line and returns the exit code. A subtree, such as "spec",
// is put before the arguments, which makes `dotclaude-spec status` the same as `dotclaude spec status`.
// Without one, the name that the program was called by may give it.
func Main(subtree ...string) int {
	stack.Reserve()
	cobra.EnableCommandSorting = false // help lists the commands as they were added, the everyday ones first
	env := &command.Env{
		In: os.Stdin, Out: os.Stdout, Err: os.Stderr,
		Getenv: os.Getenv, Now: time.Now, Version: version,
	}
	if len(subtree) == 0 {
		subtree = subtreeNamed(os.Args[0])
	}
	args := mount(subtree, os.Args[1:])
	if run := fastPath(args); run != nil {
		return runFast(env, run)
	}
	if root := quickRoot(env, args); root != nil {
		env.Exits = true
		return execute(context.Background(), env, root, args)
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	// A second signal ends the process, also one that is blocked on its input.
	context.AfterFunc(ctx, stop)
	return Run(ctx, env, args)
}

// subtreeNamed lets a link to this program stand in for one of the other commands, as in a release archive.
func subtreeNamed(program string) []string {
	switch name := filepath.Base(program); name {
	case "dotclaude-spec", "dotclaude-setup", "dotclaude-handoff":
		return []string{strings.TrimPrefix(name, "dotclaude-")}
	}
	return nil
}

// mount puts the subtree first, but leaves shell completion and --version with the root.
func mount(subtree, args []string) []string {
	if len(args) > 0 && (args[0] == cobra.ShellCompRequestCmd || args[0] == cobra.ShellCompNoDescRequestCmd) {
		return slices.Concat(args[:1], subtree, args[1:])
	}
	if len(args) == 1 && args[0] == "--version" {
		return args
	}
	return append(subtree, args...)
}

// Run runs one command. It returns 0 when done, 1 when refused or failed, and 2 for wrong usage.
func Run(ctx context.Context, env *command.Env, args []string) int {
	return execute(ctx, env, Root(env), args)
}

func execute(ctx context.Context, env *command.Env, root *cobra.Command, args []string) int {
	root.Version = env.Version
	root.SilenceErrors = true
	root.SilenceUsage = true
	root.SetArgs(append([]string{}, args...)) // given nil, cobra would read os.Args
	root.SetIn(env.In)
	root.SetOut(env.Out)
	root.SetErr(env.Err)

	flags := root.PersistentFlags()
	flags.StringVarP(&env.Dir, "directory", "C", env.Dir, "run as if started in `DIR`")
	flags.BoolVar(&env.JSON, "json", false, "print the result as JSON")
	flags.BoolVar(&env.Offline, "offline", false, "go on without the team's remote")
	verbose := flags.BoolP("verbose", "v", false, "log each step to stderr")

	// An error that arises before the command line is parsed and checked is wrong usage.
	parsed := false
	root.PersistentPreRunE = func(cmd *cobra.Command, _ []string) error {
		if err := cmd.ValidateRequiredFlags(); err != nil {
			return err
		}
		if err := cmd.ValidateFlagGroups(); err != nil {
			return err
		}
		parsed = true
		return prepare(env, *verbose)
	}
	cmd, err := root.ExecuteContextC(ctx)
	if err != nil && !parsed {
		err = input.Errorf("%v", err)
	}
	return report(env, cmd, err)
}

// prepare sets up the log, and makes the folder of -C absolute.
func prepare(env *command.Env, verbose bool) error {
	env.Log = zerolog.Nop()
	if verbose {
		console := zerolog.ConsoleWriter{Out: env.Err, NoColor: !command.IsTerminal(env.Err), TimeFormat: time.TimeOnly}
		env.Log = zerolog.New(console).With().Timestamp().Logger()
	}
	dir, err := filepath.Abs(env.Dir)
	if err != nil {
		return fmt.Errorf("find the current folder: %w", err)
	}
	env.Dir = dir
	info, err := os.Stat(env.Dir)
	if err != nil || !info.IsDir() {
		return input.Errorf("-C %s: no such folder", env.Dir)
	}
	return nil
}
