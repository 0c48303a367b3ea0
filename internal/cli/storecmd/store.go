// Package storecmd has the commands that look after the store: init, sync, doctor, backup and restore.
package storecmd

import (
	"github.com/spf13/cobra"

	"dotclaude/internal/cli/command"
)

// Commands returns them all.
func Commands(env *command.Env) []*cobra.Command {
	return []*cobra.Command{initialize(env), sync(env), examine(env), backUp(env), restore(env)}
}
