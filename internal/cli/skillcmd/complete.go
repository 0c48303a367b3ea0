package skillcmd

import (
	"strings"

	"github.com/spf13/cobra"

	"dotclaude/internal/cli/command"
	"dotclaude/internal/skills"
)

// completeSkill completes the first argument with the skills that the function finds.
func completeSkill(env *command.Env, find func(skills.Places) []skills.Skill) cobra.CompletionFunc {
	return func(_ *cobra.Command, args []string, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
		if len(args) > 0 {
			return nil, cobra.ShellCompDirectiveNoFileComp
		}
		return completions(find(places(env)), typed), cobra.ShellCompDirectiveNoFileComp
	}
}

// completeOutcome completes a skill, and then its outcome.
func completeOutcome(env *command.Env) cobra.CompletionFunc {
	return func(cmd *cobra.Command, args []string, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
		if len(args) == 1 {
			return skills.Outcomes(), cobra.ShellCompDirectiveNoFileComp
		}
		complete := completeSkill(env, visibleSkills)
		return complete(cmd, args, typed)
	}
}

func completeStarter(_ *cobra.Command, _ []string, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
	var names []cobra.Completion
	for _, starter := range skills.Starters() {
		if strings.HasPrefix(starter.Name, typed) {
			names = append(names, completion(starter.Name, starter.Description))
		}
	}
	return names, cobra.ShellCompDirectiveNoFileComp
}

func completions(found []skills.Skill, typed string) []cobra.Completion {
	var names []cobra.Completion
	for _, skill := range found {
		if strings.HasPrefix(skill.Name, typed) {
			names = append(names, completion(skill.Name, skill.Description))
		}
	}
	return names
}

func completion(name, description string) cobra.Completion {
	return cobra.CompletionWithDesc(command.Escape(name), command.Escape(skills.Shorten(description, 60)))
}

func visibleSkills(places skills.Places) []skills.Skill { return skills.Discover(places).Visible() }

func archivedSkills(places skills.Places) []skills.Skill {
	return skills.DiscoverArchived(places).Skills
}
