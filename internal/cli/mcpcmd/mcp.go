// Package mcpcmd is `dotclaude mcp`. The server is an executable of its own, so that no hook pays for its library.
package mcpcmd

import (
	"fmt"
	"os"
	"path/filepath"
	"syscall"

	"github.com/spf13/cobra"

	"dotclaude/internal/agent/mcptool"
	"dotclaude/internal/cli/command"
)

// New returns the command.
func New(env *command.Env) *cobra.Command {
	return &cobra.Command{
		Use:   "mcp",
		Short: "Serve the workflow to an agent host, over MCP on stdio",
		Long: "A host starts this command. It becomes " + mcptool.Program + ", from the folder of this " +
			"executable or else from the PATH.\n" +
			"The project is that of the working folder, or else of the client's roots.",
		Example: "  dotclaude mcp\n  dotclaude mcp -C ~/src/app",
		Args:    cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			server, err := findServer(env.Getenv("PATH"))
			if err != nil {
				return err
			}
			err = syscall.Exec(server, []string{server, "-C", env.Dir}, os.Environ())
			return fmt.Errorf("start %s: %w", server, err)
		},
	}
}

func findServer(searchPath string) (string, error) {
	self, err := os.Executable()
	if err != nil {
		return "", fmt.Errorf("find this program: %w", err)
	}
	server, found := mcptool.FindProgram(self, searchPath)
	if !found {
		// Beside this program is no lasting place for it, if this is the copy in Claude Code's plugin.
		return "", fmt.Errorf("%s is neither in %s nor on the PATH; add the folder that has it to the PATH. "+
			"It comes with dotclaude, in the release archive's bin/ and from `make install`, "+
			"but not with the copy in Claude Code's plugin", mcptool.Program, filepath.Dir(server))
	}
	return server, nil
}
