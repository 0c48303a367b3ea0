package headless

import (
	"cmp"
	"fmt"
	"strings"

	"dotclaude/internal/text/printable"
)

// This file makes what a host has printed fit for a message: one short line of plain text.

// Brief returns the start of a text.
func Brief(text string) string { return shorten(text, 300) }

// LastLine returns the start of the last line of a program's output that has any text.
func LastLine(output string) string {
	output = strings.TrimSpace(printable.Text(output))
	return Brief(output[strings.LastIndex(output, "\n")+1:])
}

// DescribeCall returns a tool's name and the start of its chief argument. Neither is known if the call's line was too
// long to be read.
func DescribeCall(tool, subject string) string {
	return cmp.Or(shorten(tool+" "+subject, 200), "an unknown call")
}

// DescribeExit returns a host's exit code, with its complaint if it had one.
func DescribeExit(exit int, complaint string) string {
	if complaint = Brief(complaint); complaint != "" {
		return fmt.Sprintf("exit %d: %s", exit, complaint)
	}
	return fmt.Sprintf("exit %d", exit)
}

func shorten(text string, length int) string {
	line := printable.Line(text)
	if start := fmt.Sprintf("%.*s", length, line); start != line {
		return start + "…"
	}
	return line
}
