package sqlcmd

import (
	"dotclaude/internal/cli/command"
	"dotclaude/migrations"
)

func printSchema(env *command.Env) error {
	views := migrations.Views()
	return env.Print(views, func(p *command.Printer) {
		for i, view := range views {
			if i > 0 {
				p.Line("")
			}
			p.Line("%s: %s", p.Paint(command.Bold, view.Name), view.Meaning)
			for _, column := range view.Columns {
				p.Line("  %-20s %s", column.Name, column.Meaning)
			}
		}
	})
}
