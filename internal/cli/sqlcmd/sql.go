// Package sqlcmd is `dotclaude sql`.
package sqlcmd

import (
	"github.com/spf13/cobra"

	"dotclaude/internal/cli/command"
	"dotclaude/internal/spec/workspace"
	"dotclaude/internal/sys/textfile"
	"dotclaude/internal/text/input"
	"dotclaude/internal/view/sqlquery"
)

// New returns the command.
func New(env *command.Env) *cobra.Command {
	var asCSV, schema bool
	cmd := &cobra.Command{
		Use:   "sql [QUERY]",
		Short: "Read the store with SQL",
		Long: "Runs one read-only query, from the argument or from stdin. " +
			"The views named v_* stay the same from release to\nrelease; the tables behind them may not.",
		Example: `  dotclaude sql --schema
  dotclaude sql "SELECT state, count(*) FROM v_packages GROUP BY state"
  dotclaude sql --csv < report.sql > report.csv`,
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, args []string) error {
			if asCSV && env.JSON {
				return input.Errorf("choose one of --csv and --json")
			}
			if schema {
				return printSchema(env)
			}
			text, err := readQuery(env, args)
			if err != nil {
				return err
			}
			query, err := sqlquery.Parse(text)
			if err != nil {
				return err
			}
			return env.WithWorkspace(cmd.Context(), command.Read, func(w *workspace.Workspace) error {
				result, err := query.Run(cmd.Context(), w.Store)
				if err != nil {
					return err
				}
				env.WarnEach(result.Warnings)
				if asCSV {
					return writeCSV(env, result.Table)
				}
				return env.Print(result, func(p *command.Printer) { printTable(p, result.Table) })
			})
		},
	}
	cmd.Flags().BoolVar(&asCSV, "csv", false, "print CSV; text that a spreadsheet would run gets a leading '")
	cmd.Flags().BoolVar(&schema, "schema", false, "list the views and what their columns mean")
	return cmd
}

// readQuery returns the argument, or else what is piped in.
func readQuery(env *command.Env, args []string) (string, error) {
	if len(args) == 1 && args[0] != "-" {
		return args[0], nil
	}
	if command.IsTerminal(env.In) {
		return "", nil
	}
	data, err := textfile.ReadAll("the query", env.In, textfile.MiB)
	if err != nil {
		return "", err
	}
	return textfile.Decode("the query", data)
}
