package speccmd

import (
	"github.com/spf13/cobra"

	"dotclaude/internal/cli/command"
	"dotclaude/internal/flow"
)

func implement(env *command.Env) *cobra.Command {
	var request flow.ImplementRequest
	cmd := &cobra.Command{
		Use:   "implement <package>",
		Short: "Claim a package and start work on it",
		Long: "Claims the package, if its deps are done and no work in flight holds its paths. " +
			"Name it <change>/<P>, or <P>\n" +
			"if only one change can be meant.\n\n" +
			"After a failed verify it needs --decision. To take over a doing or blocked package, give a --note.",
		Example: "  dotclaude spec implement login/P1\n" +
			"  dotclaude spec implement P1 --decision fix-code\n" +
			"  dotclaude spec implement P1 --from HEAD~2",
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: env.CompleteIDs(command.OpenPackages),
		RunE: func(cmd *cobra.Command, args []string) error {
			request.Package = args[0]
			return runMove(cmd, env, command.Move, request, flow.Implement, printPackageMove)
		},
	}
	cmd.Flags().StringVar(&request.Note, "note", "", "why the work starts again")
	choiceFlag(cmd, &request.Decision, "decision",
		"what mends a failure; revise-spec takes the edited files through the gate", flow.Decisions()...)
	cmd.Flags().StringVar(&request.From, "from", "",
		"the `COMMIT` before the work, if it is committed in the main checkout already")
	return cmd
}

func verify(env *command.Env) *cobra.Command {
	var request flow.VerifyRequest
	cmd := &cobra.Command{
		Use:   "verify <package>",
		Short: "Run a package's verify command on its commit",
		Long: "Checks that the work is committed and stays within what the package owns, " +
			"then runs the stored command with\n" +
			"sh -c. It records the command, its exit code, the commit and the end of the output. " +
			"Exit 0 makes the package\n" +
			"verified. Anything else sends it back to doing.",
		Example: "  dotclaude spec verify login/P1\n" +
			"  dotclaude spec verify P2 --in ../wt-p2\n" +
			"  dotclaude spec verify P2 --dry-run",
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: env.CompleteIDs(command.OpenPackages),
		RunE: func(cmd *cobra.Command, args []string) error {
			request.Package = args[0]
			if request.Dir != "" {
				request.Dir = env.Path(request.Dir)
			}
			if request.DryRun {
				return runMove(cmd, env, command.Read, request, flow.Verify, printDryRun)
			}
			return runMove(cmd, env, command.Move, request, flow.Verify, printPackageMove)
		},
	}
	cmd.Flags().StringVar(&request.Dir, "in", "",
		"the worktree `DIR` that holds the work (default: that of its newest run or verify, else here)")
	cmd.Flags().BoolVar(&request.DryRun, "dry-run", false,
		"make the same checks, from any worktree, and record nothing")
	return cmd
}

func review(env *command.Env) *cobra.Command {
	var request flow.ReviewRequest
	cmd := &cobra.Command{
		Use:   "review <package> approve|reject",
		Short: "Approve a verified package, or send it back",
		Long: "An approval stands for the verified commit. " +
			"It needs a --reason if the verify left doubts,\n" +
			"and under `review: independent` someone else than the implementer, or a reviewer agent's run.\n" +
			"A reject needs at least one --finding and a --decision.",
		Example: "  dotclaude spec review login/P1 approve\n" +
			"  dotclaude spec review login/P1 approve --reason 'TestLock was renamed, and asserts the same'\n" +
			"  dotclaude spec review P1 reject --finding 'login.go:40 logs the password' --decision fix-code",
		Args:              cobra.ExactArgs(2),
		ValidArgsFunction: completeReview(env),
		RunE: func(cmd *cobra.Command, args []string) error {
			request.Package = args[0]
			request.Verdict = args[1]
			return runMove(cmd, env, command.Move, request, flow.Review, printPackageMove)
		},
	}
	cmd.Flags().StringArrayVar(&request.Findings, "finding", nil, "one thing that the review found; repeat it for each")
	cmd.Flags().StringVar(&request.Reason, "reason", "", "why the doubts that the verify left are in order")
	choiceFlag(cmd, &request.Decision, "decision", "what mends the findings", flow.Decisions()...)
	return cmd
}

func completeReview(env *command.Env) cobra.CompletionFunc {
	return func(cmd *cobra.Command, args []string, word string) ([]cobra.Completion, cobra.ShellCompDirective) {
		if len(args) == 1 {
			return command.Choices(flow.Verdicts()...)(cmd, args, word)
		}
		return env.CompleteIDs(command.OpenPackages)(cmd, args, word)
	}
}

func merge(env *command.Env) *cobra.Command {
	return &cobra.Command{
		Use:   "merge <package> [<branch>]",
		Short: "Merge an approved package, if the result passes",
		Long: "Builds the merge commit in a scratch checkout, " +
			"and runs the package's and the change's verify commands on it.\n" +
			"Only if both pass does the main checkout fast-forward. " +
			"A conflict or a failure sends the package back to doing.\n\n" +
			"Work that HEAD holds already, also squashed or rebased, is verified at HEAD and recorded.",
		Example:           "  dotclaude spec merge login/P1\n  dotclaude spec merge P2 feature/lockout",
		Args:              cobra.RangeArgs(1, 2),
		ValidArgsFunction: env.CompleteIDs(command.OpenPackages),
		RunE: func(cmd *cobra.Command, args []string) error {
			request := flow.MergeRequest{Package: args[0], Branch: arg(args, 1)}
			return runMove(cmd, env, command.Move, request, flow.Merge, printPackageMove)
		},
	}
}

func block(env *command.Env) *cobra.Command {
	var request flow.BlockRequest
	cmd := &cobra.Command{
		Use:               "block <package> --note TEXT",
		Short:             "Set a package aside, and free its paths",
		Example:           "  dotclaude spec block login/P2 --note 'waiting for the API key'",
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: env.CompleteIDs(command.OpenPackages),
		RunE: func(cmd *cobra.Command, args []string) error {
			request.Package = args[0]
			return runMove(cmd, env, command.Move, request, flow.Block, printPackageMove)
		},
	}
	cmd.Flags().StringVar(&request.Note, "note", "", "what it waits for")
	return cmd
}

func reopen(env *command.Env) *cobra.Command {
	var request flow.ReopenRequest
	cmd := &cobra.Command{
		Use:   "reopen <package>|<change> --reason TEXT",
		Short: "Take a done package back to doing, or a change out of the archive",
		Long: "A reopened package delivers and unblocks nothing, and its new work starts at HEAD. " +
			"Do the work again, or drop it.\n\n" +
			"An archived change is accepted again: its folder moves back, and the living specs and proofs are\n" +
			"as they were before it. Naming one of its packages does both. Your code is not changed.",
		Example: "  dotclaude spec reopen login/P1 --reason 'review: lock after five tries'\n" +
			"  dotclaude spec reopen login --reason 'rebase on main'",
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: env.CompleteIDs(command.DonePackages | command.ArchivedChanges),
		RunE: func(cmd *cobra.Command, args []string) error {
			request.Subject = args[0]
			return runAndOfferCommit(cmd, env, request, flow.Reopen, printReopen)
		},
	}
	cmd.Flags().StringVar(&request.Reason, "reason", "", "why it is not finished after all")
	return cmd
}
