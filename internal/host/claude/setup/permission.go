package setup

import (
	"regexp"
	"slices"
	"strings"

	"dotclaude/plugin"
)

// covers reports whether a permission rule, such as Bash(git *), applies to a call.
func covers(rule, tool, argument string) bool {
	pattern, ok := strings.CutPrefix(rule, tool+"(")
	if !ok {
		return rule == tool
	}
	pattern = strings.TrimSuffix(pattern, ")")
	if prefix, ok := strings.CutSuffix(pattern, ":*"); ok && tool == "Bash" {
		pattern = prefix + " *"
	}
	pattern = strings.ReplaceAll(regexp.QuoteMeta(pattern), `\*`, ".*")
	// A final " *" also matches the command without arguments.
	if prefix, ok := strings.CutSuffix(pattern, " .*"); ok {
		pattern = prefix + "( .*)?"
	}
	return regexp.MustCompile("^" + pattern + "$").MatchString(argument)
}

func anyCovers(rules []string, tool, argument string) bool {
	return slices.ContainsFunc(rules, func(rule string) bool { return covers(rule, tool, argument) })
}

// coversWorkflow reports whether a permission rule applies to one of a few calls that the workflow makes.
func coversWorkflow(rule string) bool {
	return covers(rule, "Bash", "dotclaude spec status") ||
		covers(rule, "Bash", "dotclaude spec verify P1") ||
		covers(rule, "Bash", "dotclaude spec merge P1") ||
		covers(rule, "Agent", plugin.Name+":implementer") ||
		covers(rule, "Agent", plugin.Name+":reviewer")
}
