package setupcmd

import (
	"cmp"

	"github.com/spf13/cobra"

	"dotclaude/internal/cli/command"
	"dotclaude/internal/host/claude/hostdir"
	"dotclaude/internal/host/claude/setup"
)

func addons(env *command.Env) *cobra.Command {
	var apply bool
	cmd := &cobra.Command{
		Use:     "addons",
		Short:   "Report the optional tools, and the steps that they still need",
		Example: "  dotclaude setup addons\n  dotclaude setup addons --apply",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			found := setup.FindAddons(cmd.Context(), hostdir.Project(env.Getenv, env.Dir))
			if apply {
				if err := found.Apply(cmd.Context(), env.Err); err != nil {
					return err
				}
				found = setup.FindAddons(cmd.Context(), found.Project)
			}
			return env.Print(found, func(p *command.Printer) { printAddons(p, found) })
		},
	}
	cmd.Flags().BoolVar(&apply, "apply", false, "build a missing index; a global install is only ever printed")
	return cmd
}

func printAddons(p *command.Printer, found setup.Addons) {
	p.Line("Add-ons:")
	for _, addon := range found.Tools {
		state := "not found"
		if addon.Found {
			state = cmp.Or(addon.Version, "("+cmp.Or(addon.Problem, "no version")+")")
		}
		if addon.Index != "" {
			state += ", index " + addon.Index + " (" + found.Project + ")"
		}
		p.Line("  %s: %s %s", addon.Plugin, addon.Tool, state)
	}
	if len(found.Steps) == 0 {
		p.Line("No step is left.")
		return
	}
	p.Line("Steps, all optional:")
	for _, step := range found.Steps {
		switch {
		case step.Command == "":
			p.Line("  %s", step.Text)
		case step.Global:
			p.Line("  %s: %s  %s", step.Text, step.Command, p.Paint(command.Dim, "(changes this computer; run it yourself)"))
		default:
			p.Line("  %s: %s  %s", step.Text, step.Command, p.Paint(command.Dim, "(--apply runs it, once the tool is installed)"))
		}
	}
}
