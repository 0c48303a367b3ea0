// Package installcmd is `dotclaude install`.
package installcmd

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"
	"mvdan.cc/sh/v3/syntax"

	"dotclaude/internal/cli/command"
	"dotclaude/internal/host/claude/install"
	"dotclaude/internal/host/claude/setup"
)

type result struct {
	Plugin     string `json:"plugin"`
	Version    string `json:"version"`
	Removed    bool   `json:"removed"`
	Registered bool   `json:"registered"`
	// Run holds the commands that are left to the user.
	Run []string `json:"run"`
}

// New returns the command.
func New(env *command.Env) *cobra.Command {
	var dir string
	var remove bool
	cmd := &cobra.Command{
		Use:   "install",
		Short: "Install the plugin into Claude Code",
		Long: `Writes the plugin, with a copy of this program, as a local marketplace in Claude Code's
configuration folder, and registers it through the claude command. Run it again after an update.
Before --remove, run ` + "`dotclaude setup settings --remove`" + ` if you ran setup: its status line calls that copy.`,
		Example: "  dotclaude install\n  dotclaude install --remove\n  dotclaude install --dir /tmp/plugin && claude --plugin-dir /tmp/plugin",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if cmd.Flags().Changed("dir") && dir == "" {
				return command.Usagef("--dir needs a folder")
			}
			executable, err := os.Executable()
			if err != nil {
				return fmt.Errorf("find this program: %w", err)
			}
			build := install.Build{Executable: executable, Version: env.Version}
			if dir != "" {
				return runFolder(env, env.Path(dir), build, remove)
			}
			return runMarketplace(cmd.Context(), env, build, remove)
		},
	}
	cmd.Flags().StringVar(&dir, "dir", "", "only write the plugin to `DIR`, for claude --plugin-dir")
	cmd.Flags().BoolVar(&remove, "remove", false, "undo the install")
	_ = cmd.MarkFlagDirname("dir") // the flag exists
	return cmd
}

func runFolder(env *command.Env, dir string, build install.Build, remove bool) error {
	done := result{Plugin: dir, Version: build.Version, Removed: remove, Run: []string{}}
	if remove {
		if err := install.RemovePlugin(dir); err != nil {
			return err
		}
		return done.print(env, "")
	}
	if err := install.WritePlugin(dir, build); err != nil {
		return err
	}
	done.leave([]string{"--plugin-dir", dir})
	return done.print(env, "To use it, run:")
}

func runMarketplace(ctx context.Context, env *command.Env, build install.Build, remove bool) error {
	market, err := install.Locate(env.Getenv)
	if err != nil {
		return err
	}
	done := result{Plugin: market.Plugin(), Version: build.Version, Removed: remove, Run: []string{}}
	tell, steps := market.Deregister, market.Deregistration()
	if !remove {
		tell, steps = market.Register, market.Registration()
		if err := market.Write(build); err != nil {
			return err
		}
	}
	switch err := tell(ctx); {
	case errors.Is(err, install.ErrNoClaude):
		done.leave(steps...)
	case err != nil:
		return err
	default:
		done.Registered = !remove
	}
	if remove {
		if err := market.Remove(); err != nil {
			return err
		}
		places, err := setup.Locate(env.Getenv, env.Dir)
		if err != nil {
			return err
		}
		for _, scope := range places.Stranded() {
			env.Warn("your status line still runs the removed plugin; run: dotclaude setup settings --remove --scope " + string(scope))
		}
	}
	return done.print(env, "The claude command is not on the PATH. To finish, run:")
}

func (r *result) leave(steps ...[]string) {
	for _, args := range steps {
		words := []string{"claude"}
		for _, arg := range args {
			quoted, _ := syntax.Quote(arg, syntax.LangBash) // fails only for a NUL, which no path holds
			words = append(words, quoted)
		}
		r.Run = append(r.Run, strings.Join(words, " "))
	}
}

func (r *result) print(env *command.Env, beforeRun string) error {
	return env.Print(r, func(p *command.Printer) {
		if r.Removed {
			p.Line("The plugin is no longer in %s.", r.Plugin)
		} else {
			p.Line("Wrote the plugin, version %s, to %s.", r.Version, r.Plugin)
		}
		if r.Registered {
			p.Line("Registered it with Claude Code. Start a new session, run /dotclaude:setup once, then /dotclaude:specify <change>.")
		}
		if len(r.Run) > 0 {
			p.Line("%s", beforeRun)
			p.Block("  ", strings.Join(r.Run, "\n"))
		}
	})
}
