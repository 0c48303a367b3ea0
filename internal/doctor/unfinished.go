package doctor

import (
	"context"
	"fmt"

	"dotclaude/internal/checkout"
	"dotclaude/internal/refusal"
	"dotclaude/internal/spec/workspace"
	"dotclaude/internal/sys/lists"
	"dotclaude/internal/text/cmdline"
	"dotclaude/store"
)

// journalFaults compares every journal with the store.
func journalFaults(ctx context.Context, w *workspace.Workspace) ([]store.Refusal, error) {
	unknown, err := w.UnknownJournals(ctx)
	if err != nil {
		return nil, err
	}
	reasons := lists.Map(unknown, func(file string) store.Refusal {
		return store.CodeUnsynced.Refusal(file+" holds a change that the store lacks", cmdline.Sync)
	})
	changes, err := w.Store.Changes(ctx)
	if err != nil {
		return nil, err
	}
	for _, change := range changes {
		state, err := w.JournalState(ctx, change)
		if err != nil {
			return nil, err
		}
		reasons = append(reasons, state.Refusals()...)
		lacking, err := w.Unexported(ctx, change, state)
		if err != nil {
			return nil, err
		}
		if lacking > 0 {
			message := fmt.Sprintf("%s lacks %d of the store's events", workspace.JournalFile(change), lacking)
			reasons = append(reasons, store.CodeUnsynced.Refusal(message, cmdline.Sync))
		}
	}
	return reasons, nil
}

// unfinishedMoves finds the archives, reopens, renames and merges that stopped between the store and the files.
func unfinishedMoves(ctx context.Context, w *workspace.Workspace) ([]store.Refusal, error) {
	changes, err := w.Store.Changes(ctx)
	if err != nil {
		return nil, err
	}
	var reasons []store.Refusal
	add := func(message, fix string) { reasons = append(reasons, store.Refusal{Message: message, Fix: fix}) }
	for _, change := range changes {
		abandoned, err := refusal.Split(w.CheckAbandonedReopen(ctx, change))
		if err != nil {
			return nil, err
		}
		if len(abandoned) > 0 {
			reasons = append(reasons, abandoned...)
			continue
		}
		left, err := w.HalfReopened(ctx, change)
		if err != nil {
			return nil, err
		}
		former, err := w.HalfRenamed(ctx, change)
		if err != nil {
			return nil, err
		}
		if former != "" || left != "" || w.HalfArchived(change) {
			elsewhere, err := w.GoesOnElsewhere(ctx, change)
			if err != nil {
				return nil, err
			}
			if elsewhere {
				continue
			}
		}
		if w.HalfArchived(change) {
			add(change.ID+" is archived, but its folder has not moved", cmdline.Spec("archive", change.ID))
		}
		if left != "" {
			add(change.ID+" is reopened, but its folder has not moved",
				cmdline.Spec("reopen", change.ID, `--reason "<why>"`))
		}
		if former != "" {
			add(change.ID+" is renamed, but its folder has not moved", cmdline.Spec("rename", former, change.ID))
		}
		merged, err := unrecordedMerges(ctx, w, change)
		if err != nil {
			return nil, err
		}
		for _, pkg := range merged {
			add(pkg.Ref()+" is merged, but not recorded as done", cmdline.Spec("merge", pkg.Ref()))
		}
	}
	return reasons, nil
}

func unrecordedMerges(ctx context.Context, w *workspace.Workspace, change store.Change) ([]store.Package, error) {
	if !change.Open() {
		return nil, nil
	}
	packages, err := w.Store.Packages(ctx, change)
	if err != nil {
		return nil, err
	}
	var unrecorded []store.Package
	for _, pkg := range lists.Filter(packages, func(p store.Package) bool { return p.In(store.StateApproved) }) {
		work, err := checkout.ReadWork(ctx, w, pkg)
		if err != nil {
			return nil, err
		}
		// A commit that this clone lacks is not merged here.
		merged, _ := work.Home.IsAncestor(ctx, work.Verified.SHA, "HEAD")
		if merged && !work.Verified.InPlace {
			unrecorded = append(unrecorded, pkg)
		}
	}
	return unrecorded, nil
}
