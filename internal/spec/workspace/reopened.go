package workspace

import (
	"context"
	"path/filepath"
	"slices"

	"dotclaude/internal/project"
	"dotclaude/internal/sys/lists"
	"dotclaude/internal/sys/textfile"
	"dotclaude/internal/text/cmdline"
	"dotclaude/store"
)

// giveUpReopen is the cure for a reopen that is not wanted. The store deletes no history, so it takes a new store.
const giveUpReopen = "to give the reopen up, run: " + cmdline.Rebuild

// LacksReopen reports whether the store has taken the change out of the archive, by a reopen of which this checkout has
// neither the event nor the files. It was made on another branch, which may be gone, or cut off before it wrote
// anything. Nothing of the change is exported meanwhile, since the journal would contradict the living specs.
func (w *Workspace) LacksReopen(ctx context.Context, change store.Change, seen JournalState) (bool, error) {
	if seen.Behind == 0 || !w.CheckedOut(change) {
		return false, nil
	}
	events, err := w.Store.Events(ctx, change)
	if err != nil {
		return false, err
	}
	own := lists.Filter(events, func(e store.Event) bool { return e.Package == "" })
	journaled := lists.Filter(own, func(e store.Event) bool { return seen.file.Has(e.ID) })
	reopen, found := lists.Find(own, func(e store.Event) bool { return e.Is(store.MoveReopen) && !seen.file.Has(e.ID) })
	if !found {
		return false, nil
	}
	isRival := func(e store.Event) bool { return e.Is(store.MoveReopen) && e.Seq == reopen.Seq }
	if slices.ContainsFunc(journaled, isRival) {
		return true, nil // the files are those of another reopen of the same archive
	}
	places := func(e store.Event) bool { return e.Folder != "" || e.Is(store.MoveReopen) }
	placed, found := lists.FindLast(journaled, places)
	if !found {
		// An imported archive has no event that names its folder.
		left, err := w.HalfReopened(ctx, change)
		return left != "", err
	}
	folder := filepath.Join(w.Project.Home(change), project.ChangesDir, placed.Folder)
	return placed.Folder != "" && textfile.Exists(folder), nil
}

// CheckReopen refuses a change whose reopen this checkout lacks.
func (w *Workspace) CheckReopen(ctx context.Context, change store.Change, seen JournalState) error {
	lacks, err := w.LacksReopen(ctx, change, seen)
	if err != nil || !lacks {
		return err
	}
	left, err := w.HalfReopened(ctx, change)
	if err != nil {
		return err
	}
	fix := "switch to the branch that has the reopen; "
	if left != "" {
		fix += "to finish it here, run `" + cmdline.Spec("reopen", change.ID, `--reason "<why>"`) + "`; "
	}
	return store.CodeWrongState.Refuse(change.ID+" was reopened, but not in this checkout", fix+giveUpReopen)
}

// CheckAbandonedReopen is CheckReopen for a reopen that no branch or stash has either.
func (w *Workspace) CheckAbandonedReopen(ctx context.Context, change store.Change) error {
	state, err := w.JournalState(ctx, change)
	if err != nil {
		return err
	}
	lacks, err := w.LacksReopen(ctx, change, state)
	if err != nil || !lacks {
		return err
	}
	elsewhere, err := w.goesOnElsewhere(ctx, change, state)
	if err != nil || elsewhere {
		return err
	}
	return w.CheckReopen(ctx, change, state)
}

// ExportReopen is Export for a reopen that is about to change the files. With the journal written first, a reopen that
// the journal lacks has touched none of them.
func (w *Workspace) ExportReopen(ctx context.Context, change store.Change, recorded []store.Event) error {
	_, err := w.export(ctx, change, JournalState{}, recorded)
	return err
}
