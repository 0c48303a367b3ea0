package checkout

import (
	"context"
	"maps"
	"slices"
	"strings"

	"dotclaude/internal/project"
	"dotclaude/internal/proof"
	"dotclaude/internal/sys/git"
	"dotclaude/internal/sys/lists"
)

// This file makes the trees that a proof compares.

// sides takes a work's edits, oldest first, back out of the commit that has them.
func (k Work) sides(ctx context.Context, commit string, edits []git.Edit, settings project.Proof) (proof.Sides, error) {
	with, err := k.Home.Entries(ctx, commit, pathsOf(edits))
	if err != nil {
		return proof.Sides{}, err
	}
	without := map[string]string{}
	for _, edit := range slices.Backward(edits) {
		entry, undone := without[edit.Path]
		if !undone {
			entry = with[edit.Path]
		}
		without[edit.Path], err = k.Home.Undo(ctx, entry, edit)
		if err != nil {
			return proof.Sides{}, err
		}
	}
	maps.DeleteFunc(without, func(path, entry string) bool { return entry == with[path] })

	isTest := proof.TestFiles(settings.Files)
	code, tests := maps.Clone(without), maps.Clone(without)
	maps.DeleteFunc(code, func(path, _ string) bool { return isTest(path) })
	maps.DeleteFunc(tests, func(path, _ string) bool { return !isTest(path) })
	testPaths := slices.Sorted(maps.Keys(tests))
	sides := proof.Sides{
		After:   proof.Side{Name: "on the work", Commit: commit},
		Base:    proof.Side{Name: "without the work"},
		Before:  proof.Side{Name: "of the work on the code before it"},
		Earlier: proof.Side{Name: "as they were before, on the new code"},
	}
	if len(code) > 0 {
		// Otherwise Before is the work itself, and must have its result.
		sides.Before.Files = lists.Filter(testPaths, func(path string) bool { return with[path] != "" })
	}
	sides.Earlier.Files = lists.Filter(testPaths, func(path string) bool { return without[path] != "" })
	sides.Base.Commit, err = k.Home.CommitWith(ctx, commit, without)
	if err != nil {
		return sides, err
	}
	sides.Before.Commit, err = k.Home.CommitWith(ctx, commit, code)
	if err != nil {
		return sides, err
	}
	switch {
	case len(sides.Earlier.Files) == 0:
	case len(code) == 0:
		sides.Earlier = sides.Base
	default:
		sides.Earlier.Commit, err = k.Home.CommitWith(ctx, commit, tests)
		if err != nil {
			return sides, err
		}
	}
	sides.AddedToCode, err = k.addedLines(ctx, sides.Before.Commit, commit)
	if err != nil {
		return sides, err
	}
	sides.AddedToTests, err = k.addedLines(ctx, sides.Base.Commit, sides.Before.Commit)
	return sides, err
}

func (k Work) addedLines(ctx context.Context, from, to string) (string, error) {
	if from == to {
		return "", nil
	}
	lines, err := k.Home.ChangedLines(ctx, "diff", from, to, "--")
	var added strings.Builder
	for _, line := range lines {
		if line.Added {
			added.WriteString(line.Text + "\n")
		}
	}
	return added.String(), err
}
