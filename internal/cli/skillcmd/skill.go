// Package skillcmd is `dotclaude skill`.
package skillcmd

import (
	"context"
	"errors"
	"strings"

	"github.com/spf13/cobra"

	"dotclaude/internal/cli/command"
	"dotclaude/internal/flow"
	"dotclaude/internal/project"
	"dotclaude/internal/skills"
	"dotclaude/internal/sys/textfile"
	"dotclaude/store"
)

// New returns the subtree.
func New(env *command.Env) *cobra.Command {
	return command.Group("skill", "Learn skills, prove them, rank them by use and retire the dead ones",
		"  dotclaude skill list\n  dotclaude skill create release < draft.md\n  dotclaude skill load release\n  dotclaude skill outcome release success",
		list(env), search(env), show(env), load(env), outcome(env), pin(env), unpin(env),
		create(env), edit(env), verify(env), archive(env), restore(env), curate(env), lint(env), starters(env))
}

func library(env *command.Env) *skills.Library {
	// The workflow opens the store, because a fresh clone's must be built from its spec files.
	create := func(ctx context.Context, p *project.Project) (*store.Store, error) {
		first := !textfile.Exists(p.Path(project.StoreFile)) && !textfile.Exists(p.Path(project.SpecDir))
		f, err := flow.Open(ctx, p, flow.Options{Write: true, Log: env.Log, Notify: env.Warn})
		if err != nil {
			return nil, err
		}
		if first {
			if err := project.Furnish(p.Main); err != nil {
				return nil, errors.Join(err, f.Close())
			}
		}
		return f.Store, nil
	}
	return skills.New(env.Dir, skills.Options{Getenv: env.Getenv, Now: env.Now, Warn: env.Warn, Create: create})
}

// completeSkill completes the first argument with the skills that the function finds.
func completeSkill(env *command.Env, find func(skills.Places) []skills.Skill) cobra.CompletionFunc {
	return func(_ *cobra.Command, args []string, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
		if len(args) > 0 {
			return nil, cobra.ShellCompDirectiveNoFileComp
		}
		return completions(find(places(env)), typed), cobra.ShellCompDirectiveNoFileComp
	}
}

func completions(found []skills.Skill, typed string) []cobra.Completion {
	var names []cobra.Completion
	for _, skill := range found {
		if strings.HasPrefix(skill.Name, typed) {
			names = append(names, cobra.CompletionWithDesc(command.Escape(skill.Name), command.Escape(skills.Shorten(skill.Description, 60))))
		}
	}
	return names
}

func places(env *command.Env) skills.Places { return skills.Locate(env.Getenv, env.Dir) }

func live(places skills.Places) []skills.Skill { return skills.Discover(places).Visible() }

func archived(places skills.Places) []skills.Skill { return skills.DiscoverArchived(places).Skills }
