package mcptool

import (
	"os"
	"path/filepath"

	"dotclaude/internal/sys/textfile"
)

// Program is the name of the server's executable.
const Program = "dotclaude-mcp"

// FindProgram returns the server that the dotclaude at a path starts: the one beside it, which was built with it, or
// else the first in searchPath. If there is none, it returns the place beside it.
func FindProgram(dotclaude, searchPath string) (server string, found bool) {
	own := filepath.Dir(textfile.RealPath(dotclaude))
	for _, dir := range append([]string{own}, filepath.SplitList(searchPath)...) {
		server := filepath.Join(dir, Program)
		// A relative folder would be one of the project, where an agent can write.
		if filepath.IsAbs(server) && IsExecutable(server) {
			return server, true
		}
	}
	return filepath.Join(own, Program), false
}

// IsExecutable reports whether a path is a file that can be run.
func IsExecutable(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular() && info.Mode()&0o111 != 0
}
