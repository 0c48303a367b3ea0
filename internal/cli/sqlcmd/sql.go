// Package sqlcmd is `dotclaude sql`.
package sqlcmd

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/spf13/cobra"

	"dotclaude/internal/cli/command"
	"dotclaude/internal/flow"
	"dotclaude/internal/sys/textfile"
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
				if err != nil {
					return err
				}
				if count := statements(query); count > 1 {
					env.Warn(fmt.Sprintf("the text holds %d statements, and only the rows of the last are shown", count))
				}
				if asCSV {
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
	if statements(query) == 0 {
		return "", command.Usagef("give a query as the argument or on stdin; --schema lists the views")
	}
	return query, nil
}

// statements counts those in the text. A semicolon in a comment or in quotes ends none.
func statements(query string) (count int) {
	tokens := regexp.MustCompile(`(?s)--[^\n]*|/\*.*?(?:\*/|\z)|'[^']*'|"[^"]*"|\x60[^\x60]*\x60|\[[^\]]*\]|\S`)
	previous := ";"
	for _, token := range tokens.FindAllString(query, -1) {
		if strings.HasPrefix(token, "--") || strings.HasPrefix(token, "/*") {
			continue
		}
		if previous == ";" && token != ";" {
			count++
		}
		previous = token
	}
	return count
}
