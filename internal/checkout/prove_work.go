package checkout

import (
	"context"
	"slices"

	"dotclaude/internal/sys/git"
	"dotclaude/internal/sys/lists"
	"dotclaude/internal/text/phrase"
	"dotclaude/store"
)

// This file says which edits a proof takes for the work. It takes more than own.go does, since the rest is not judged.

// ownWork is what a verify takes for the package's part in a commit.
type ownWork struct {
	// edits are oldest first, and a path may have several.
	edits    []git.Edit
	messages []git.Message
	// commits are set for work in the main checkout.
	commits []string
}

// workOnBranch is the work in a linked worktree: all that its merge would bring, by way of whichever branch, apart from
// what a remote's main branch has already. own are the edits that CheckCommits found.
func (k Work) workOnBranch(ctx context.Context, tip string, own []git.Edit) (ownWork, error) {
	head, err := k.Home.Head(ctx)
	if err != nil {
		return ownWork{}, err
	}
	edits, err := k.branchEdits(ctx, head.Commit, tip)
	if err != nil {
		return ownWork{}, err
	}
	commits, err := k.Home.Log(ctx, slices.Concat([]string{tip, "--not", head.Commit}, upstreams(head))...)
	if err != nil {
		return ownWork{}, err
	}
	isWork := map[string]bool{}
	for _, commit := range append(commits, git.Commit{Paths: pathsOf(own)}) {
		for _, path := range commit.Paths {
			isWork[path] = k.inScope(path)
		}
	}
	messages, err := k.Home.Messages(ctx, tip, "^"+head.Commit)
	return ownWork{edits: lists.Filter(edits, func(e git.Edit) bool { return isWork[e.Path] }), messages: messages}, err
}

// fromFirstClaim returns the work as it is if no claim has moved its start forward.
func (k Work) fromFirstClaim(ctx context.Context) (Work, error) {
	for _, claim := range lists.Filter(k.Lineage, func(e store.Event) bool { return e.Start != "" }) {
		start, err := k.Home.Recorded(ctx, claim.Start)
		if err != nil || start == k.Start {
			return k, err
		}
		if start == "" {
			continue
		}
		if isEarlier, _ := k.Home.IsAncestor(ctx, start, k.Start); isEarlier { // a start that is gone has no ancestor
			k.Start = start
			k.mark = claim.Mark
			break
		}
	}
	return k, nil
}

// workInPlace is the work in the main checkout: all that was committed there since the first claim, apart from
// other packages' paths. What lies outside `owns` counts too, or a test could be deleted there unseen.
func (k Work) workInPlace(ctx context.Context, tip string) (ownWork, error) {
	k, err := k.fromFirstClaim(ctx)
	if err != nil {
		return ownWork{}, err
	}
	patches, err := k.ownInPlace(ctx, tip)
	if err != nil || len(patches) == 0 {
		return ownWork{}, err
	}
	var others []store.Package
	if slices.ContainsFunc(pathsOf(netEdits(patches)), k.mayNotChange) {
		others, err = k.startedPackages(ctx)
		if err != nil {
			return ownWork{}, err
		}
	}
	isOthers := func(edit git.Edit) bool {
		claims := func(other store.Package) bool { return other.Claims(edit.Path) }
		return k.mayNotChange(edit.Path) && slices.ContainsFunc(others, claims)
	}
	var work ownWork
	for _, patch := range patches {
		work.commits = append(work.commits, patch.ID)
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
		work.messages = append(work.messages, message...)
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

// doubtDeliveredWork is for a claim whose start lies before work that another package had delivered by then.
func (k Work) doubtDeliveredWork(ctx context.Context, work ownWork) ([]store.Doubt, error) {
	if len(work.commits) == 0 {
		return nil, nil
	}
	claim, _ := lists.FindLast(k.Lineage, func(e store.Event) bool { return e.Start != "" })
	refs, err := k.w.Store.DeliveredAt(ctx, work.commits, claim.Time())
	if err != nil || len(refs) == 0 {
		return nil, err
	}
	return []store.Doubt{{
		Kind: store.DoubtWeakened, Requirements: k.Package.Satisfies,
		Message: "its start was set before the work of " + phrase.List(refs) + ", whose tests count as its own",
	}}, nil
}
