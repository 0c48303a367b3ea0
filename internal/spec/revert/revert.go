// Package revert tells from git's history whether a whole change was taken back: its history, its files and its work.
// That sets it apart from a change which is only on another branch, and from a journal that someone cut short.
package revert

import (
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	"dotclaude/internal/project"
	"dotclaude/internal/spec/history"
	"dotclaude/internal/spec/journal"
	"dotclaude/internal/spec/provenance"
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
	// Rounds are those that it had merged, and Renamed has the base's name for each of their files that has another
	// there. Only a search with a base sets them.
	Rounds  []provenance.Round
	Renamed map[string]string
}

// Find returns, by its path, the revert behind each of the journals that has one.
//
// With a base it looks only at what was taken out since that commit, and HEAD must lack the work. Without one, any
// commit since the revert may lack it, since a later change is free to do the same work again.
func Find(ctx context.Context, repository git.Git, base string, files []string) (map[string]Revert, error) {
	losses, err := journal.Losses(ctx, repository, base, files)
	if err != nil {
		return nil, err
	}
	return amongLosses(ctx, repository, base, losses, map[string]bool{})
}

// amongLosses returns the losses that are reverts. undone has the verdicts on work that are known, and gains the rest.
func amongLosses(
	ctx context.Context, repository git.Git, base string, losses map[string]journal.Loss, undone map[string]bool,
) (_ map[string]Revert, err error) {
	reverts := map[string]Revert{}
	if len(losses) == 0 {
		return reverts, nil
	}
	tree := history.Scan(repository.Dir)
	for file, loss := range losses {
		revert, events, whole := inRecords(tree, file, loss)
		if !whole {
			continue
		}
		work := &work{repository: repository, journal: file, removal: loss.Commit, base: base}
		key := fmt.Sprint(file, " ", loss.Commit, " ", len(events))
		if _, known := undone[key]; !known {
			undone[key], err = work.isUndone(ctx, events)
			if err != nil {
				return nil, err
			}
		}
		if !undone[key] {
			continue
		}
		if base != "" {
			revert.Rounds = mergedRounds(events)
			revert.Renamed, err = work.renamed(ctx, base, work.paths)
			if err != nil {
				return nil, err
			}
		}
		reverts[file] = revert
	}
	return reverts, nil
}

func mergedRounds(events []store.Event) []provenance.Round {
	change := store.Change{ID: store.History{Events: events}.Name()}
	var rounds []provenance.Round
	seen := map[string]bool{"": true}
	for _, event := range events {
		if !seen[event.Package] {
			seen[event.Package] = true
			rounds = append(rounds, provenance.Rounds(store.Package{Change: change, ID: event.Package}, events)...)
		}
	}
	return lists.Filter(rounds, provenance.Round.Done)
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
