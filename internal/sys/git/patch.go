package git

import (
	"context"
	"strings"
)

// Line is a line that a commit added to a file or took from it.
type Line struct {
	// Commit is empty for an edit that is not committed.
	Commit, File, Text string
	Added              bool
}

// ChangedLines runs `git log`, `git show` or `git diff` with the arguments, and returns the lines of its patches
// in order. It is for files whose names git prints without quotes.
func (g Git) ChangedLines(ctx context.Context, verb string, args ...string) ([]Line, error) {
	// These flags override whatever the user's config says about the format.
	command := []string{
		verb, "--patch", "--unified=0", "--text", "--no-color", "--no-renames",
		"--no-ext-diff", "--no-textconv", "--no-prefix", "--no-relative",
	}
	if verb != "diff" {
		command = append(command, "--format=commit %H", "--no-show-signature", "--root")
	}
	out, err := g.Output(ctx, "", append(command, args...)...)
	if err != nil {
		return nil, err
	}
	return parsePatches(out), nil
}

func parsePatches(patches string) []Line {
	var lines []Line
	var commit, file string
	inHunk := false
	for line := range strings.Lines(patches) {
		line = strings.TrimSuffix(line, "\n")
		switch {
		case strings.HasPrefix(line, "commit "):
			commit = strings.TrimPrefix(line, "commit ")
			inHunk = false
		case strings.HasPrefix(line, "diff --git "):
			// Without renames, the two names are the same.
			names := strings.TrimPrefix(line, "diff --git ")
			file = names[:len(names)/2]
			inHunk = false
		case strings.HasPrefix(line, "@@"):
			inHunk = true
		case inHunk && (strings.HasPrefix(line, "+") || strings.HasPrefix(line, "-")):
			lines = append(lines, Line{Commit: commit, File: file, Text: line[1:], Added: line[0] == '+'})
		}
	}
	return lines
}
