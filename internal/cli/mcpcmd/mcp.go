// Package mcpcmd is `dotclaude mcp`. The server is an executable of its own, so that no hook pays for its library.
package mcpcmd

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"

	"github.com/spf13/cobra"

	"dotclaude/internal/cli/command"
)

const serverName = "dotclaude-mcp"

// New returns the command.
func New(env *command.Env) *cobra.Command {
	return &cobra.Command{
		Use:   "mcp",
		Short: "Serve the workflow to an agent host, over MCP on stdio",
		Long: "A host starts this command. It becomes " + serverName + ", from the folder of this executable " +
			"or else from the PATH.\nThe project is that of the working folder, or else of the client's roots.",
		Example: "  dotclaude mcp\n  dotclaude mcp -C ~/src/app",
		Args:    cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			server, err := findServer()
			if err != nil {
				return err
			}
			err = syscall.Exec(server, []string{server, "-C", env.Dir}, os.Environ())
			return fmt.Errorf("start %s: %w", server, err)
		},
	}
}

// findServer prefers the server that was built together with this executable.
func findServer() (string, error) {
	self, err := os.Executable()
	if err != nil {
		return "", err
	}
	self, err = filepath.EvalSymlinks(self)
	if err != nil {
		return "", err
	}
	dir := filepath.Dir(self)
	for _, name := range []string{filepath.Join(dir, serverName), serverName} {
		if server, err := exec.LookPath(name); err == nil {
			return server, nil
		}
	}
	return "", fmt.Errorf("%s is neither in %s nor on the PATH; "+
		"copy it there from the release archive's bin/, or run `make install`", serverName, dir)
}
