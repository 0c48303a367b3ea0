package storecmd

import (
	"errors"

	"github.com/spf13/cobra"

	"dotclaude/internal/cli/command"
	"dotclaude/internal/project"
	"dotclaude/internal/project/backup"
	"dotclaude/internal/spec/workspace"
	"dotclaude/internal/sys/textfile"
	"dotclaude/internal/text/cmdline"
	"dotclaude/internal/text/input"
)

// Backup returns `dotclaude backup`.
func Backup(env *command.Env) *cobra.Command {
	return &cobra.Command{
		Use:   "backup [FILE]",
		Short: "Copy the store to a file",
		Long: "Writes a consistent copy of the store and prints its path. " +
			"By default it goes into the git folder, which git clean\n" +
			"leaves alone. A backup holds what the journals do not: " +
			"agent runs, usage samples, verify output and skill scores.",
		Example: "  dotclaude backup\n  dotclaude backup ~/backups/shop.db",
		Args:    cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			return env.WithWorkspace(cmd.Context(), command.Read, func(w *workspace.Workspace) error {
				if !textfile.Exists(w.Project.Path(project.StoreFile)) {
					return errors.New("this project has no store to back up; `dotclaude init` creates one")
				}
				path, err := backup.Save(cmd.Context(), w.Project, w.Store, env.OptionalPath(args))
				if err != nil {
					return err
				}
				return env.Print(map[string]string{"path": path}, func(p *command.Printer) { p.Line("%s", path) })
			})
		},
	}
}

// Restore returns `dotclaude restore`.
func Restore(env *command.Env) *cobra.Command {
	var list, fromFiles bool
	cmd := &cobra.Command{
		Use:   "restore [FILE]",
		Short: "Replace the store with a backup",
		Long: "Restores the file, or the newest backup. " +
			"It first saves the store that it replaces, also a corrupt one.",
		Example: "  dotclaude restore && dotclaude sync\n  dotclaude restore --list\n  dotclaude restore --from-files",
		Args:    cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if (list || fromFiles) && len(args) > 0 {
				return input.Errorf("--list and --from-files take no file")
			}
			p, err := env.Project()
			if err != nil {
				return err
			}
			if list {
				return printBackups(env, backup.List(p))
			}
			if err := p.CheckMayWrite(); err != nil {
				return err
			}
			if fromFiles {
				result, err := workspace.Rebuild(cmd.Context(), p)
				return printRestored(env, result, "", err)
			}
			result, err := backup.RestoreOrNewest(cmd.Context(), p, env.OptionalPath(args))
			return printRestored(env, result, cmdline.Sync, err)
		},
	}
	cmd.Flags().BoolVar(&list, "list", false, "list the backups, oldest first")
	cmd.Flags().BoolVar(&fromFiles, "from-files", false, "build the store from the journals and spec files instead")
	cmd.MarkFlagsMutuallyExclusive("list", "from-files")
	return cmd
}

func printRestored(env *command.Env, result backup.Restored, next string, err error) error {
	if err != nil {
		return err
	}
	return env.Print(result, func(p *command.Printer) {
		if result.Saved != "" {
			p.Line("Saved the old store as %s", result.Saved)
		}
		p.Line("Restored from %s", result.From)
		if next != "" {
			p.Line("Next: %s", next)
		}
	})
}

func printBackups(env *command.Env, paths []string) error {
	return env.Print(paths, func(p *command.Printer) {
		if len(paths) == 0 {
			p.Line("There is no backup. `dotclaude backup` makes one.")
		}
		for _, path := range paths {
			p.Line("%s", path)
		}
	})
}
