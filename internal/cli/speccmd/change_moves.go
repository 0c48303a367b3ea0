package speccmd

import (
	"github.com/spf13/cobra"

	"dotclaude/internal/cli/command"
	"dotclaude/internal/flow"
	"dotclaude/internal/spec/specfile"
)

func specify(env *command.Env) *cobra.Command {
	var spec flow.Specification
	cmd := &cobra.Command{
		Use:   "specify <id>",
		Short: "Start a change, or take its requirements through the gate",
		Long: `With a new id, writes templates under .dotclaude/spec/changes/<id>/ and records a draft. Edit them, then
run it again: the gate checks the files and stores them. A trivial or medium change is then planned, with
one package. A large one is specified, and waits for its briefs and ` + "`plan`" + `.

Run it again after any later edit, to record the revision.`,
		Example: "  dotclaude spec specify login --verify 'make test'\n  dotclaude spec specify billing --size large --capability invoices\n  dotclaude spec specify login",
		Args:    cobra.ExactArgs(1), ValidArgsFunction: env.CompleteIDs(command.OpenChanges),
		RunE: func(cmd *cobra.Command, args []string) error {
			spec.ID = args[0]
			if !specfile.ValidID(spec.ID) {
				return command.Usagef("%q is no id: %s", spec.ID, specfile.IDRule)
			}
			if spec.Capability != "" && !specfile.ValidID(spec.Capability) {
				return command.Usagef("%q is no capability: %s", spec.Capability, specfile.IDRule)
			}
			if err := oneOf("--size", spec.Size, specfile.Sizes()...); err != nil {
				return err
			}
			p, err := env.Project()
			if err != nil {
				return err
			}
			access := command.Create
			if p.Here.Root != p.Main && !spec.Here {
				access = command.Move
			}
			return env.WithFlow(cmd.Context(), access, func(f *flow.Flow) error {
				outcome, err := f.Specify(cmd.Context(), spec)
				return printChangeMove(env, cmd.Name(), outcome, err)
			})
		},
	}
	choiceFlag(cmd, &spec.Size, "size", "the `SIZE` of a new change (default medium)", specfile.Sizes()...)
	cmd.Flags().StringVar(&spec.Capability, "capability", "", "the living spec `NAME` that its requirements belong to (default: the id)")
	cmd.Flags().StringVar(&spec.Verify, "verify", "", "the project's standing check: a `CMD` that must pass after every merge")
	cmd.Flags().BoolVar(&spec.Here, "here", false, "keep the change in this linked worktree, and merge into it")
	return cmd
}

func plan(env *command.Env) *cobra.Command {
	return &cobra.Command{
		Use:   "plan <id>",
		Short: "Take a change's briefs through the gate",
		Long: `Checks the briefs in packages/: every requirement is covered, the deps exist and form no cycle, and packages
that can run side by side own different paths. Run it again after an edit: it records the revision, and sends
the verified or approved packages that the edit affects back to doing.`,
		Example: "  dotclaude spec plan billing",
		Args:    cobra.ExactArgs(1), ValidArgsFunction: env.CompleteIDs(command.OpenChanges),
		RunE: func(cmd *cobra.Command, args []string) error { return moveChange(cmd, env, args[0], (*flow.Flow).Plan) },
	}
}

func accept(env *command.Env) *cobra.Command {
	return &cobra.Command{
		Use:     "accept <id>",
		Short:   "Accept a change whose packages are all done or dropped",
		Long:    "Accepts the change, and names each requirement that no done package satisfies, and any unproven history.",
		Example: "  dotclaude spec accept login",
		Args:    cobra.ExactArgs(1), ValidArgsFunction: env.CompleteIDs(command.OpenChanges),
		RunE: func(cmd *cobra.Command, args []string) error {
			return moveChange(cmd, env, args[0], (*flow.Flow).Accept)
		},
	}
}

func archive(env *command.Env) *cobra.Command {
	return &cobra.Command{
		Use:     "archive <id>",
		Short:   "Write an accepted change into the living specs",
		Long:    "Adds the delivered requirements to .dotclaude/spec/specs/, and moves the change's folder to changes/archive/.\nIt commits nothing.",
		Example: "  dotclaude spec archive login && git add .dotclaude && git commit -m 'Archive login'",
		Args:    cobra.ExactArgs(1), ValidArgsFunction: env.CompleteIDs(command.OpenChanges),
		RunE: func(cmd *cobra.Command, args []string) error {
			return moveChange(cmd, env, args[0], (*flow.Flow).Archive)
		},
	}
}

func drop(env *command.Env) *cobra.Command {
	var reason string
	cmd := &cobra.Command{
		Use:     "drop <package|id> --reason TEXT",
		Short:   "Cancel a package, or a change with its open packages",
		Example: "  dotclaude spec drop login/P3 --reason 'covered by P2'\n  dotclaude spec drop login --reason 'superseded by sso'",
		Args:    cobra.ExactArgs(1), ValidArgsFunction: env.CompleteIDs(command.OpenChanges | command.OpenPackages),
		RunE: func(cmd *cobra.Command, args []string) error {
			if reason = typed(reason); reason == "" {
				return command.Usagef("drop needs a --reason")
			}
			return env.WithFlow(cmd.Context(), command.Move, func(f *flow.Flow) error {
				outcome, err := f.Drop(cmd.Context(), args[0], reason)
				return printEachMove(env, cmd.Name(), outcome, err)
			})
		},
	}
	cmd.Flags().StringVar(&reason, "reason", "", "why it is canceled")
	return cmd
}
