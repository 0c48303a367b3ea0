package workspace

import (
	"context"
	"slices"

	"dotclaude/internal/spec/journal"
	"dotclaude/internal/sys/git"
	"dotclaude/store"
)

// GoesOnElsewhere reports whether the journal lags because another branch, or a stash, has more of it. git will
// bring those lines together with the files that they speak of, and a copy of them would be in its way.
func (w *Workspace) GoesOnElsewhere(ctx context.Context, change store.Change) (bool, error) {
	state, err := w.JournalState(ctx, change)
	if err != nil {
		return false, err
	}
	return w.goesOnElsewhere(ctx, change, state)
}

func (w *Workspace) goesOnElsewhere(ctx context.Context, change store.Change, seen JournalState) (bool, error) {
	if seen.Behind == 0 || !w.CheckedOut(change) {
		return false, nil
	}
	repository := git.In(w.Project.Home(change))
	head, err := repository.Commit(ctx, "HEAD")
	if err != nil || head == "" {
		return false, err
	}
	lines, err := repository.ChangedLines(ctx,
		"log", "--full-history", "--diff-merges=first-parent", "--all", "^"+head, "--", JournalFile(change))
	if err != nil {
		return false, err
	}
	ids, err := w.Store.EventIDs(ctx, change)
	return slices.ContainsFunc(lines, func(line git.Line) bool {
		event, ok := journal.EventIn(line.Text)
		return ok && line.Added && !seen.file.Has(event.ID) && slices.Contains(ids, event.ID)
	}), err
}

// CompleteJournal appends what an interrupted move left out of the change's journal, and counts it.
func (w *Workspace) CompleteJournal(ctx context.Context, change store.Change) (int, error) {
	state, err := w.JournalState(ctx, change)
	if err != nil || state.Behind == 0 {
		return 0, err
	}
	elsewhere, err := w.goesOnElsewhere(ctx, change, state)
	if err != nil || elsewhere {
		return 0, err
	}
	count, err := w.Export(ctx, change, state, nil)
	if err != nil {
		return count, Unwritten(change, nil, "its journal", err)
	}
	return count, nil
}
