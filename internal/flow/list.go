package flow

import (
	"context"
	"path"
	"slices"

	"dotclaude/internal/text/natural"
	"dotclaude/store"
	"dotclaude/store/db"
)

// Listed is one change in the list of all.
type Listed struct {
	// ID is the name of its folder, so an archived change's starts with the date.
	ID       string `json:"id"`
	Archived bool   `json:"archived"`
	Size     string `json:"size"`
	Status   string `json:"status"`
	States   Counts `json:"states"`
	// Problem is a line of its journal that cannot be read.
	Problem string `json:"problem,omitempty"`
	Name    string `json:"name"`
	Absent  bool   `json:"absent,omitempty"`
}

// List returns the unarchived changes, then the archived. Only with all does it have those whose folder is absent.
func (f *Flow) List(ctx context.Context, all bool) ([]Listed, error) {
	changes, err := f.Store.Changes(ctx)
	if err != nil {
		return nil, err
	}
	counts, err := f.Counts(ctx)
	var open, archived []Listed
	for _, change := range changes {
		listed := Listed{ID: path.Base(change.Folder), Name: change.ID, Size: change.Size, Status: change.State, States: counts[change.Key]}
		if listed.Archived = change.State == store.Archived; listed.Archived {
			archived = append(archived, listed)
			continue
		}
		logs := f.logs(change)
		if faults := append(logs[0].Faults, logs[1].Faults...); len(faults) > 0 {
			listed.Problem = faults[0].Error()
		}
		if listed.Absent = !f.Project.Present(change); all || !listed.Absent {
			open = append(open, listed)
		}
	}
	byID := func(a, b Listed) int { return natural.Compare(a.ID, b.ID) }
	slices.SortFunc(open, byID)
	slices.SortFunc(archived, byID)
	return append(append([]Listed{}, open...), archived...), err
}

// Counts counts the packages of every change, by its key.
func (f *Flow) Counts(ctx context.Context) (map[int64]Counts, error) {
	counts := map[int64]Counts{}
	err := f.Store.View(ctx, func(q *db.Queries) error {
		rows, err := q.PackageCounts(ctx)
		for _, row := range rows {
			of := counts[row.Change]
			*of.Of(row.State) = int(row.Count)
			counts[row.Change] = of
		}
		return err
	})
	return counts, err
}
