// Package assign hands a package to an agent, on any host: it makes the claim, and gathers and words the briefing.
package assign

import (
	"cmp"
	"context"

	"dotclaude/internal/agent/runs"
	"dotclaude/internal/checkout"
	"dotclaude/internal/flow"
	"dotclaude/internal/spec/workspace"
	"dotclaude/internal/view"
	"dotclaude/store"
)

// takenUp is the note of a claim on a package whose last agent is gone.
const takenUp = "taken up by a new agent"

// Assignment is all that an agent needs for its work on a package.
type Assignment struct {
	// Claimed says that the claim is recorded.
	Claimed bool
	Package view.Package
	// Folder is the change's folder. It need not be committed, so a worktree may lack it.
	Folder string
	// Head is the main checkout's commit. From is the one to start from: the tip of earlier work, or else Head.
	Head, From string
	// MergeFailed says that the earlier work passed alone, and failed when merged.
	MergeFailed bool
	// Unsaved is an earlier agent's worktree, if that has uncommitted changes.
	Unsaved string
	// Notes are the last few that people left on the package.
	Notes []string
}

// Claim claims the spawn's package and reserves its run, in one transaction. A doing package
// with no live run is taken up again. An error can come with an assignment that is Claimed.
func Claim(ctx context.Context, w *workspace.Workspace, spawn runs.Spawn) (Assignment, error) {
	pkg := spawn.Package
	// All is gathered first, so that nothing can fail between the claim and the agent's start.
	assignment, err := gather(ctx, w, pkg)
	if err != nil {
		return Assignment{}, err
	}
	request := flow.ImplementRequest{
		Reserve: func(tx *store.AgentTx) error { return runs.Reserve(ctx, tx, w.Project, spawn) },
	}
	if pkg.In(store.StateDoing) {
		request.Note = takenUp
	}
	result, err := flow.ImplementPackage(ctx, w, pkg, request)
	assignment.Claimed = len(result.Transitions) > 0
	return assignment, err
}

func gather(ctx context.Context, w *workspace.Workspace, pkg store.Package) (Assignment, error) {
	work, err := checkout.ReadWork(ctx, w, pkg)
	if err != nil {
		return Assignment{}, err
	}
	head, err := checkout.HeadOf(ctx, work.Home)
	if err != nil {
		return Assignment{}, err
	}
	shown, err := view.ShowPackage(ctx, w, pkg)
	if err != nil {
		return Assignment{}, err
	}
	a := Assignment{Package: shown, Folder: w.Folder(pkg.Change), Head: head.Commit, From: head.Commit}
	if pkg.In(store.StatePlanned) {
		return a, nil
	}
	earlier, err := work.Earlier(ctx, head.Commit)
	if err != nil {
		return Assignment{}, err
	}
	a.From = cmp.Or(earlier.Tip, head.Commit)
	a.Unsaved = earlier.Unsaved
	a.addPast(work.Lineage)
	return a, nil
}

func (a *Assignment) addPast(lineage []store.Event) {
	const notesKept = 3
	for _, event := range lineage {
		switch {
		case event.Is(store.MoveVerify):
			a.MergeFailed = a.MergeFailed && event.Failed()
		case event.Is(store.MoveMerge):
			a.MergeFailed = true
		case event.Note != "" && event.Note != takenUp:
			a.Notes = append(a.Notes, event.Note)
		}
	}
	a.Notes = a.Notes[max(0, len(a.Notes)-notesKept):]
}
