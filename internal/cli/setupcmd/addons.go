package setupcmd

import (
	"context"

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
			found, err := runAddons(cmd.Context(), env, apply)
			if err != nil {
				return err
			}
			return env.Print(found, func(p *command.Printer) { printAddons(p, found) })
		},
	}
	cmd.Flags().BoolVar(&apply, "apply", false, "build a missing index; a global install is only ever printed")
	return cmd
}

func runAddons(ctx context.Context, env *command.Env, apply bool) (setup.Addons, error) {
	project := hostdir.Project(env.Getenv, env.Dir)
	if apply {
		return setup.ApplyAddons(ctx, project, env.Err)
	}
	return setup.FindAddons(ctx, project), nil
}

func printAddons(p *command.Printer, found setup.Addons) {
	p.Line("Optional tools, made by others. The workflow needs none of them:")
	for _, addon := range found.Tools {
		state := toolState(addon)
		if addon.Index != "" {
			state += ", index " + addon.Index + " (" + found.Project + ")"
		}
		p.Line("  %s %s", addon.Tool, state)
		p.Line("    %s", p.Paint(command.Dim, addon.Purpose))
	}
	if len(found.Steps) == 0 {
		p.Line("No step is left.")
		return
	}
	p.Line("Steps, all optional:")
	for _, step := range found.Steps {
		if step.Command == "" {
			p.Line("  %s", step.Text)
			continue
		}
		remark := "(--apply runs it, once the tool is installed)"
		if step.Global {
			remark = "(changes this computer; run it yourself)"
		}
		p.Line("  %s: %s  %s", step.Text, step.Command, p.Paint(command.Dim, remark))
	}
}

func toolState(addon setup.Addon) string {
	switch {
	case !addon.Found:
		return "not found"
	case addon.Version != "":
		return addon.Version
	case addon.Problem != "":
		return "(" + addon.Problem + ")"
	}
	return "(no version)"
}
