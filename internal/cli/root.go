package cli

import (
	"github.com/spf13/cobra"

	"dotclaude/internal/cli/boardcmd"
	"dotclaude/internal/cli/command"
	"dotclaude/internal/cli/handoffcmd"
	"dotclaude/internal/cli/hookcmd"
	"dotclaude/internal/cli/importcmd"
	"dotclaude/internal/cli/installcmd"
	"dotclaude/internal/cli/mcpcmd"
	"dotclaude/internal/cli/reportcmd"
	"dotclaude/internal/cli/rulescmd"
	"dotclaude/internal/cli/runcmd"
	"dotclaude/internal/cli/searchcmd"
	"dotclaude/internal/cli/setupcmd"
	"dotclaude/internal/cli/skillcmd"
	"dotclaude/internal/cli/speccmd"
	"dotclaude/internal/cli/sqlcmd"
	"dotclaude/internal/cli/storecmd"
	"dotclaude/internal/cli/teamcmd"
	"dotclaude/internal/cli/whycmd"
)

// Root returns the whole command tree.
func Root(env *command.Env) *cobra.Command {
	root := bareRoot()
	root.AddCommand(speccmd.New(env), runcmd.New(env), sqlcmd.New(env), teamcmd.New(env))
	root.AddCommand(storecmd.Commands(env)...)
	root.AddCommand(installcmd.New(env), hookcmd.Hook(env), hookcmd.StatusLine(env), hookcmd.Usage(env))
	root.AddCommand(handoffcmd.New(env))
	root.AddCommand(rulescmd.New(env))
	root.AddCommand(mcpcmd.New(env))
	root.AddCommand(searchcmd.New(env), reportcmd.New(env), boardcmd.New(env))
	root.AddCommand(setupcmd.New(env))
	root.AddCommand(skillcmd.New(env))
	root.AddCommand(whycmd.New(env), importcmd.New(env))
	return root
}

func bareRoot() *cobra.Command {
	return command.Group("dotclaude", "Spec-driven work with coding agents, through gates that SQLite enforces",
		"  dotclaude spec specify login\n  dotclaude spec status")
}
