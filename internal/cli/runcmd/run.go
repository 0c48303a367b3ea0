// Package runcmd is `dotclaude run`.
package runcmd

import (
	"context"
	"errors"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"dotclaude/internal/agent/dispatch"
	"dotclaude/internal/cli/command"
	"dotclaude/internal/host/hosts"
	"dotclaude/internal/runner"
	"dotclaude/internal/runner/presence"
	"dotclaude/internal/spec/workspace"
	"dotclaude/internal/text/input"
)

// New returns the command.
func New(env *command.Env) *cobra.Command {
	var request runner.Request
	var budget float64
	var until string
	var dryRun bool
	cmd := &cobra.Command{
		Use:   "run [<change>]",
		Short: "Have agents build, prove, review and merge a planned change",
		Long: "Starts a headless agent for each ready package, in a worktree of its own, and takes its commits\n" +
			"through the gates: verify, a separate reviewer, merge. A package that is stuck waits for you, and the\n" +
			"rest go on. At a usage limit it sleeps. After Ctrl-C or a kill, the same command goes on.\n" +
			"With --push it lands each package on the team's remote, so that runners on several machines can work\n" +
			"on one change. Otherwise it pushes no branch.\n\n" +
			"It exits with 0 if it reached its end, and else with 1 and a list of what needs a person.",
		Example: "  dotclaude run login\n  dotclaude run login --dry-run\n" +
			"  dotclaude run login --jobs 2 --budget 20 --until archive",
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: env.CompleteIDs(command.OpenChanges),
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) > 0 {
				request.Change = args[0]
			}
			if cmd.Flags().Changed("budget") {
				request.Budget = &budget
			}
			request.Until = runner.End(until)
			if err := request.Check(); err != nil {
				return err
			}
			if err := input.OneOf("--host", request.Host, hosts.Names()...); err != nil {
				return err
			}
			if dryRun {
				return showPlan(cmd.Context(), env, request)
			}
			return run(cmd.Context(), env, request)
		},
	}
	flags := cmd.Flags()
	command.SingleFlag(cmd, &request.Host, "host", "the `NAME` of the agents' host: "+
		strings.Join(hosts.Names(), ", ")+" (default: run.host in config.yaml, else "+hosts.Default+")")
	flags.IntVar(&request.Jobs, "jobs", runner.DefaultJobs, "at most `N` agents at once")
	flags.IntVar(&request.Attempts, "attempts", dispatch.DefaultAttempts,
		"at most `N` agents for a package; the last is the debugger")
	flags.Float64Var(&budget, "budget", 0, "start no agent once the change has cost this many `USD`")
	flags.StringVar(&until, "until", string(runner.UntilMerge), "the `END` of the run: approve, merge or archive")
	flags.BoolVar(&request.Push, "push", false, "land each package on the team's remote, beside other runners")
	flags.BoolVar(&dryRun, "dry-run", false, "print the order and the command lines, and start nothing")
	// These fail only for a flag that does not exist.
	_ = cmd.RegisterFlagCompletionFunc("host", command.Choices(hosts.Names()...))
	_ = cmd.RegisterFlagCompletionFunc("until", command.Choices(runner.Ends()...))
	return cmd
}

func run(ctx context.Context, env *command.Env, request runner.Request) error {
	return env.WithWorkspace(ctx, command.Unattended, func(w *workspace.Workspace) error {
		// With a handler, a write to a pipe that nobody reads fails, and does not end the process.
		brokenPipe := make(chan os.Signal, 1)
		signal.Notify(brokenPipe, syscall.SIGPIPE)
		defer signal.Stop(brokenPipe)
		change, err := w.Change(ctx, request.Change)
		if err != nil {
			return err
		}
		onlookers := presence.NewPublisher(w.Project, change, request)
		observe, finish := display(env)
		result, err := runner.Run(ctx, w, request, func(event runner.Event) {
			onlookers.Observe(ctx, event)
			observe(event)
		})
		onlookers.Close()
		finish()
		if result.Change == "" {
			return err
		}
		if printErr := env.Print(result, func(p *command.Printer) { printResult(p, result) }); printErr != nil {
			return errors.Join(err, printErr)
		}
		if err == nil && !result.Reached {
			return command.ErrReported
		}
		return err
	})
}

// display returns what shows the events, and what must be called after the last.
func display(env *command.Env) (observe func(runner.Event), finish func()) {
	if !env.JSON && command.IsTerminal(env.Out) && env.Getenv("TERM") != "dumb" {
		board := openBoard(env)
		return board.observe, board.close
	}
	return func(event runner.Event) {
		if event.Kind == runner.Notice && !env.JSON {
			env.Warn(noticeLine(event))
			return
		}
		// The agents must not be ended because their audience has gone.
		_ = env.Print(event, func(p *command.Printer) { printEvent(p, event) })
	}, func() {}
}

func showPlan(ctx context.Context, env *command.Env, request runner.Request) error {
	return env.WithWorkspace(ctx, command.Read, func(w *workspace.Workspace) error {
		plan, err := runner.DryRun(ctx, w, request)
		if err != nil {
			return err
		}
		env.WarnEach(plan.Warnings)
		return env.Print(plan, func(p *command.Printer) { printPlan(p, plan) })
	})
}
