package view

import (
	"context"
	"fmt"
	"slices"

	"dotclaude/internal/spec/workspace"
	"dotclaude/internal/sys/lists"
	"dotclaude/internal/text/phrase"
	"dotclaude/internal/view/steps"
	"dotclaude/store"
)

// Ready returns the ids of the packages that the store would let be claimed now, all together. The warnings name those
// of them that the change's files or its journal stop.
func Ready(ctx context.Context, w *workspace.Workspace, change store.Change) (ids, warnings []string, err error) {
	progress, err := w.Store.Progress(ctx, change)
	if err != nil {
		return nil, nil, err
	}
	claimable, err := steps.Claimable(ctx, w, change, progress)
	ids = IDs(progress.Ready)
	free := IDs(claimable)
	stopped := lists.Filter(ids, func(id string) bool { return !slices.Contains(free, id) })
	return ids, cannotMove(change.ID, stopped), err
}

// cannotMove returns the warning for packages that are listed for a move which would be refused, if there are any.
func cannotMove(change string, ids []string) []string {
	if len(ids) == 0 {
		return nil
	}
	return []string{fmt.Sprintf("%s cannot move until the files of %s have passed the gate and its journal is synced",
		phrase.List(ids), change)}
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
