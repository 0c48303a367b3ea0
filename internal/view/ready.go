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
// of them that the change's files or its journal stop, and what is left to other clones.
func Ready(ctx context.Context, w *workspace.Workspace, change store.Change) (ids, warnings []string, err error) {
	facts, err := steps.ReadProgress(ctx, w, change)
	if err != nil {
		return nil, nil, err
	}
	progress := facts.Progress
	claimable, err := steps.Claimable(ctx, w, change, progress)
	ids = IDs(progress.Ready)
	free := IDs(claimable)
	stopped := lists.Filter(ids, func(id string) bool { return !slices.Contains(free, id) })
	return ids, append(cannotMove(change.ID, stopped), leftToOthers(w, facts)...), err
}

// leftToOthers returns the warnings of a project with a team: what other clones keep from being ready, and how old
// that news is.
func leftToOthers(w *workspace.Workspace, facts steps.Facts) []string {
	if facts.News.Remote == "" {
		return nil
	}
	var warnings []string
	for _, pkg := range facts.Progress.Packages {
		if obstacle, found := facts.Elsewhere(pkg); found && pkg.In(store.StatePlanned) {
			warnings = append(warnings, pkg.ID+" is left out: "+obstacle.Message)
		}
	}
	return append(warnings, teamOf(facts.News, w.Project.Now()).Age)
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
	facts, err := steps.ReadProgress(ctx, w, change)
	if err != nil || !change.Open() {
		return nil, err
	}
	progress := facts.Progress
	siblings := indexByID(progress.Packages)
	for _, pkg := range progress.Packages {
		waits := slices.ContainsFunc(pkg.Deps, func(id string) bool { return !siblings.find(id).In(store.StateDone) })
		if !waits && pkg.In(store.StatePlanned, store.StateDoing) && len(progress.Obstacles[pkg.ID]) == 0 {
			shown, err := ShowPackage(ctx, w, pkg)
			return &shown, err
		}
	}
	return nil, nil
}
