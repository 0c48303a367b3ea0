package flow

import (
	"context"
	"fmt"
	"path/filepath"

	"dotclaude/internal/sys/git"
	"dotclaude/internal/sys/lists"
	"dotclaude/internal/sys/textfile"
	"dotclaude/store"
)

// JournalFaults compares every journal with the store.
func (f *Flow) JournalFaults(ctx context.Context) ([]store.Refusal, error) {
	var reasons []store.Refusal
	add := func(format string, args ...any) {
		reasons = append(reasons, store.Refusal{Code: "unsynced", Message: fmt.Sprintf(format, args...), Fix: "dotclaude sync"})
	}
	unknown, err := f.UnknownJournals(ctx)
	if err != nil {
		return nil, err
	}
	for _, file := range unknown {
		add("%s holds a change that the store lacks", file)
	}
	changes, err := f.Store.Changes(ctx)
	for _, change := range changes {
		state, err := f.JournalState(ctx, change)
		if err != nil {
			return nil, err
		}
		reasons = append(reasons, refusalsAt("bad-file", state.Faults, "mend the line, then run: dotclaude sync")...)
		if state.Ahead != "" {
			add("%s holds events that the store lacks", state.Ahead)
		}
		if state.Behind == 0 || !f.exportable(change) {
			continue
		}
		lacking, err := f.unexported(ctx, change, false)
		if err != nil {
			return nil, err
		}
		if len(lacking) > 0 {
			add("%s lacks %d of the store's events", journalFile(change), len(lacking))
		}
	}
	return reasons, err
}

// exportable reports whether the change is checked out. If it lives on another branch, a new journal
// here would be in git's way.
func (f *Flow) exportable(change store.Change) bool {
	return textfile.Exists(filepath.Join(f.Project.Home(change), journalFile(change))) || f.hasFolderAs(change, change.ID) || f.HalfArchived(change)
}

// UnfinishedMoves finds the archives, renames and merges that were interrupted between the store and the files.
func (f *Flow) UnfinishedMoves(ctx context.Context) ([]store.Refusal, error) {
	var reasons []store.Refusal
	changes, err := f.Store.Changes(ctx)
	for _, change := range changes {
		if f.HalfArchived(change) {
			reasons = append(reasons, store.Refusal{Message: change.ID + " is archived, but its folder has not moved", Fix: cli + "archive " + change.ID})
		}
		if former, err := f.halfRenamed(ctx, change); err != nil {
			return nil, err
		} else if former != "" {
			reasons = append(reasons, store.Refusal{Message: change.ID + " is renamed, but its folder has not moved", Fix: cli + "rename " + former + " " + change.ID})
		}
		if !change.Open() {
			continue
		}
		packages, err := f.Store.Packages(ctx, change)
		if err != nil {
			return nil, err
		}
		for _, pkg := range lists.Filter(packages, func(p store.Package) bool { return p.State == store.Approved }) {
			past, err := f.pastOf(ctx, pkg)
			if err != nil {
				return nil, err
			}
			// A commit that this clone lacks is not merged here.
			if merged, _ := git.In(f.Project.Home(change)).IsAncestor(ctx, past.verified.SHA, "HEAD"); merged && !past.verified.InPlace {
				reasons = append(reasons, store.Refusal{Message: pkg.Ref() + " is merged, but not recorded as done", Fix: pkg.Next()})
			}
		}
	}
	return reasons, err
}
