// Package rulescmd is `dotclaude rules`.
package rulescmd

import (
	"github.com/spf13/cobra"

	"dotclaude/internal/cli/command"
	"dotclaude/internal/host/claude/rules"
)

// New returns the subtree.
func New(env *command.Env) *cobra.Command {
	return command.Group("rules", "Check Claude Code's rule files, and see which of them load",
		"  dotclaude rules check\n  dotclaude rules for src/api/users.ts", check(env), forFile(env))
}

func check(env *command.Env) *cobra.Command {
	return &cobra.Command{
		Use:   "check [<rules-dir> [<project-dir>]]",
		Short: "Check that each glob of each rule matches a file, as Claude Code matches it",
		Long: "Check that each glob of each rule matches a file, as Claude Code matches it.\n" +
			"Exits 1 on a problem. A warning, such as a rule that always loads by accident, goes to stderr.",
		Example:           "  dotclaude rules check\n  dotclaude rules check ~/.claude/rules .",
		Args:              cobra.MaximumNArgs(2),
		ValidArgsFunction: cobra.FixedCompletions(nil, cobra.ShellCompDirectiveFilterDirs),
		RunE: func(cmd *cobra.Command, args []string) error {
			request := rules.CheckRequest{WorkDir: env.Dir}
			if len(args) > 0 {
				request.Rules = env.Path(args[0])
			}
			if len(args) > 1 {
				request.Project = env.Path(args[1])
			}
			report, err := rules.Check(cmd.Context(), env.Getenv, request)
			if err != nil {
				return err
			}
			warn(env, report.Warnings)
			err = env.Print(report, func(p *command.Printer) { printReport(p, report) })
			if err != nil {
				return err
			}
			if len(report.Problems) > 0 {
				return command.ErrReported
			}
			return nil
		},
	}
}

func printReport(p *command.Printer, report rules.Report) {
	for _, problem := range report.Problems {
		p.Line("%s", problem)
	}
	p.Line("%d rules checked, %d problems", report.Checked, len(report.Problems))
}

func forFile(env *command.Env) *cobra.Command {
	return &cobra.Command{
		Use:     "for <file>",
		Short:   "List the rules that Claude Code has loaded once it reads a file",
		Example: "  dotclaude rules for src/api/users.ts",
		Args:    cobra.ExactArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			loading, err := rules.For(env.Getenv, env.Dir, env.Path(args[0]))
			if err != nil {
				return err
			}
			warn(env, loading.Warnings)
			if len(loading.Rules) == 0 && !env.JSON {
				env.Notice(func(p *command.Printer) { p.Line("No rule loads for %s.", args[0]) })
			}
			return env.Print(loading.Rules, func(p *command.Printer) { printLoaded(p, loading.Rules) })
		},
	}
}

func printLoaded(p *command.Printer, loaded []rules.Loaded) {
	for _, rule := range loaded {
		why := rule.Glob
		if rule.Always {
			why = "(always)"
		}
		p.Line("%s  %s", rule.Rule, p.Paint(command.Dim, why))
	}
}

func warn(env *command.Env, warnings []rules.Finding) {
	for _, warning := range warnings {
		env.Warn(warning.String())
	}
}
