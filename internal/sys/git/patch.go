package git

import (
	"context"
	"slices"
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
	plain := []string{verb, "--patch", "--unified=0", "--text", "--no-ext-diff", "--no-textconv", "--no-prefix"}
	if verb != "diff" {
		plain = slices.Concat(plain, logOptions, []string{"--format=commit %H"})
	}
	out, err := g.Output(ctx, "", slices.Concat(plain, diffOptions, args)...)
	var lines []Line
	var at Line
	inHunk := false
	for line := range strings.Lines(out) {
		line = strings.TrimSuffix(line, "\n")
		if commit, ok := strings.CutPrefix(line, "commit "); ok {
			at.Commit, inHunk = commit, false
		} else if names, ok := strings.CutPrefix(line, "diff --git "); ok {
			// Without renames, the two names are the same.
			at.File, inHunk = names[:len(names)/2], false
		} else if strings.HasPrefix(line, "@@") {
			inHunk = true
		} else if inHunk && (strings.HasPrefix(line, "+") || strings.HasPrefix(line, "-")) {
			at.Text, at.Added = line[1:], line[0] == '+'
			lines = append(lines, at)
		}
	}
	return lines, err
}
