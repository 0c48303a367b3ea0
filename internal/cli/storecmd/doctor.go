package storecmd

import (
	"github.com/spf13/cobra"

	"dotclaude/internal/cli/command"
	"dotclaude/internal/doctor"
)

// Doctor returns `dotclaude doctor`.
func Doctor(env *command.Env) *cobra.Command {
	return &cobra.Command{
		Use:   "doctor",
		Short: "Check the store, the journals, git and each installed host, and say how to mend each finding",
		Long: "Runs every check and mends nothing. " +
			"It exits 1 if one of them fails; advice, marked !, does not fail.",
		Example: "  dotclaude doctor",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			p, err := env.Project()
			if err != nil {
				return err
			}
			result := doctor.Examine(cmd.Context(), p, env.Version)
			err = env.Print(result, func(p *command.Printer) { printFindings(p, result.Findings) })
			if err == nil && !result.OK {
				return command.ErrReported
			}
			return err
		},
	}
}

func printFindings(p *command.Printer, findings []doctor.Finding) {
	for _, finding := range findings {
		mark := p.Paint(command.Green, "✓")
		if !finding.OK {
			mark = p.Paint(command.Red, "✗")
		} else if finding.Fix != "" {
			mark = p.Paint(command.Yellow, "!")
		}
		p.Line("%s %s: %s", mark, finding.Check, finding.Message)
		if finding.Fix != "" {
			p.Line("  fix: %s", finding.Fix)
		}
	}
}
