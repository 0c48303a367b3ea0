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
	"dotclaude/store"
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
	if sides.Base.Commit, err = k.Home.CommitWith(ctx, commit, without); err != nil {
		return sides, err
	}
	if sides.Before.Commit, err = k.Home.CommitWith(ctx, commit, code); err != nil {
		return sides, err
	}
	switch {
	case len(sides.Earlier.Files) == 0:
	case len(code) == 0:
		sides.Earlier = sides.Base
	default:
		if sides.Earlier.Commit, err = k.Home.CommitWith(ctx, commit, tests); err != nil {
			return sides, err
		}
	}
	if sides.AddedToCode, err = k.addedLines(ctx, sides.Before.Commit, commit); err != nil {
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

// ownWork is what a verify takes for the package's part in a commit.
type ownWork struct {
	// edits are oldest first, and a path may have several.
	edits    []git.Edit
	messages string
}

// workOnBranch is the work in a linked worktree. edits are those that CheckCommits found.
func (k Work) workOnBranch(ctx context.Context, tip string, edits []git.Edit) (ownWork, error) {
	head, err := k.Home.Head(ctx)
	if err != nil {
		return ownWork{}, err
	}
	messages, err := k.Home.Messages(ctx, tip, "^"+head.Commit)
	return ownWork{edits: edits, messages: messages}, err
}

// workInPlace is the work in the main checkout: all that was committed there since the claim, apart from the paths of
// other packages. What lies outside `owns` counts too, or a test could be deleted there unseen.
func (k Work) workInPlace(ctx context.Context, tip string) (ownWork, error) {
	patches, err := k.ownInPlace(ctx, tip)
	if err != nil || len(patches) == 0 {
		return ownWork{}, err
	}
	var others []store.Package
	if slices.ContainsFunc(pathsOf(netEdits(patches)), k.mayNotChange) {
		if others, err = k.startedPackages(ctx); err != nil {
			return ownWork{}, err
		}
	}
	isOthers := func(edit git.Edit) bool {
		claims := func(other store.Package) bool { return other.Claims(edit.Path) }
		return k.mayNotChange(edit.Path) && slices.ContainsFunc(others, claims)
	}
	var work ownWork
	for _, patch := range patches {
		isMine := func(edit git.Edit) bool { return k.mayChange(edit.Path) }
		if slices.ContainsFunc(patch.Edits, isOthers) && !slices.ContainsFunc(patch.Edits, isMine) {
			continue // another package's commit, with whatever shared files it changed
		}
		work.edits = append(work.edits, lists.Filter(patch.Edits, func(edit git.Edit) bool {
			return k.inScope(edit.Path) && !isOthers(edit)
		})...)
		message, err := k.Home.Messages(ctx, "--no-walk", patch.ID)
		if err != nil {
			return ownWork{}, err
		}
		work.messages += message
	}
	return work, nil
}

// startedPackages returns the other packages of open changes on which work has begun.
func (k Work) startedPackages(ctx context.Context) ([]store.Package, error) {
	const recentChanges = 50
	changes, err := k.w.Store.Recent(ctx, recentChanges)
	if err != nil {
		return nil, err
	}
	var started []store.Package
	for _, change := range changes {
		packages, err := k.w.Store.Packages(ctx, change)
		if err != nil {
			return nil, err
		}
		for _, pkg := range packages {
			isStarted, err := k.overlapsInTime(ctx, pkg)
			if err != nil {
				return nil, err
			}
			if isStarted {
				started = append(started, pkg)
			}
		}
	}
	return started, nil
}

// overlapsInTime reports whether another package has been in flight since this one was claimed.
func (k Work) overlapsInTime(ctx context.Context, other store.Package) (bool, error) {
	if other.Key == k.Package.Key || other.In(store.StatePlanned) {
		return false, nil
	}
	if other.Open() {
		return true, nil
	}
	events, err := k.w.Store.PackageEvents(ctx, other)
	ended, _ := lists.FindLast(events, func(e store.Event) bool { return e.Is(store.MoveMerge, store.MoveDrop) })
	claim, _ := lists.Find(k.Lineage, func(e store.Event) bool { return e.Start != "" })
	return ended.At > claim.At, err
}
