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
		Example: "  dotclaude skill starters\n  dotclaude skill starters --project\n  dotclaude skill starters --home systematic-debugging",
		ValidArgsFunction: func(_ *cobra.Command, _ []string, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
			return completions(skills.Starters(), typed), cobra.ShellCompDirectiveNoFileComp
		},
		RunE: func(_ *cobra.Command, names []string) error {
			switch {
			case toProject:
				return installStarters(env, skills.Project, names)
			case toHome:
				return installStarters(env, skills.Personal, names)
			case len(names) > 0:
				return command.Usagef("say where to copy them: --project or --home")
			}
			return listStarters(env)
		},
	}
	cmd.Flags().BoolVar(&toProject, "project", false, "copy into the project's .claude/skills")
	cmd.Flags().BoolVar(&toHome, "home", false, "copy into ~/.claude/skills, for all your projects")
	cmd.MarkFlagsMutuallyExclusive("project", "home")
	return cmd
}

func listStarters(env *command.Env) error {
	type starter struct {
		Name        string `json:"name"`
		Description string `json:"description"`
	}
	var all []starter
	for _, skill := range skills.Starters() {
		all = append(all, starter{skill.Name, skill.Description})
	}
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
