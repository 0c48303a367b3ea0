package checkout

import (
	"context"
	"slices"
	"strings"

	"dotclaude/internal/sys/git"
	"dotclaude/internal/sys/lists"
	"dotclaude/store"
)

// This file has what history adds to the recorded edits, in a clone that has that history.

// addForkPoints gives each delivery whose commit head lacks the state of its paths where head left that line.
// A branch that is older than the work never had the files as they were just before it.
func addForkPoints(ctx context.Context, home git.Git, head string, deliveries []delivery) error {
	tips := "^" + head + "\n"
	for _, d := range deliveries {
		if d.commit != "" {
			tips += d.commit + "\n"
		}
	}
	lacking, err := home.Output(ctx, tips, "rev-list", "--ignore-missing", "--stdin")
	if err != nil {
		return err
	}
	for i, d := range deliveries {
		if d.commit == "" || !strings.Contains(lacking, d.commit) {
			continue
		}
		base, err := home.Run(ctx, "merge-base", head, d.commit)
		if git.ExitCode(err) == 1 {
			continue // no common history
		}
		if err != nil {
			return err
		}
		entries, err := home.Entries(ctx, base, d.paths())
		if err != nil {
			return err
		}
		lacksWork := func(e store.Edit) bool { return !d.left(e.Path, entries[e.Path]) }
		for _, edit := range lists.Filter(d.edits, lacksWork) {
			edit.Before = entries[edit.Path]
			deliveries[i].edits = append(deliveries[i].edits, edit)
		}
	}
	return nil
}

// renamed reports whether a file that the work added is gone only because a later commit gave it another name.
func (d delivery) renamed(ctx context.Context, g git.Git, commit string) (bool, error) {
	added := lists.Filter(d.edits, func(e store.Edit) bool { return e.Before == "" })
	if len(added) == 0 {
		return false, nil
	}
	paths := recordedPaths(added)
	last, err := g.Run(ctx, slices.Concat([]string{"rev-list", "-1", commit, "--"}, paths)...)
	if err != nil || last == "" {
		return false, err
	}
	fields, err := g.Paths(ctx,
		"diff-tree", "-r", "-z", "--no-commit-id", "--find-renames", "--diff-filter=R", "--name-status", last)
	if err != nil {
		return false, err
	}
	var names []string
	for rename := range slices.Chunk(fields, 3) {
		// Taking back a rename is a rename too.
		if from, to := rename[1], rename[2]; slices.Contains(paths, from) && !slices.Contains(d.paths(), to) {
			names = append(names, to)
		}
	}
	entries, err := g.Entries(ctx, commit, names)
	return len(entries) > 0, err
}
