package speccmd

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/spf13/cobra"

	"dotclaude/internal/cli/command"
	"dotclaude/internal/flow"
	"dotclaude/internal/proof/check"
	"dotclaude/internal/text/input"
	"dotclaude/internal/text/natural"
)

func checkRequirements(env *command.Env) *cobra.Command {
	var request check.Request
	var format string
	cmd := &cobra.Command{
		Use:   "check [REQ-n|<capability>]...",
		Short: "Run the tests at HEAD, and say whether each living requirement holds",
		Long: "Runs `proof.tests` at HEAD in the scratch checkout, " +
			"and looks up the tests that .dotclaude/spec/proofs/\n" +
			"names. Each living requirement holds, is broken, has its test missing, or is untested. It exits 1 on\n" +
			"broken or missing. It needs no store, and changes nothing in this checkout.",
		Example: "  dotclaude spec check\n" +
			"  dotclaude spec check REQ-7 billing --bisect\n" +
			"  dotclaude spec check --format junit >requirements.xml",
		Args:              cobra.ArbitraryArgs,
		ValidArgsFunction: completeRequirements(env),
		RunE: func(cmd *cobra.Command, args []string) error {
			request.Names = args
			if err := input.OneOf("--format", format, checkFormats()...); err != nil {
				return err
			}
			if format != "" && format != "text" && env.JSON {
				return input.Errorf("--format %s goes without --json", format)
			}
			result, err := runCheck(cmd.Context(), env, request)
			env.WarnEach(result.Warnings)
			if run, ok := errors.AsType[*check.RunError](err); ok {
				env.Notice(func(p *command.Printer) { printTail(p, "", run.Output) })
			}
			if err != nil {
				return err
			}
			if err := printCheck(env, result, format); err != nil || !result.Failed() {
				return err
			}
			if cmp.Or(format, "text") == "text" && !env.JSON {
				env.Notice(func(p *command.Printer) { printCheckFix(p, request) })
			}
			return command.ErrReported
		},
	}
	cmd.Flags().BoolVar(&request.Bisect, "bisect", false,
		"also find the first bad commit of each requirement that is broken or missing")
	choiceFlag(cmd, &format, "format", "the `FORMAT` of the result", checkFormats()...)
	return cmd
}

func checkFormats() []string { return []string{"text", "github", "junit"} }

func runCheck(ctx context.Context, env *command.Env, request check.Request) (check.Result, error) {
	w, err := env.WithoutStore()
	if err != nil {
		return check.Result{}, err
	}
	return flow.CheckRequirements(ctx, w, request)
}

func completeRequirements(env *command.Env) cobra.CompletionFunc {
	return func(*cobra.Command, []string, string) ([]cobra.Completion, cobra.ShellCompDirective) {
		p, err := env.Project()
		if err != nil {
			return nil, cobra.ShellCompDirectiveNoFileComp
		}
		names := check.Names(p.Here.Root)
		var words []cobra.Completion
		for _, name := range slices.SortedFunc(maps.Keys(names), natural.Compare) {
			words = append(words, cobra.CompletionWithDesc(name, command.Escape(names[name])))
		}
		return words, cobra.ShellCompDirectiveNoFileComp
	}
}
