// Package skillcmd is `dotclaude skill`.
package skillcmd

import (
	"context"

	"github.com/spf13/cobra"

	"dotclaude/internal/cli/command"
	"dotclaude/internal/project"
	"dotclaude/internal/skills"
	"dotclaude/internal/spec/workspace"
	"dotclaude/internal/sys/textfile"
	"dotclaude/store"
)

// New returns the subtree.
func New(env *command.Env) *cobra.Command {
	const short = "Learn skills, prove them, rank them by use and retire the dead ones"
	const example = "  dotclaude skill list\n" +
		"  dotclaude skill create release < draft.md\n" +
		"  dotclaude skill load release\n" +
		"  dotclaude skill outcome release success"
	return command.Group("skill", short, example,
		list(env), search(env), show(env), load(env), outcome(env), pin(env), unpin(env),
		create(env), edit(env), verify(env), archive(env), restore(env), curate(env), lint(env), starters(env))
}

func library(env *command.Env) *skills.Library {
	return skills.New(env.Dir, skills.Options{
		Getenv: env.Getenv,
		Now:    env.Now,
		Warn:   env.Warn,
		Create: func(ctx context.Context, p *project.Project) (*store.Store, error) {
			return openOrCreateStore(ctx, env, p)
		},
	})
}

// openOrCreateStore goes through the workflow, because a fresh clone's store must be built from its spec files.
func openOrCreateStore(ctx context.Context, env *command.Env, p *project.Project) (*store.Store, error) {
	firstUse := !textfile.Exists(p.Path(project.StoreFile)) && !textfile.Exists(p.Path(project.SpecDir))
	w, err := workspace.Open(ctx, p, workspace.Options{Write: true, Log: env.Log, Notify: env.Warn})
	if err != nil {
		return nil, err
	}
	if firstUse {
		if err := project.WriteGitFiles(p.Main); err != nil {
			_ = w.Close() // the first error is the one to report
			return nil, err
		}
	}
	return w.Store, nil
}

func places(env *command.Env) skills.Places { return skills.Locate(env.Getenv, env.Dir) }
