// Package cmdline spells the dotclaude commands that messages suggest.
package cmdline

import "strings"

// Commands that take no argument.
const (
	Commit  = "dotclaude commit"
	Resolve = "dotclaude resolve"
	Sync    = "dotclaude sync"
	Rebuild = "dotclaude restore --from-files"
)

// Spec returns a `dotclaude spec` command. The words are joined as they are, so a path must be quoted already.
func Spec(words ...string) string { return "dotclaude spec " + strings.Join(words, " ") }

// Run returns the command that drives a change with agents.
func Run(change string) string { return "dotclaude run " + change }

// Release returns the command that frees a claim on the team's remote.
func Release(pkg string) string { return "dotclaude team release " + pkg + ` --note "<why>"` }
