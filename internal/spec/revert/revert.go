// Package revert tells from git's history whether a whole change was taken back: its history, its files and its work.
// That sets it apart from a change which is only on another branch, and from a journal that someone cut short.
package revert

import (
	"context"
	"path"
	"slices"
	"strings"

	"dotclaude/internal/project"
	"dotclaude/internal/spec/history"
	"dotclaude/internal/spec/journal"
	"dotclaude/internal/sys/git"
	"dotclaude/internal/sys/lists"
	"dotclaude/store"
)

// Revert is the taking back of one change.
type Revert struct {
	// Commit is the last that took events out of its journal, and Lost has those events.
	Commit string
	Lost   []store.Event
	// Resumed says that some clone has gone on from the plan that the revert left behind.
	Resumed bool
}

// Find returns, by its path, the revert behind each of the journals that has one.
//
// With a base it looks only at what was taken out since that commit, and HEAD must lack the work. Without one, any
// commit since the revert may lack it, since a later change is free to do the same work again.
func Find(ctx context.Context, repository git.Git, base string, files []string) (map[string]Revert, error) {
	losses, err := journal.Losses(ctx, repository, base, files)
	if err != nil || len(losses) == 0 {
		return nil, err
	}
	tree := history.Scan(repository.Dir)
	reverts := map[string]Revert{}
	for file, loss := range losses {
		revert, events, whole := inRecords(tree, file, loss)
		if !whole {
			continue
		}
		work := &work{repository: repository, journal: file, removal: loss.Commit}
		undone, err := work.isUndone(ctx, events, base != "")
		if err != nil {
			return nil, err
		}
		if undone {
			reverts[file] = revert
		}
	}
	return reverts, nil
}

// inRecords reports whether the files show a whole revert. It also returns the events that the change had before.
func inRecords(tree *history.Tree, file string, loss journal.Loss) (_ Revert, events []store.Event, whole bool) {
	name := journal.NameOf(path.Base(file))
	current := journal.Read(tree.Root, file, name).Events
	end := slices.MaxFunc(loss.Events, func(a, b store.Event) int { return strings.Compare(a.At, b.At) }).At
	kept := lists.Filter(current, func(e store.Event) bool { return e.At <= end })
	revert := Revert{Commit: loss.Commit, Lost: loss.Events, Resumed: len(kept) < len(current)}
	events = store.Order(slices.Concat(kept, loss.Events))
	switch {
	case loss.Reworded:
		return revert, nil, false
	case len(current) == 0:
		return revert, events, !tree.HasOrphan(store.History{ID: name, Events: events}.Name())
	}
	// The plan was committed before the work, and stays. All that was judged must have gone, with work that had landed.
	isJudgement := func(e store.Event) bool { return e.Is(store.MoveVerify, store.MoveReview, store.MoveMerge) }
	hasLanded := func(e store.Event) bool { return e.In(store.StateDone) || e.InPlace }
	staysArchived := func(e store.Event) bool {
		return e.Folder != "" && len(history.Names(path.Join(tree.Root, project.ChangesDir, e.Folder))) > 0
	}
	whole = !slices.ContainsFunc(kept, isJudgement) && slices.ContainsFunc(loss.Events, hasLanded) &&
		(revert.Resumed || !slices.ContainsFunc(loss.Events, staysArchived))
	return revert, events, whole
}
