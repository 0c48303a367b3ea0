// Package storecmd has the commands that look after the store and its files in git: init, sync, doctor, backup,
// restore, commit and resolve.
package storecmd

import (
	"github.com/spf13/cobra"

	"dotclaude/internal/cli/command"
)

// Commands returns them all.
func Commands(env *command.Env) []*cobra.Command {
	return []*cobra.Command{
		initialize(env), sync(env), examine(env), backUp(env), restore(env),
		commit(env), resolveConflicts(env),
	}
}
