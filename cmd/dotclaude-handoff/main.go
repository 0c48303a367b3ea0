// Command dotclaude-handoff is `dotclaude handoff`.
package main

import (
	"os"

	"dotclaude/internal/cli"
)

func main() { os.Exit(cli.Main("handoff")) }
