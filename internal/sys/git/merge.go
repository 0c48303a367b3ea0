package git

import (
	"context"
	"os"
	"path/filepath"
	"strings"
)

// Sides are the three texts of a merge, and the labels of a conflict between them.
type Sides struct {
	Ours, Base, Theirs     string
	OursLabel, TheirsLabel string
}

// MergeText merges texts without a final line end. Unless clean, the result has conflict markers.
//
// git also calls it a conflict when two edits only touch, as when one side rewords a requirement's last
// line and the other adds a line below it. So a conflict is tried again with the lines set apart.
func MergeText(ctx context.Context, sides Sides) (text string, clean bool, err error) {
	text, clean, err = mergeFile(ctx, sides, "\n")
	text = strings.TrimSuffix(text, "\n")
	if err != nil || clean {
		return text, clean, err
	}
	const spacer = "\n\x1e\n"
	spaced, clean, err := mergeFile(ctx, sides, spacer)
	if err != nil || !clean {
		return text, false, err
	}
	lines := strings.Split(spaced, spacer)
	// If part of a spacer is left, the merge has cut one in two.
	if strings.ContainsAny(strings.Join(lines, ""), spacer) {
		return text, false, nil
	}
	return strings.TrimSuffix(strings.Join(lines, "\n"), "\n"), true, nil
}

// mergeFile merges the texts with lineEnd after each of their lines, and reports whether the merge is clean.
func mergeFile(ctx context.Context, sides Sides, lineEnd string) (string, bool, error) {
	for _, text := range []*string{&sides.Ours, &sides.Base, &sides.Theirs} {
		*text = strings.ReplaceAll(*text+"\n", "\n", lineEnd)
	}
	return MergeFiles(ctx, sides)
}

// MergeFiles merges the whole contents of three text files, byte for byte, and reports whether the merge is clean.
func MergeFiles(ctx context.Context, sides Sides) (string, bool, error) {
	dir, err := os.MkdirTemp("", "dotclaude-text-")
	if err != nil {
		return "", false, err
	}
	defer os.RemoveAll(dir)
	for name, text := range map[string]string{"ours": sides.Ours, "base": sides.Base, "theirs": sides.Theirs} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
			return "", false, err
		}
	}
	text, err := In(dir).Output(ctx, "", "-c", "merge.conflictStyle=merge", "merge-file", "--stdout",
		"-L", sides.OursLabel, "-L", "base", "-L", sides.TheirsLabel, "ours", "base", "theirs")
	// The exit status counts the conflicts, up to 127.
	if code := ExitCode(err); code > 0 && code < 128 {
		return text, false, nil
	}
	return text, err == nil, err
}

// MergeLines merges as git merges a file: edits that only touch are a conflict.
func MergeLines(ctx context.Context, sides Sides) (string, error) {
	text, _, err := mergeFile(ctx, sides, "\n")
	return strings.TrimSuffix(text, "\n"), err
}
