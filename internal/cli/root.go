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

// Root returns the whole command tree, in the order of its help.
func Root(env *command.Env) *cobra.Command {
	root := bareRoot()
	command.AddSection(root, "Everyday work:",
		storecmd.Init(env), speccmd.New(env), runcmd.New(env), storecmd.Commit(env))
	command.AddSection(root, "Look at the work and its history:",
		boardcmd.New(env), whycmd.New(env), searchcmd.New(env), reportcmd.New(env), sqlcmd.New(env))
	command.AddSection(root, "Work in a team:", storecmd.Sync(env), storecmd.Resolve(env), teamcmd.New(env))
	command.AddSection(root, "Set up:", installcmd.New(env), setupcmd.New(env), importcmd.New(env))
	command.AddSection(root, "Look after your agents:",
		hookcmd.Usage(env), handoffcmd.New(env), skillcmd.New(env), rulescmd.New(env))
	command.AddSection(root, "Check and repair:", storecmd.Doctor(env), storecmd.Backup(env), storecmd.Restore(env))
	command.AddSection(root, "For agent hosts to call:", hookcmd.Hook(env), hookcmd.StatusLine(env), mcpcmd.New(env))
	return root
}

func bareRoot() *cobra.Command {
	return command.Group("dotclaude", "Spec-driven work with coding agents, through gates that SQLite enforces",
		"  dotclaude init --detect\n  dotclaude spec specify login\n  dotclaude run login\n  dotclaude spec check")
}
