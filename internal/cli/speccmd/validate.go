package speccmd

import (
	"github.com/spf13/cobra"

	"dotclaude/internal/cli/command"
	"dotclaude/internal/flow"
)

func validate(env *command.Env) *cobra.Command {
	return &cobra.Command{
		Use:   "validate [<id>]",
		Short: "Check the spec files against the gates, and record nothing",
		Long: `Asks the gates of specify and plan about this checkout's files, and prints each problem as file:line: cause.
It needs no store. Unproven history, and edits that no gate has seen, are warnings.`,
		Example: "  dotclaude spec validate\n  dotclaude spec validate login",
		Args:    cobra.MaximumNArgs(1), ValidArgsFunction: env.CompleteIDs(anyChange),
		RunE: func(cmd *cobra.Command, args []string) error {
			p, err := env.Project()
			if err != nil {
				return err
			}
			result, err := flow.Validate(cmd.Context(), p, arg(args, 0))
			if err != nil {
				return err
			}
			return printValidation(env, result)
		},
	}
}

func printValidation(env *command.Env, result flow.Validation) error {
	for _, warning := range result.Warnings {
		env.Warn(warning.Message)
	}
	env.Notice(func(p *command.Printer) {
		for _, problem := range result.Problems {
			p.Line("%s (%s)", problem.Message, problem.Code)
		}
	})
	err := env.Print(result, func(p *command.Printer) {
		if len(result.Problems) == 0 {
			p.Line("Valid.")
		} else {
			p.Line("%s.", command.Count(len(result.Problems), "problem"))
		}
	})
	if err == nil && len(result.Problems) > 0 {
		return command.ErrReported
	}
	return err
}
