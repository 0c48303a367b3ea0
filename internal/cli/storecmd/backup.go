package storecmd

import (
	"errors"

	"github.com/spf13/cobra"

	"dotclaude/internal/cli/command"
	"dotclaude/internal/flow"
	"dotclaude/internal/project"
	"dotclaude/internal/project/backup"
	"dotclaude/internal/sys/textfile"
	"dotclaude/store"
)

func file(env *command.Env, args []string) string {
	if len(args) == 0 {
		return ""
	}
	return env.Path(args[0])
}

func save(env *command.Env) *cobra.Command {
	return &cobra.Command{
		Use:   "backup [FILE]",
		Short: "Copy the store to a file",
		Long: `Writes a consistent copy of the store and prints its path. By default it goes into the git folder, which git clean
leaves alone. A backup holds what the journals do not: agent runs, usage samples, verify output and skill scores.`,
		Example: "  dotclaude backup\n  dotclaude backup ~/backups/shop.db",
		Args:    cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			return env.WithFlow(cmd.Context(), command.Read, func(f *flow.Flow) error {
				if !textfile.Exists(f.Project.Path(project.StoreFile)) {
					return errors.New("this project has no store to back up; `dotclaude init` creates one")
				}
				path, err := backup.Save(cmd.Context(), f.Project, f.Store, file(env, args))
				if err != nil {
					return err
				}
				return env.Print(map[string]string{"path": path}, func(p *command.Printer) { p.Line("%s", path) })
			})
		},
	}
}

func restore(env *command.Env) *cobra.Command {
	var list, fromFiles bool
	cmd := &cobra.Command{
		Use:     "restore [FILE]",
		Short:   "Replace the store with a backup",
		Long:    "Restores the file, or the newest backup. It first saves the store that it replaces, also a corrupt one.",
		Example: "  dotclaude restore && dotclaude sync\n  dotclaude restore --list\n  dotclaude restore --from-files",
		Args:    cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			p, err := env.Project()
			if err != nil {
				return err
			}
			result := struct {
				Restored string `json:"restored"`
				Saved    string `json:"saved,omitempty"`
			}{Restored: file(env, args)}
			switch {
			case (list || fromFiles) && len(args) > 0:
				return command.Usagef("--list and --from-files take no file")
			case list:
				return printBackups(env, backup.List(p))
			case fromFiles:
				result.Restored = p.Path(project.SpecDir)
				result.Saved, err = backup.Rebuild(cmd.Context(), p, func(s *store.Store) error { return flow.New(p, s).Build(cmd.Context(), s) })
			default:
				if result.Restored == "" {
					if result.Restored, err = backup.Newest(p); err != nil {
						return err
					}
				}
				result.Saved, err = backup.Restore(cmd.Context(), p, result.Restored)
			}
			if err != nil {
				return err
			}
			return env.Print(result, func(p *command.Printer) {
				if result.Saved != "" {
					p.Line("Saved the old store as %s", result.Saved)
				}
				if p.Line("Restored from %s", result.Restored); !fromFiles {
					p.Line("Next: dotclaude sync")
				}
			})
		},
	}
	cmd.Flags().BoolVar(&list, "list", false, "list the backups, oldest first")
	cmd.Flags().BoolVar(&fromFiles, "from-files", false, "build the store from the journals and spec files instead")
	cmd.MarkFlagsMutuallyExclusive("list", "from-files")
	return cmd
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
