package view

import (
	"context"
	"slices"

	"dotclaude/internal/spec/workspace"
	"dotclaude/internal/view/steps"
	"dotclaude/store"
)

// Ready returns the ids of the packages that can all be claimed now.
func Ready(ctx context.Context, w *workspace.Workspace, change store.Change) ([]string, error) {
	progress, err := w.Store.Progress(ctx, change)
	if err != nil {
		return nil, err
	}
	ready, err := steps.Claimable(ctx, w, change, progress)
	return IDs(ready), err
}

// ToWorkOn returns the first package that can be claimed, or is claimed and has all its deps done. It is nil if
// there is none.
func ToWorkOn(ctx context.Context, w *workspace.Workspace, change store.Change) (*Package, error) {
	progress, err := w.Store.Progress(ctx, change)
	if err != nil || !change.Open() {
		return nil, err
	}
	siblings := indexByID(progress.Packages)
	for _, pkg := range progress.Packages {
		waits := slices.ContainsFunc(pkg.Deps, func(id string) bool { return !siblings.find(id).In(store.StateDone) })
		free := pkg.In(store.StatePlanned) && len(progress.Obstacles[pkg.ID]) == 0
		if !waits && (free || pkg.In(store.StateDoing)) {
			shown, err := ShowPackage(ctx, w, pkg)
			return &shown, err
		}
	}
	return nil, nil
}
