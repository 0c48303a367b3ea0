package speccmd

import (
	"errors"
	"strings"

	"github.com/spf13/cobra"

	"dotclaude/internal/cli/command"
	"dotclaude/internal/flow"
	"dotclaude/store"
)

// typed cleans free text from the command line. Blank text is none.
func typed(text string) string { return strings.ToValidUTF8(strings.TrimSpace(text), "\uFFFD") }

func decisions() []string { return []string{store.FixCode, store.ReviseSpec} }

func implement(env *command.Env) *cobra.Command {
	var claim store.Claim
	cmd := &cobra.Command{
		Use:   "implement <package>",
		Short: "Claim a package and start work on it",
		Long: `Claims the package, if its deps are done and no work in flight holds its paths. Name it <change>/<P>, or <P>
if only one change can be meant.

After a failed verify it needs --decision. To take over a doing or blocked package, give a --note.`,
		Example: "  dotclaude spec implement login/P1\n  dotclaude spec implement P1 --decision fix-code\n  dotclaude spec implement P1 --from HEAD~2",
		Args:    cobra.ExactArgs(1), ValidArgsFunction: env.CompleteIDs(command.OpenPackages),
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := oneOf("--decision", claim.Decision, decisions()...); err != nil {
				return err
			}
			claim.Note = typed(claim.Note)
			return movePackage(cmd, env, args[0], func(f *flow.Flow, pkg store.Package) (flow.Outcome, error) {
				return f.Implement(cmd.Context(), pkg, claim)
			})
		},
	}
	cmd.Flags().StringVar(&claim.Note, "note", "", "why the work starts again")
	choiceFlag(cmd, &claim.Decision, "decision", "what mends a failure; revise-spec takes the edited files through the gate", decisions()...)
	cmd.Flags().StringVar(&claim.Start, "from", "", "the `COMMIT` before the work, if it is committed in the main checkout already")
	return cmd
}

func verify(env *command.Env) *cobra.Command {
	var dir string
	var dryRun bool
	cmd := &cobra.Command{
		Use:   "verify <package>",
		Short: "Run a package's verify command on its commit",
		Long: `Checks that the work is committed and stays within what the package owns, then runs the stored command with
sh -c. It records the command, its exit code, the commit and the end of the output. Exit 0 makes the package
verified. Anything else sends it back to doing.`,
		Example: "  dotclaude spec verify login/P1\n  dotclaude spec verify P2 --in ../wt-p2\n  dotclaude spec verify P2 --dry-run",
		Args:    cobra.ExactArgs(1), ValidArgsFunction: env.CompleteIDs(command.OpenPackages),
		RunE: func(cmd *cobra.Command, args []string) error {
			if dir != "" {
				dir = env.Path(dir)
			}
			if !dryRun {
				return movePackage(cmd, env, args[0], func(f *flow.Flow, pkg store.Package) (flow.Outcome, error) {
					return f.Verify(cmd.Context(), pkg, dir)
				})
			}
			return env.WithFlow(cmd.Context(), command.Read, func(f *flow.Flow) error {
				pkg, err := f.Package(cmd.Context(), args[0])
				if err != nil {
					return err
				}
				outcome, err := f.TryVerify(cmd.Context(), pkg, dir)
				if warn(env, outcome); err != nil {
					return err
				}
				return printDryRun(env, pkg, *outcome.Evidence)
			})
		},
	}
	cmd.Flags().StringVar(&dir, "in", "", "the worktree `DIR` that holds the work (default: that of its newest run or verify, else here)")
	cmd.Flags().BoolVar(&dryRun, "dry-run", false, "make the same checks, from any worktree, and record nothing")
	return cmd
}

func review(env *command.Env) *cobra.Command {
	var verdict store.Verdict
	var findings []string
	cmd := &cobra.Command{
		Use:     "review <package> approve|reject",
		Short:   "Approve a verified package, or send it back",
		Long:    "An approval stands for the verified commit. A reject needs at least one --finding and a --decision.",
		Example: "  dotclaude spec review login/P1 approve\n  dotclaude spec review P1 reject --finding 'login.go:40 logs the password' --decision fix-code",
		Args:    cobra.ExactArgs(2),
		ValidArgsFunction: func(cmd *cobra.Command, args []string, word string) ([]cobra.Completion, cobra.ShellCompDirective) {
			if len(args) == 1 {
				return command.Choices("approve", "reject")(cmd, args, word)
			}
			return env.CompleteIDs(command.OpenPackages)(cmd, args, word)
		},
		RunE: func(cmd *cobra.Command, args []string) error {
			if args[1] == "" {
				return command.Usagef("the verdict is empty, and must be approve or reject")
			}
			if err := errors.Join(oneOf("the verdict", args[1], "approve", "reject"), oneOf("--decision", verdict.Decision, decisions()...)); err != nil {
				return err
			}
			verdict.Approve = args[1] == "approve"
			for _, finding := range findings {
				if finding = typed(finding); finding != "" {
					verdict.Findings = append(verdict.Findings, finding)
				}
			}
			return movePackage(cmd, env, args[0], func(f *flow.Flow, pkg store.Package) (flow.Outcome, error) {
				return f.Review(cmd.Context(), pkg, verdict)
			})
		},
	}
	cmd.Flags().StringArrayVar(&findings, "finding", nil, "one thing that the review found; repeat it for each")
	choiceFlag(cmd, &verdict.Decision, "decision", "what mends the findings", decisions()...)
	return cmd
}

func merge(env *command.Env) *cobra.Command {
	return &cobra.Command{
		Use:   "merge <package> [<branch>]",
		Short: "Merge an approved package, if the result passes",
		Long: `Builds the merge commit in a scratch worktree, and runs the package's and the change's verify commands on it.
Only if both pass does the main checkout fast-forward. A conflict or a failure sends the package back to doing.

Work that HEAD holds already, also squashed or rebased, is verified at HEAD and recorded.`,
		Example: "  dotclaude spec merge login/P1\n  dotclaude spec merge P2 feature/lockout",
		Args:    cobra.RangeArgs(1, 2), ValidArgsFunction: env.CompleteIDs(command.OpenPackages),
		RunE: func(cmd *cobra.Command, args []string) error {
			return movePackage(cmd, env, args[0], func(f *flow.Flow, pkg store.Package) (flow.Outcome, error) {
				return f.Merge(cmd.Context(), pkg, arg(args, 1))
			})
		},
	}
}

func block(env *command.Env) *cobra.Command {
	var note string
	cmd := &cobra.Command{
		Use:     "block <package> --note TEXT",
		Short:   "Set a package aside, and free its paths",
		Example: "  dotclaude spec block login/P2 --note 'waiting for the API key'",
		Args:    cobra.ExactArgs(1), ValidArgsFunction: env.CompleteIDs(command.OpenPackages),
		RunE: func(cmd *cobra.Command, args []string) error {
			if note = typed(note); note == "" {
				return command.Usagef("block needs a --note")
			}
			return movePackage(cmd, env, args[0], func(f *flow.Flow, pkg store.Package) (flow.Outcome, error) {
				return f.Block(cmd.Context(), pkg, note)
			})
		},
	}
	cmd.Flags().StringVar(&note, "note", "", "what it waits for")
	return cmd
}
