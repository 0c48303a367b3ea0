// Package cmdline spells the dotclaude commands that messages suggest.
package cmdline

import (
	"slices"
	"strings"

	"dotclaude/internal/sys/lists"
	"dotclaude/internal/sys/shell"
)

// Commands that take no argument.
const (
	Commit  = "dotclaude commit"
	Resolve = "dotclaude resolve"
	Sync    = "dotclaude sync"
	Rebuild = "dotclaude restore --from-files"
)

// Spec returns a `dotclaude spec` command. The words are joined as they are, so a path must be quoted already.
func Spec(words ...string) string { return "dotclaude spec " + strings.Join(words, " ") }

// Grant returns the command that gives a package more paths. Past a limit, a placeholder stands for the rest.
func Grant(pkg string, paths ...string) string {
	const named = 50
	words := []string{"grant", pkg}
	if slices.ContainsFunc(paths, func(path string) bool { return strings.HasPrefix(path, "-") }) {
		words = append(words, "--")
	}
	words = append(words, lists.Map(paths[:min(named, len(paths))], shell.Quote)...)
	if len(paths) > named {
		words = append(words, "<path>...")
	}
	return Spec(words...)
}

// Run returns the command that drives a change with agents.
func Run(change string) string { return "dotclaude run " + change }

// Release returns the command that frees a claim on the team's remote.
func Release(pkg string) string { return "dotclaude team release " + pkg + ` --note "<why>"` }
