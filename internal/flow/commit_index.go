package flow

import (
	"context"
	"strings"

	"dotclaude/internal/sys/git"
	"dotclaude/internal/sys/lists"
)

// indexEntries returns each entry of the index, as `git update-index --index-info` takes it.
func indexEntries(ctx context.Context, repository git.Git) ([]string, error) {
	return repository.Paths(ctx, "ls-files", "--stage", "-z")
}

// undoStaging takes back the difference between two listings of the index, and leaves its other entries alone.
func undoStaging(ctx context.Context, repository git.Git, before, after []string) error {
	var edits strings.Builder
	for _, entry := range entriesOnlyIn(after, before) {
		_, rest, _ := strings.Cut(entry, " ")
		edits.WriteString("0 " + rest + "\x00") // the mode 0 removes it
	}
	for _, entry := range entriesOnlyIn(before, after) {
		edits.WriteString(entry + "\x00")
	}
	if edits.Len() == 0 {
		return nil
	}
	_, err := repository.Output(ctx, edits.String(), "update-index", "-z", "--index-info")
	return err
}

func entriesOnlyIn(entries, others []string) []string {
	shared := make(map[string]bool, len(others))
	for _, entry := range others {
		shared[entry] = true
	}
	return lists.Filter(entries, func(entry string) bool { return !shared[entry] })
}
