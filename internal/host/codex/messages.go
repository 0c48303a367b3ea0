package codex

import (
	"regexp"
	"strconv"
	"strings"
	"time"

	"dotclaude/internal/agent/headless"
)

// This file has what Codex tells only in prose.

// endOf sorts a failed turn by its message, and by the kind of error that the rollout names, if any.
// The kind alone will not do: it is the same for a limit that resets and for an account with no quota.
func endOf(message, kind string) headless.End {
	httpStatus := regexp.MustCompile(`(?:unexpected status|last status:) (\d{3})`)
	if match := httpStatus.FindStringSubmatch(message); match != nil {
		status, _ := strconv.ParseInt(match[1], 10, 64) // it is three digits
		return headless.EndOfStatus(status)
	}
	switch {
	case headless.Mentions(message, "quota exceeded", "to use codex with", "out of credits", "spend cap",
		"missing environment variable", "access token could not be refreshed"):
		return headless.Unusable
	case headless.Mentions(message, "usage limit", "rate limit", "high demand", "at capacity",
		"stream disconnected", "connection failed", "error while reading the server response", "request timed out"):
		return headless.Limited
	}
	switch kind {
	case "unauthorized", "model_not_found":
		return headless.Unusable
	case "usage_limit_exceeded", "server_overloaded", "internal_server_error":
		return headless.Limited
	}
	return headless.Crashed
}

// resetIn returns the time that a message names for trying again, or zero. Codex writes it in the local zone, with
// no date if it is today, and without the seconds, so this is the end of that minute.
func resetIn(message string, now time.Time) time.Time {
	resetWords := regexp.MustCompile(`(?i)try again at (?:(\w{3} \d+)\w\w, (\d{4}) )?(\d+:\d\d [AP]M)`)
	match := resetWords.FindStringSubmatch(message)
	if match == nil {
		return time.Time{}
	}
	date := match[1] + " " + match[2]
	if match[1] == "" {
		date = now.Local().Format("Jan 2 2006")
	}
	minute, err := time.ParseInLocation("Jan 2 2006 3:04 PM", date+" "+match[3], time.Local)
	if err != nil {
		return time.Time{}
	}
	return minute.Add(time.Minute)
}

// isSandboxFault reports whether a command's output is from the program that should have confined it.
func isSandboxFault(output string) bool {
	return strings.HasPrefix(output, "bwrap: ") || strings.HasPrefix(output, "sandbox-exec: ")
}

// sandboxErrors returns the lines of a command's output that tell of a forbidden write or socket.
func sandboxErrors(output string) []string {
	var found []string
	for line := range strings.Lines(output) {
		if headless.Mentions(line, "read-only file system", "operation not permitted") {
			found = append(found, strings.TrimSpace(line))
		}
	}
	return found
}

// refusals returns the calls that Codex refused to make. They leave no event, only a line on stderr.
func refusals(stderr string) []string {
	toolError := regexp.MustCompile(`codex_core::tools::router: error=(.*(?i:reject).*)`)
	rejectedCommand := regexp.MustCompile(`Rejected\(\\"(.*)\\"\)`)
	var found []string
	for _, match := range toolError.FindAllStringSubmatch(stderr, -1) {
		refusal := match[1]
		if inner := rejectedCommand.FindStringSubmatch(refusal); inner != nil {
			refusal = inner[1]
		}
		found = append(found, refusal)
	}
	return found
}

// complaint returns why Codex gave up. Advice on usage follows that line, so it is not the last.
func complaint(stderr string) string {
	// After a colon it takes the next line too, where Codex puts the place of a fault in its config.
	errorLine := regexp.MustCompile(`(?m)^[Ee]rror\b(?:.*:\n)?.*`)
	if line := errorLine.FindString(stderr); line != "" {
		return headless.Brief(line)
	}
	return headless.LastLine(stderr)
}
