// Package installcmd is `dotclaude install`.
package installcmd

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"dotclaude/internal/cli/command"
	"dotclaude/internal/host/claude/hostversion"
	"dotclaude/internal/host/claude/install"
	"dotclaude/internal/host/claude/setup"
	"dotclaude/internal/host/hosts"
	"dotclaude/internal/text/input"
)

// New returns the command.
func New(env *command.Env) *cobra.Command {
	var dir string
	host := hosts.Default
	var remove bool
	cmd := &cobra.Command{
		Use:   "install",
		Short: "Install the plugin into Claude Code, or the workflow into another host",
		Long: "Writes the plugin, with a copy of this program, as a local marketplace in Claude Code's\n" +
			"configuration folder, and registers it through the claude command. Run it again after an update.\n" +
			"Before --remove, run `dotclaude setup settings --remove` if you ran setup: " +
			"its status line calls that copy.\n" +
			"With --host, it gives that host the skills, the agents, the MCP server and the guards, in your home\n" +
			"folder. Your other settings stay as they are, and --remove gives back the same bytes.",
		Example: `  dotclaude install
  dotclaude install --remove
  dotclaude install --host ` + hosts.Kits()[0].Name + `
  dotclaude install --dir /tmp/plugin && claude --plugin-dir /tmp/plugin`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if cmd.Flags().Changed("dir") && dir == "" {
				return input.Errorf("--dir needs a folder")
			}
			if host != hosts.Default {
				return runForHost(env, host, dir, remove)
			}
			result, err := run(cmd.Context(), env, dir, remove)
			if err != nil {
				return err
			}
			env.WarnEach(result.Warnings)
			return env.Print(result, func(p *command.Printer) { printResult(p, result, dir != "") })
		},
	}
	command.OutputFlag(cmd, &dir, "dir", "only write the plugin to `DIR`, for claude --plugin-dir")
	command.SingleFlag(cmd, &host, "host", "the host's `NAME`: "+strings.Join(hosts.Installable(), ", "))
	_ = cmd.RegisterFlagCompletionFunc("host", command.Choices(hosts.Installable()...)) // the flag exists
	cmd.Flags().BoolVar(&remove, "remove", false, "undo the install")
	_ = cmd.MarkFlagDirname("dir") // the flag exists
	return cmd
}

// run calls the function that the flags choose.
func run(ctx context.Context, env *command.Env, dir string, remove bool) (install.Result, error) {
	switch {
	case dir != "" && remove:
		return install.RemoveFolder(env.Path(dir), env.Version)
	case dir != "":
		return install.ToFolder(env.Path(dir), env.Version)
	}
	places, err := setup.Locate(env.Getenv, env.Dir)
	if err != nil {
		return install.Result{}, err
	}
	if remove {
		return places.Uninstall(ctx, env.Version)
	}
	return places.Marketplace.Install(ctx, env.Version)
}

func printResult(p *command.Printer, result install.Result, folderOnly bool) {
	if result.Removed {
		p.Line("The plugin is no longer in %s.", result.Plugin)
	} else {
		p.Line("Wrote the plugin, version %s, to %s.", result.Version, result.Plugin)
		p.Line("It needs Claude Code %s or newer.", hostversion.Oldest)
	}
	if result.Registered {
		p.Line("Registered it with Claude Code. " +
			"Start a new session, run /dotclaude:setup once, then /dotclaude:specify <change>.")
	}
	if len(result.Run) == 0 {
		return
	}
	if folderOnly {
		p.Line("To use it, run:")
	} else {
		p.Line("The claude command is not on the PATH. To finish, run:")
	}
	p.Block("  ", strings.Join(result.Run, "\n"))
}
