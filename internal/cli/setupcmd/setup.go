// Package setupcmd is `dotclaude setup`.
package setupcmd

import (
	"github.com/spf13/cobra"

	"dotclaude/internal/cli/command"
)

// New returns the subtree.
func New(env *command.Env) *cobra.Command {
	return command.Group("setup", "Give Claude Code the settings and tools that the workflow needs",
		"  dotclaude setup settings --scope local\n  dotclaude setup settings --scope local --apply\n  dotclaude setup addons",
		settings(env), drift(env), addons(env))
}
