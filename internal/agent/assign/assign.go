// Package assign hands a package to an agent, on any host: it makes the claim, and gathers and words the briefing.
package assign

import (
	"context"
	"slices"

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
	Change  Change
	checkout.Origin
	// Notes are the last few that people left on the package.
	Notes []string
	// Warnings are for whoever starts the agent: those of the claim, and those of the origin.
	Warnings []string
}

// Claim claims the spawn's package and reserves its run, in one transaction. A doing package
// with no live run is taken up again. One whose command failed needs a decision; for any other that is empty.
// An error can come with an assignment that is Claimed.
func Claim(ctx context.Context, w *workspace.Workspace, spawn runs.Spawn, decision store.Decision) (Assignment, error) {
	pkg := spawn.Package
	// All is gathered first, so that nothing can fail between the claim and the agent's start.
	assignment, err := gather(ctx, w, pkg)
	if err != nil {
		return Assignment{}, err
	}
	request := flow.ImplementRequest{
		Decision: string(decision),
		Reserve:  func(tx *store.AgentTx) error { return runs.Reserve(ctx, tx, w.Project, spawn) },
	}
	if pkg.In(store.StateDoing) {
		request.Note = takenUp
	}
	result, err := flow.ImplementPackage(ctx, w, pkg, request)
	assignment.Claimed = len(result.Transitions) > 0
	assignment.Warnings = slices.Concat(result.Warnings, assignment.Origin.Warnings)
	return assignment, err
}

func gather(ctx context.Context, w *workspace.Workspace, pkg store.Package) (Assignment, error) {
	work, err := checkout.ReadWork(ctx, w, pkg)
	if err != nil {
		return Assignment{}, err
	}
	a := Assignment{Notes: lastNotes(work.Lineage)}
	a.Origin, err = work.Origin(ctx)
	if err != nil {
		return Assignment{}, err
	}
	a.Package, err = view.ShowPackage(ctx, w, pkg)
	if err != nil {
		return Assignment{}, err
	}
	a.Change, err = readChange(ctx, w, work)
	return a, err
}

func lastNotes(lineage []store.Event) []string {
	const kept = 3
	var notes []string
	for _, event := range lineage {
		if isOwnNote(event.Note) && !event.Is(store.MoveVerify) && !event.Is(store.MoveMerge) {
			notes = append(notes, event.Note)
		}
	}
	return notes[max(0, len(notes)-kept):]
}
