// Command dotclaude-mcp is `dotclaude mcp`: it serves the workflow over MCP on stdio.
package main

import (
	"os"

	"dotclaude/internal/mcp"
)

func main() { os.Exit(mcp.Main()) }
