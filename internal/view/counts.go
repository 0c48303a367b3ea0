package view

import (
	"context"

	"dotclaude/internal/spec/workspace"
	"dotclaude/store"
)

// Counts is how many packages are in each state.
type Counts struct {
	Planned  int `json:"planned,omitempty"`
	Doing    int `json:"doing,omitempty"`
	Verified int `json:"verified,omitempty"`
	Approved int `json:"approved,omitempty"`
	Done     int `json:"done,omitempty"`
	Blocked  int `json:"blocked,omitempty"`
	Canceled int `json:"canceled,omitempty"`
}

// PackageStates lists the states of a package, in the order in which they are shown.
func PackageStates() []store.State {
	return []store.State{
		store.StatePlanned, store.StateDoing, store.StateVerified, store.StateApproved,
		store.StateDone, store.StateBlocked, store.StateCanceled,
	}
}

func countsFrom(byState map[store.State]int) Counts {
	return Counts{
		Planned: byState[store.StatePlanned], Doing: byState[store.StateDoing],
		Verified: byState[store.StateVerified], Approved: byState[store.StateApproved],
		Done: byState[store.StateDone], Blocked: byState[store.StateBlocked], Canceled: byState[store.StateCanceled],
	}
}

// Of returns the count of one of PackageStates.
func (c Counts) Of(state store.State) int {
	switch state {
	case store.StatePlanned:
		return c.Planned
	case store.StateDoing:
		return c.Doing
	case store.StateVerified:
		return c.Verified
	case store.StateApproved:
		return c.Approved
	case store.StateDone:
		return c.Done
	case store.StateBlocked:
		return c.Blocked
	case store.StateCanceled:
		return c.Canceled
	}
	return 0
}

// Total leaves out the canceled packages.
func (c Counts) Total() int {
	return c.Planned + c.Doing + c.Verified + c.Approved + c.Done + c.Blocked
}

// Count counts packages by state.
func Count(packages []store.Package) Counts {
	byState := map[store.State]int{}
	for _, pkg := range packages {
		byState[store.State(pkg.State)]++
	}
	return countsFrom(byState)
}

// AllCounts counts the packages of every change, by its key.
func AllCounts(ctx context.Context, w *workspace.Workspace) (map[int64]Counts, error) {
	stored, err := w.Store.PackageCounts(ctx)
	counts := make(map[int64]Counts, len(stored))
	for key, byState := range stored {
		counts[key] = countsFrom(byState)
	}
	return counts, err
}
