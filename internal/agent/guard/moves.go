package guard

import (
	"slices"
	"strings"
)

// specReads are the commands of `dotclaude spec` that record nothing. Any other counts as a move.
const specReads = "status next show list deps log ready runs validate diff history help"

// move returns why a subagent may not run dotclaude with these arguments, or "".
func move(line []string) string {
	args := split(line, "-C --directory --in --note --reason --finding --verify")
	words := append(args.operands, "", "")
	// Of a repeated flag the last counts, and `--dry-run=false` is no dry run.
	dryRun := slices.Contains(args.options, "--dry-run") && !slices.ContainsFunc(line, func(arg string) bool {
		return strings.HasPrefix(arg, "--dry-run=") && arg != "--dry-run=true"
	})
	switch {
	case args.asksForHelp():
		return ""
	case words[0] == "spec":
		if words[1] == "" || slices.Contains(strings.Fields(specReads), words[1]) || words[1] == "verify" && dryRun {
			return ""
		}
	case words[0] == "sync" || words[0] == "import":
		if dryRun {
			return ""
		}
	case words[0] != "hook" && words[0] != "restore":
		return ""
	}
	return "records a move, which only the main session may do. You may read (`dotclaude spec status`, `show`, `validate`) " +
		"and check your work with `dotclaude spec verify <package> --dry-run`. Say in your report what should be recorded."
}
