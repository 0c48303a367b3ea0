// Package reportcmd is `dotclaude report`.
package reportcmd

import (
	"strings"
	"unicode/utf8"

	"github.com/spf13/cobra"

	"dotclaude/internal/cli/command"
	"dotclaude/internal/flow"
	"dotclaude/internal/view/report"
	"dotclaude/store"
)

// New returns the command.
func New(env *command.Env) *cobra.Command {
	var from string
	var asMarkdown bool
	cmd := &cobra.Command{
		Use:   "report [<change>]",
		Short: "Show what the work cost: time, first tries, rework, turns and tokens",
		Long: "Reports on one change, or on the whole project.\n" +
			"For one change, the Markdown is a pull request description: its requirements, packages and evidence.",
		Example: "  dotclaude report\n  dotclaude report --since 2026-10-01 --json\n  dotclaude report login --markdown | gh pr create --title Login --body-file -",
		Args:    cobra.MaximumNArgs(1), ValidArgsFunction: env.CompleteIDs(command.OpenChanges | command.FinishedChanges),
		RunE: func(cmd *cobra.Command, args []string) error {
			ctx := cmd.Context()
			since, err := env.Time("since", from, false)
			switch {
			case err != nil:
				return err
			case asMarkdown && env.JSON:
				return command.Usagef("pick one of --json and --markdown")
			case len(args) > 0 && args[0] == "":
				return command.Usagef("the change's id is empty")
			}
			return env.WithFlow(ctx, command.Read, func(f *flow.Flow) (err error) {
				var change store.Change
				if len(args) > 0 {
					if change, err = f.Change(ctx, args[0]); err != nil {
						return err
					}
				}
				figures, err := report.Read(ctx, f, change, since)
				if err != nil {
					return err
				}
				if !asMarkdown {
					return env.Print(figures, func(p *command.Printer) { printReport(p, figures) })
				}
				text := figures.Markdown()
				if len(args) > 0 {
					dossier, err := f.Dossier(ctx, change)
					if err != nil {
						return err
					}
					text = figures.PullRequest(dossier)
				}
				return env.Print(nil, func(p *command.Printer) { p.Block("", text) })
			})
		},
	}
	cmd.Flags().StringVar(&from, "since", "", "count only what happened from `DATE` on: 2026-10-14, an RFC 3339 time, or a time ago such as 7d")
	cmd.Flags().BoolVar(&asMarkdown, "markdown", false, "print Markdown")
	return cmd
}

func printReport(p *command.Printer, figures report.Report) {
	p.Line("%s", p.Paint(command.Bold, figures.Scope()))
	tables := figures.Tables()
	if len(tables) == 0 {
		p.Line("No move or agent run is on record.")
	}
	for _, table := range tables {
		widths := make([]int, len(table.Rows[0]))
		for _, row := range table.Rows {
			for i := range row {
				row[i] = command.Escape(row[i])
				widths[i] = max(widths[i], utf8.RuneCountInString(row[i]))
			}
		}
		p.Line("")
		for number, row := range table.Rows {
			for i, cell := range row {
				if padding := strings.Repeat(" ", widths[i]-utf8.RuneCountInString(cell)); i < table.Labels {
					row[i] = cell + padding
				} else {
					row[i] = padding + cell
				}
			}
			if line := strings.Join(row, "  "); number == 0 {
				p.Line("%s", p.Paint(command.Bold, line))
			} else {
				p.Line("%s", line)
			}
		}
	}
}
