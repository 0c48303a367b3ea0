// Package setupcmd is `dotclaude setup`.
package setupcmd

import (
	"github.com/spf13/cobra"

	"dotclaude/internal/cli/command"
)

// New returns the subtree.
func New(env *command.Env) *cobra.Command {
	const example = `  dotclaude setup settings --scope local
  dotclaude setup settings --scope local --apply
  dotclaude setup addons`
	return command.Group("setup", "Give Claude Code the settings and tools that the workflow needs", example,
		settings(env), drift(env), addons(env))
}
