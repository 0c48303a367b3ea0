package skillcmd

import (
	"github.com/spf13/cobra"

	"dotclaude/internal/cli/command"
	"dotclaude/internal/skills"
)

func starters(env *command.Env) *cobra.Command {
	var toProject, toHome bool
	cmd := &cobra.Command{
		Use:   "starters [--project|--home] [<name>...]",
		Short: "List the skills that ship with dotclaude, or copy them",
		Long: "List the skills that ship with dotclaude. With --project or --home, copy those named, or all.\n" +
			"A skill that is already there is left as it is.",
		Example: "  dotclaude skill starters\n" +
			"  dotclaude skill starters --project\n" +
			"  dotclaude skill starters --home systematic-debugging",
		ValidArgsFunction: completeStarter,
		RunE: func(_ *cobra.Command, names []string) error {
			var scope skills.Scope
			switch {
			case toProject:
				scope = skills.Project
			case toHome:
				scope = skills.Personal
			case len(names) == 0:
				return listStarters(env)
			}
			return installStarters(env, scope, names)
		},
	}
	cmd.Flags().BoolVar(&toProject, "project", false, "copy into the project's .claude/skills")
	cmd.Flags().BoolVar(&toHome, "home", false, "copy into ~/.claude/skills, for all your projects")
	cmd.MarkFlagsMutuallyExclusive("project", "home")
	return cmd
}

func listStarters(env *command.Env) error {
	all := skills.Starters()
	return env.Print(all, func(p *command.Printer) {
		for _, starter := range all {
			p.Line("%s\n  %s", p.Paint(command.Bold, starter.Name), starter.Description)
		}
		p.Line("\nCopy them with `dotclaude skill starters --project` or `--home`.")
	})
}

func installStarters(env *command.Env, scope skills.Scope, names []string) error {
	installed, err := skills.InstallStarters(places(env), scope, names...)
	if err != nil {
		return err
	}
	return env.Print(installed, func(p *command.Printer) {
		for _, starter := range installed {
			if starter.Copied {
				p.Line("Copied %s to %s.", starter.Name, starter.Path)
			} else {
				p.Line("Left %s as it is.", starter.Path)
			}
		}
	})
}
