package speccmd

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"dotclaude/internal/cli/command"
	"dotclaude/internal/spec/workspace"
	"dotclaude/internal/text/input"
	"dotclaude/internal/view"
	"dotclaude/internal/view/diagram"
	"dotclaude/store"
)

func deps(env *command.Env) *cobra.Command {
	var format string
	formats := []string{"text", "mermaid", "dot"}
	cmd := &cobra.Command{
		Use:   "deps [<id>]",
		Short: "Show a change's packages by wave, and what each waits for",
		Example: "  dotclaude spec deps login\n" +
			"  dotclaude spec deps login --format mermaid\n" +
			"  dotclaude spec deps login --format dot | dot -Tsvg > login.svg",
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: env.CompleteIDs(anyChange),
		RunE: func(cmd *cobra.Command, args []string) error {
			if !slices.Contains(formats, format) {
				return input.Errorf("--format %s: it must be one of %s", format, strings.Join(formats, ", "))
			}
			if env.JSON && format != "text" {
				return input.Errorf("pick one of --json and --format")
			}
			ctx := cmd.Context()
			return readChange(ctx, env, arg(args, 0), func(w *workspace.Workspace, change store.Change) error {
				deps, err := view.ReadDeps(ctx, w, change)
				if err != nil {
					return err
				}
				return env.Print(deps, func(p *command.Printer) { printDeps(p, change, deps, format) })
			})
		},
	}
	cmd.Flags().StringVar(&format, "format", "text", "`FORMAT`: text, mermaid, or dot for Graphviz")
	_ = cmd.RegisterFlagCompletionFunc("format", command.Choices(formats...)) // the flag was just added
	return cmd
}

func printDeps(p *command.Printer, change store.Change, deps view.Deps, format string) {
	switch format {
	case "mermaid":
		p.Block("", diagram.Mermaid(deps))
	case "dot":
		p.Block("", diagram.DOT(change.ID, deps))
	default:
		printWaves(p, change, deps)
	}
}

func printWaves(p *command.Printer, change store.Change, deps view.Deps) {
	if len(deps.Waves) == 0 {
		p.Line("The change `%s` has no package yet.", change.ID)
	}
	for _, wave := range deps.Waves {
		p.Line("Wave %d", wave.Wave)
		for _, pkg := range wave.Packages {
			line := pkg.ID
			if len(pkg.Deps) > 0 {
				line += " <- " + strings.Join(pkg.Deps, ", ")
			}
			p.Line("  %s %s", icon(p, store.State(pkg.State)), line)
		}
	}
	for _, chain := range deps.Blocked {
		p.Line("Blocked: %s (blocked)", strings.Join(chain, " -> "))
	}
	for _, pair := range deps.Overlaps {
		p.Line("Overlap: %s and %s own the same paths in one wave.", pair[0], pair[1])
	}
	for _, pair := range deps.Missing {
		p.Line("Missing: %s depends on %s, which the change does not have.", pair[0], pair[1])
	}
	if len(deps.Cycles) > 0 {
		p.Line("Cycle: %s wait for each other.", strings.Join(deps.Cycles, ", "))
	}
}
