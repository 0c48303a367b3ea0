package guard

import (
	"slices"
	"strings"
)

// checkDotclaude returns why a subagent may not run dotclaude with these arguments, or "".
func checkDotclaude(words []string) string {
	if !recordsMove(words) {
		return ""
	}
	return "records a move, which only the main session may do. " +
		"You may read (`dotclaude spec status`, `show`, `validate`) " +
		"and check your work with `dotclaude spec verify <package> --dry-run`. " +
		"Say in your report what should be recorded."
}

func parseDotclaude(words []string) arguments {
	return parseArguments(words, "-C", "--directory", "--in", "--note", "--reason", "--finding", "--verify",
		"-m", "--message")
}

func recordsMove(words []string) bool {
	args := parseDotclaude(words)
	if args.asksForHelp() {
		return false
	}
	dryRun := IsDryRun(words)
	switch args.operand(0) {
	case "spec":
		return specRecordsMove(args.operand(1), dryRun)
	case "sync", "import":
		return !dryRun
	case "hook", "restore", "commit", "resolve", "mcp":
		return true
	}
	return false
}

// specRecordsMove reports whether a command of `dotclaude spec` is a move. One that is not listed here counts as one.
func specRecordsMove(verb string, dryRun bool) bool {
	switch verb {
	case "", "status", "next", "show", "list", "deps", "log", "ready", "runs", "validate", "check", "diff", "history",
		"steps", "guide", "prepare", "help":
		return false
	case "verify":
		return !dryRun
	}
	return true
}

// IsDryRun reports whether dotclaude's arguments ask for a dry run.
func IsDryRun(words []string) bool {
	return slices.Contains(parseDotclaude(words).options, "--dry-run") && !slices.ContainsFunc(words, turnsDryRunOff)
}

// turnsDryRunOff matches a word such as --dry-run=false, which overrides an earlier --dry-run.
func turnsDryRunOff(word string) bool {
	return strings.HasPrefix(word, "--dry-run=") && word != "--dry-run=true"
}
