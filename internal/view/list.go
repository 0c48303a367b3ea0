package view

import (
	"context"
	"path"
	"slices"

	"dotclaude/internal/spec/workspace"
	"dotclaude/internal/text/natural"
	"dotclaude/store"
)

// Listed is one change in the list of all.
type Listed struct {
	// ID is the name of its folder, so an archived change's starts with the date.
	ID       string      `json:"id"`
	Archived bool        `json:"archived"`
	Size     string      `json:"size"`
	Status   store.State `json:"status"`
	States   Counts      `json:"states"`
	// Problem is a line of its journal that cannot be read.
	Problem string           `json:"problem,omitempty"`
	Name    string           `json:"name"`
	Absent  bool             `json:"absent,omitempty"`
	Type    store.ChangeType `json:"type"`
	// Reverted says that git has taken it back. Status is then the state that it had reached.
	Reverted bool `json:"reverted,omitempty"`
}

// List returns the unarchived changes, then the archived. Only with all does it have those that are reverted,
// or whose folder is absent.
func List(ctx context.Context, w *workspace.Workspace, all bool) ([]Listed, error) {
	changes, err := w.Store.Changes(ctx)
	if err != nil {
		return nil, err
	}
	counts, err := AllCounts(ctx, w)
	if err != nil {
		return nil, err
	}
	types, err := w.Store.Types(ctx)
	if err != nil {
		return nil, err
	}
	reverts, err := w.Reverts(ctx, changes...)
	if err != nil {
		return nil, err
	}
	unarchived := []Listed{}
	var archived []Listed
	for _, change := range changes {
		listed := Listed{
			ID: path.Base(change.Folder), Name: change.ID, Size: change.Size, Type: types[change.Key].OrDefault(),
			Status: store.State(change.State), States: counts[change.Key], Archived: change.In(store.StateArchived),
		}
		listed.Reverted = reverts[change.Origin] != ""
		if listed.Reverted && !all {
			continue
		}
		if listed.Archived || listed.Reverted {
			archived = append(archived, listed)
			continue
		}
		if faults := w.LogFaults(change); len(faults) > 0 {
			listed.Problem = faults[0].Error()
		}
		listed.Absent = !w.Project.Present(change)
		if all || !listed.Absent {
			unarchived = append(unarchived, listed)
		}
	}
	byID := func(a, b Listed) int { return natural.Compare(a.ID, b.ID) }
	slices.SortFunc(unarchived, byID)
	slices.SortFunc(archived, byID)
	return append(unarchived, archived...), nil
}
