// Command dotclaude takes a change from requirements to merged code.
package main

import (
	"os"

	"dotclaude/internal/cli"
)

func main() { os.Exit(cli.Main()) }
