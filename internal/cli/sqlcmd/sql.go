// Package sqlcmd is `dotclaude sql`.
package sqlcmd

import (
	"strings"

	"github.com/spf13/cobra"

	"dotclaude/internal/cli/command"
	"dotclaude/internal/flow"
	"dotclaude/internal/textfile"
)

// New returns the command.
func New(env *command.Env) *cobra.Command {
	var asCSV, schema bool
	cmd := &cobra.Command{
		Use:   "sql [QUERY]",
		Short: "Read the store with SQL",
		Long:  "Runs one read-only query, from the argument or from stdin. The views named v_* stay the same from release to\nrelease; the tables behind them may not.",
		Example: `  dotclaude sql --schema
  dotclaude sql "SELECT state, count(*) FROM v_packages GROUP BY state"
  dotclaude sql --csv < report.sql > report.csv`,
		Args: cobra.MaximumNArgs(1), ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, args []string) error {
			if asCSV && env.JSON {
				return command.Usagef("choose one of --csv and --json")
			}
			if schema {
				return printSchema(env)
			}
			query, err := readQuery(env, args)
			if err != nil {
				return err
			}
			return env.WithFlow(cmd.Context(), command.Read, func(f *flow.Flow) error {
				table, err := f.Store.Query(cmd.Context(), query)
				switch {
				case err != nil:
					return err
				case asCSV:
					return writeCSV(env, table)
				}
				return env.Print(objects(table), func(p *command.Printer) { printTable(p, table) })
			})
		},
	}
	cmd.Flags().BoolVar(&asCSV, "csv", false, "print CSV; text that a spreadsheet would run gets a leading '")
	cmd.Flags().BoolVar(&schema, "schema", false, "list the views and what their columns mean")
	return cmd
}

func readQuery(env *command.Env, args []string) (query string, err error) {
	if len(args) == 1 && args[0] != "-" {
		query = args[0]
	} else if !command.IsTerminal(env.In) {
		data, err := textfile.ReadAll("the query", env.In, textfile.MiB)
		if err != nil {
			return "", err
		}
		if query, err = textfile.Decode("the query", data); err != nil {
			return "", err
		}
	}
	if strings.TrimSpace(query) == "" {
		return "", command.Usagef("give a query as the argument or on stdin; --schema lists the views")
	}
	return query, nil
}
