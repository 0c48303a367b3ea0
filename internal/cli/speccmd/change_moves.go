package speccmd

import (
	"github.com/spf13/cobra"

	"dotclaude/internal/cli/command"
	"dotclaude/internal/flow"
	"dotclaude/internal/spec/access"
	"dotclaude/internal/spec/specfile"
	"dotclaude/store"
)

func specify(env *command.Env) *cobra.Command {
	var request flow.SpecifyRequest
	cmd := &cobra.Command{
		Use:   "specify <id>",
		Short: "Start a change, or take its requirements through the gate",
		Long: `With a new id, writes templates under .dotclaude/spec/changes/<id>/ and records a draft. Edit them, then
run it again: the gate checks the files and stores them. A trivial or medium change is then planned, with
one package. A large one is specified, and waits for its briefs and ` + "`plan`" + `.

A fix or a chore needs no requirement. The type adopt records what the code does already.

Run it again after any later edit, to record the revision.`,
		Example: "  dotclaude spec specify login --verify 'make test'\n" +
			"  dotclaude spec specify billing --size large --capability invoices\n" +
			"  dotclaude spec specify crash --type fix --verify 'make test'\n" +
			"  dotclaude spec specify login",
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: env.CompleteIDs(command.OpenChanges),
		RunE: func(cmd *cobra.Command, args []string) error {
			request.ID = args[0]
			return runMove(cmd, env, specifyAccess(env, request), request, flow.Specify, printChangeMove)
		},
	}
	choiceFlag(cmd, &request.Size, "size", "the `SIZE` of a new change (default medium)", store.Sizes()...)
	choiceFlag(cmd, &request.Type, "type", "the `TYPE` of a new change (default feature)", specfile.TypeNames()...)
	cmd.Flags().StringVar(&request.Capability, "capability", "",
		"the living spec `NAME` that its requirements belong to (default: the id)")
	cmd.Flags().StringVar(&request.Verify, "verify", "",
		"the project's standing check: a `CMD` that must pass after every merge")
	cmd.Flags().BoolVar(&request.Here, "here", false, "keep the change in this linked worktree, and merge into it")
	return cmd
}

func specifyAccess(env *command.Env, request flow.SpecifyRequest) command.Access {
	p, err := env.Project()
	if err != nil {
		return command.Create // the move reports it
	}
	return access.ToSpecify(p, request.Here)
}

func plan(env *command.Env) *cobra.Command {
	return &cobra.Command{
		Use:   "plan <id>",
		Short: "Take a change's briefs through the gate",
		Long: "Checks the briefs in packages/: " +
			"every requirement is covered, the deps exist and form no cycle, and packages\n" +
			"that can run side by side own different paths. " +
			"Run it again after an edit: it records the revision, and sends\n" +
			"the verified or approved packages that the edit affects back to doing.",
		Example:           "  dotclaude spec plan billing",
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: env.CompleteIDs(command.OpenChanges),
		RunE: func(cmd *cobra.Command, args []string) error {
			return runAndOfferCommit(cmd, env, flow.ChangeRequest{Change: args[0]}, flow.Plan, printChangeMove)
		},
	}
}

func accept(env *command.Env) *cobra.Command {
	return &cobra.Command{
		Use:   "accept <id>",
		Short: "Accept a change whose packages are all done or dropped",
		Long: "Accepts the change, and names each requirement that no done package satisfies, " +
			"and any unproven history.",
		Example:           "  dotclaude spec accept login",
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: env.CompleteIDs(command.OpenChanges),
		RunE: func(cmd *cobra.Command, args []string) error {
			return runMove(cmd, env, command.Move, flow.ChangeRequest{Change: args[0]}, flow.Accept, printChangeMove)
		},
	}
}

func archive(env *command.Env) *cobra.Command {
	return &cobra.Command{
		Use:   "archive <id>",
		Short: "Write an accepted change into the living specs",
		Long: "Adds the delivered requirements to .dotclaude/spec/specs/ " +
			"and their tests to .dotclaude/spec/proofs/,\n" +
			"and moves the change's folder to changes/archive/. " +
			"It commits nothing.",
		Example:           "  dotclaude spec archive login && dotclaude commit",
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: env.CompleteIDs(command.OpenChanges),
		RunE: func(cmd *cobra.Command, args []string) error {
			return runAndOfferCommit(cmd, env, flow.ChangeRequest{Change: args[0]}, flow.Archive, printChangeMove)
		},
	}
}

func drop(env *command.Env) *cobra.Command {
	var request flow.DropRequest
	cmd := &cobra.Command{
		Use:   "drop <package|id> --reason TEXT",
		Short: "Cancel a package, or a change with its open packages",
		Example: "  dotclaude spec drop login/P3 --reason 'covered by P2'\n" +
			"  dotclaude spec drop login --reason 'superseded by sso'",
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: env.CompleteIDs(command.OpenChanges | command.OpenPackages),
		RunE: func(cmd *cobra.Command, args []string) error {
			request.Name = args[0]
			return runMove(cmd, env, command.Move, request, flow.Drop, printEachMove)
		},
	}
	cmd.Flags().StringVar(&request.Reason, "reason", "", "why it is canceled")
	return cmd
}
