// Command dotclaude-setup is `dotclaude setup`.
package main

import (
	"os"

	"dotclaude/internal/cli"
)

func main() { os.Exit(cli.Main("setup")) }
