package guard

import (
	"slices"
	"strings"
)

// checkDotclaude returns why a subagent may not run dotclaude with these arguments, or "".
func checkDotclaude(words []string) string {
	if reason := checkUsersCommand(words); reason != "" {
		return reason
	}
	if !recordsMove(words) {
		return ""
	}
	return "records a move, which only the main session may do. " +
		"You may read (`dotclaude spec status`, `show`, `validate`) " +
		"and check your work with `dotclaude spec verify <package> --dry-run`. " +
		"Say in your report what should be recorded."
}

// checkUsersCommand returns the reason against a command that starts agents or changes a host's settings, or "".
func checkUsersCommand(words []string) string {
	const advice = ", which a subagent may not do. If the work needs it, say so in your report."
	args := parseDotclaude(words)
	if args.help {
		return ""
	}
	writesSettings := args.operand(0) == "setup" && args.operand(1) == "settings" && args.has("--apply", "--remove")
	switch {
	case args.operand(0) == "run" && !IsDryRun(words):
		return "starts agents and records moves" + advice
	case args.operand(0) == "install", writesSettings && !IsDryRun(words):
		return "changes what is installed or set in the user's host" + advice
	}
	return ""
}

func parseDotclaude(words []string) arguments {
	return parseArguments(words, "-C", "--directory", "--in", "--note", "--reason", "--finding", "--verify",
		"-m", "--message", "--host", "--dir", "--scope", "--jobs", "--attempts", "--budget", "--until")
}

func recordsMove(words []string) bool {
	args := parseDotclaude(words)
	if args.help {
		return false
	}
	dryRun := IsDryRun(words)
	switch args.operand(0) {
	case "spec":
		return specRecordsMove(args.operand(1), dryRun)
	case "sync", "import":
		return !dryRun
	case "team":
		return args.operand(1) != ""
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
