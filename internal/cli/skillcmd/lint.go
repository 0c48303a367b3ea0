package skillcmd

import (
	"strings"

	"github.com/spf13/cobra"

	"dotclaude/internal/cli/command"
	"dotclaude/internal/skills"
	"dotclaude/internal/text/phrase"
)

func lint(env *command.Env) *cobra.Command {
	return &cobra.Command{
		Use:   "lint [<name>|<path>]...",
		Short: "Check skills against the Agent Skills specification",
		Long: "Check skills against the Agent Skills specification: those named, or all that are found.\n" +
			"A path is a SKILL.md, its folder, or a folder of skills. Exits 1 on an error; warnings pass.",
		Example: "  dotclaude skill lint\n  dotclaude skill lint release\n  dotclaude skill lint .claude/skills",
		ValidArgsFunction: func(_ *cobra.Command, _ []string, typed string) ([]string, cobra.ShellCompDirective) {
			return completions(visibleSkills(places(env)), typed), cobra.ShellCompDirectiveDefault
		},
		RunE: func(_ *cobra.Command, args []string) error {
			places := places(env)
			report, err := skills.Lint(places, args...)
			if err != nil {
				return err
			}
			if err := env.Print(report, func(p *command.Printer) { printLint(p, report, places.Dir) }); err != nil {
				return err
			}
			if report.Errors > 0 {
				return command.ErrReported
			}
			return nil
		},
	}
}

// printLint shows the files that are below dir relative to it.
func printLint(p *command.Printer, report skills.Report, dir string) {
	for _, finding := range report.Findings {
		file := strings.TrimPrefix(finding.File, dir+"/")
		p.Line("%s:%d: %s: %s", file, finding.Line, finding.Severity, finding.Cause)
	}
	p.Line("%s checked: %s, %s.", phrase.Count(report.Skills, "skill"),
		phrase.Count(report.Errors, "error"), phrase.Count(report.Warnings, "warning"))
}
