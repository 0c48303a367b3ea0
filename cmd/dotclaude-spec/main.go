// Command dotclaude-spec is `dotclaude spec`.
package main

import (
	"os"

	"dotclaude/internal/cli"
)

func main() { os.Exit(cli.Main("spec")) }
