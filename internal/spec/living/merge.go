package living

import (
	"context"
	"strings"

	"dotclaude/internal/spec/specfile"
	"dotclaude/internal/sys/git"
)

// Sides is an amendment's block, the living text that it started from, and the living text now.
type Sides struct {
	Ours, Base, Theirs string
	// Removes says that the amendment retires the requirement.
	Removes bool
}

// Merge merges an amendment with a living text that has left its base. Unless it is clean, the text has conflict
// markers.
func Merge(ctx context.Context, in Sides) (text string, clean bool, err error) {
	if in.Removes {
		// Whoever retires a requirement has to see what it has become. Against no base, all that differs conflicts.
		in.Base = ""
	}
	typed := git.Sides{
		Ours: in.Ours, Base: in.Base, Theirs: in.Theirs,
		OursLabel: specfile.OursLabel, TheirsLabel: specfile.TheirsLabel,
	}
	text, clean, err = git.MergeText(ctx, typed)
	if err != nil || clean {
		return text, clean, err
	}
	// Space at the end of a line counts for no digest, so it is no edit.
	trimmed := typed
	trimmed.Ours = trimLines(in.Ours)
	trimmed.Base = trimLines(in.Base)
	trimmed.Theirs = trimLines(in.Theirs)
	if trimmed == typed {
		return text, false, nil
	}
	return git.MergeText(ctx, trimmed)
}

func trimLines(text string) string {
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		lines[i] = strings.TrimRight(line, " \t")
	}
	return strings.Join(lines, "\n")
}
