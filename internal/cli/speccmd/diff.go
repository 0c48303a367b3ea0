package speccmd

import (
	"strings"

	"github.com/spf13/cobra"

	"dotclaude/internal/cli/command"
	"dotclaude/internal/spec/workspace"
	"dotclaude/internal/view"
	"dotclaude/store"
)

func diff(env *command.Env) *cobra.Command {
	return &cobra.Command{
		Use:   "diff [<id>]",
		Short: "Show what archiving a change would do to the living specs",
		Long: "Lists what the change adds, amends and removes, and prints a unified diff of each living spec. " +
			"Until the change\n" +
			"is accepted it shows the files as they are, as if all were delivered; " +
			"after that, only what a done package delivered.",
		Example:           "  dotclaude spec diff shorter-sessions",
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: env.CompleteIDs(command.OpenChanges),
		RunE: func(cmd *cobra.Command, args []string) error {
			ctx := cmd.Context()
			return readChange(ctx, env, arg(args, 0), func(w *workspace.Workspace, change store.Change) error {
				result, err := view.Diff(ctx, w, change)
				if err != nil {
					return err
				}
				env.WarnEach(result.Warnings)
				return env.Print(result, func(p *command.Printer) { printDiff(p, result) })
			})
		},
	}
}

func printDiff(p *command.Printer, d view.SpecDiff) {
	for _, r := range d.Requirements {
		remark := ""
		switch {
		case r.LeftOut:
			remark = " (left out: a chore adds nothing)"
		case !r.Included:
			remark = " (left out: no done package satisfies it)"
		case !r.Delivered:
			remark = " (not delivered yet)"
		}
		p.Line("%-6s %s: %s%s", r.Action, r.ID, r.Name, p.Paint(command.Dim, remark))
	}
	if len(d.Files) == 0 {
		p.Line("Archiving %s would change no living spec.", d.Change)
	}
	for _, file := range d.Files {
		p.Line("")
		printPatch(p, file.Patch)
	}
}

func printPatch(p *command.Printer, patch string) {
	colors := map[byte]command.Color{'+': command.Green, '-': command.Red, '@': command.Cyan}
	for line := range strings.Lines(patch) {
		text := strings.TrimSuffix(line, "\n")
		if color, ok := colors[line[0]]; ok {
			p.Line("%s", p.Paint(color, text))
		} else {
			p.Line("%s", text)
		}
	}
}
