// Package storecmd has the commands that look after the store and its files in git: init, sync, doctor, backup,
// restore, commit and resolve.
package storecmd

import (
	"github.com/spf13/cobra"

	"dotclaude/internal/cli/command"
	"dotclaude/internal/project"
	"dotclaude/internal/spec/workspace"
)

// Commands returns them all.
func Commands(env *command.Env) []*cobra.Command {
	return []*cobra.Command{
		initialize(env), sync(env), examine(env), backUp(env), restore(env),
		commit(env), resolveConflicts(env),
	}
}

func initialize(env *command.Env) *cobra.Command {
	return &cobra.Command{
		Use:   "init",
		Short: "Create .dotclaude/ and its store",
		Long: "Creates .dotclaude/ with its .gitignore, .gitattributes and store. " +
			"The first `spec specify` does the same.",
		Example: "  dotclaude init",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return env.WithWorkspace(cmd.Context(), command.Create, func(w *workspace.Workspace) error {
				if err := project.WriteGitFiles(w.Project.Main); err != nil {
					return err
				}
				dir := w.Project.Path(project.Dir)
				result := map[string]string{"dir": dir, "store": w.Project.Path(project.StoreFile)}
				return env.Print(result, func(p *command.Printer) {
					p.Line("%s is ready.", dir)
					p.Line("Next: dotclaude spec specify <id>")
				})
			})
		},
	}
}
