package speccmd

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"dotclaude/internal/cli/command"
	"dotclaude/internal/spec/validate"
	"dotclaude/internal/text/cmdline"
	"dotclaude/internal/text/input"
	"dotclaude/internal/text/phrase"
	"dotclaude/store"
)

func validateFiles(env *command.Env) *cobra.Command {
	var request validate.Request
	var format string
	cmd := &cobra.Command{
		Use:   "validate [<id>]",
		Short: "Check the spec files against the gates, and record nothing",
		Long: "Asks the gates of specify and plan about this checkout's files, " +
			"and prints each problem as file:line: cause.\n" +
			"It needs no store. Unproven history, and edits that no gate has seen, are warnings.\n\n" +
			"--strict is the check for pull requests. " +
			"It also fails on unproven history, on a journal line that was edited or\n" +
			"removed, and on a requirement that was changed by hand in specs/.\n" +
			"With --since, it also names each test that the branch took out of proofs/.\n\n" +
			"--require fails unless the changes that the branch touches are:\n" +
			"  done      each package is done or dropped\n" +
			"  verified  a merge has verified each edit outside .dotclaude/\n" +
			"  reviewed  each done package had an independent approval\n" +
			"What is not required is a notice.",
		Example: "  dotclaude spec validate\n" +
			"  dotclaude spec validate login\n" +
			"  dotclaude spec validate --strict --since origin/main --require done,verified,reviewed",
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: env.CompleteIDs(anyChange),
		RunE: func(cmd *cobra.Command, args []string) error {
			request.Change = arg(args, 0)
			if cmd.Flags().Changed("since") && request.Since == "" {
				return input.Errorf("--since needs a branch or commit, and --strict")
			}
			if cmd.Flags().Changed("require") && len(request.Require) == 0 {
				return input.Errorf("--require needs any of %s", strings.Join(validate.Requirable(), ","))
			}
			if format == "github" && env.JSON {
				return input.Errorf("--format github goes without --json")
			}
			if err := input.OneOf("--format", format, "text", "github"); err != nil {
				return err
			}
			if err := request.Check(); err != nil {
				return err
			}
			p, err := env.Project()
			if err != nil {
				return err
			}
			result, err := validate.Run(cmd.Context(), p, request)
			if err != nil {
				return err
			}
			return printValidation(env, result, format == "github")
		},
	}
	cmd.Flags().BoolVar(&request.Strict, "strict", false,
		"also fail on unproven history, edited journals and living specs edited by hand")
	cmd.Flags().StringVar(&request.Since, "since", "",
		"with --strict, fail only on what is new since this branch left `REF`")
	cmd.Flags().StringSliceVar(&request.Require, "require", nil,
		"with --since, fail unless the branch's changes are all in this `LIST`: done, verified, reviewed")
	choiceFlag(cmd, &format, "format", "the `FORMAT` of the findings", "text", "github")
	return cmd
}

func printValidation(env *command.Env, result validate.Result, github bool) error {
	if !github {
		for _, warning := range result.Warnings {
			env.Warn(warning.Message)
		}
		env.Notice(func(p *command.Printer) {
			for _, notice := range result.Notices {
				p.Line("notice: %s (%s)", notice.Message, notice.Code)
			}
			printProblems(p, result.Problems)
		})
	}
	err := env.Print(result, func(p *command.Printer) {
		if github {
			annotate(p, "notice", result.Notices)
			annotate(p, "warning", result.Warnings)
			annotate(p, "error", result.Problems)
		}
		if len(result.Problems) == 0 {
			p.Line("Valid.")
		} else {
			p.Line("%s.", phrase.Count(len(result.Problems), "problem"))
		}
	})
	if err == nil && len(result.Problems) > 0 {
		return command.ErrReported
	}
	return err
}

func printProblems(p *command.Printer, problems []store.Refusal) {
	for _, problem := range problems {
		p.Line("%s (%s)", problem.Message, problem.Code)
		if !problem.Is(store.CodeBadFile) || problem.Fix == cmdline.Resolve {
			p.Line("  fix: %s", problem.Fix)
		}
	}
}

func annotate(p *command.Printer, level string, findings []store.Refusal) {
	for _, found := range findings {
		cause := strings.TrimPrefix(found.Message, fmt.Sprintf("%s:%d: ", found.File, found.Line))
		text := cause + "\nFix: " + found.Fix
		annotation{level: level, file: found.File, line: found.Line, title: found.Code, text: text}.print(p)
	}
}
