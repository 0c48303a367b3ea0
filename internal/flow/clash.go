package flow

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"dotclaude/internal/spec/specfile"
	"dotclaude/internal/sys/lists"
	"dotclaude/store"
	"dotclaude/store/db"
)

// clash is a requirement that a change adds under a number which another change adds too.
type clash struct {
	store.Requirement
	change, other store.Change
}

// clashes returns each clash once from either side, leaving out a side whose files are not here.
func (f *Flow) clashes(ctx context.Context) ([]clash, error) {
	var rows []db.NumberClashesRow
	err := f.Store.View(ctx, func(q *db.Queries) (err error) {
		rows, err = q.NumberClashes(ctx)
		return err
	})
	if err != nil || len(rows) == 0 {
		return nil, err
	}
	all, err := f.Store.Changes(ctx)
	changes, read := map[int64]store.Change{}, map[int64][]specfile.Requirement{}
	for _, change := range all {
		changes[change.Key] = change
	}
	added := func(key, number int64) (specfile.Requirement, bool) {
		if _, ok := read[key]; !ok {
			read[key] = lists.Filter(f.files(changes[key]).Requirements, func(r specfile.Requirement) bool { return r.Base == "" })
		}
		return specfile.Find(read[key], number)
	}
	var found []clash
	for _, row := range rows {
		mine, here := added(row.Change, row.Number)
		// A draft's author may have picked another number since it was recorded.
		if _, theirs := added(row.Other, row.Number); here && (theirs || changes[row.Other].State != store.Draft) {
			found = append(found, clash{mine.Requirement, changes[row.Change], changes[row.Other]})
		}
	}
	return found, err
}

// namedClashes words each clash once, from the side that should give way. All clones pick the same side.
func (f *Flow) namedClashes(ctx context.Context, wanted func(clash) bool) ([]store.Refusal, error) {
	found, err := f.clashes(ctx)
	progress := []string{store.Draft, store.Specified, store.Planned, store.Implementing, store.Accepted, store.Archived}
	var reasons []store.Refusal
	for _, c := range lists.Filter(found, wanted) {
		order := cmp.Or(cmp.Compare(slices.Index(progress, c.change.State), slices.Index(progress, c.other.State)), strings.Compare(c.other.ID, c.change.ID))
		if order < 0 {
			cause := fmt.Sprintf("%s of %s is also used by the change %s", c.ID(), c.change.ID, c.other.ID)
			reasons = append(reasons, store.RefusalAt("duplicate-requirement", c.File, c.Line, cause, cli+"renumber "+c.change.ID))
		}
	}
	return reasons, err
}

// sharedFolders names the changes that a merge has put in one folder.
func sharedFolders(histories []store.History) (reasons []store.Refusal) {
	journals := map[string]string{}
	for _, h := range histories {
		if other, taken := journals[h.Folder]; taken && h.Folder != "" {
			reason := nameClash(store.Change{ID: h.ID, Journal: other}, store.Change{Journal: h.Journal})
			reason.Fix = "undo the merge (`git merge --abort`), commit the result of `" + reason.Fix + "`, and merge again"
			reasons = append(reasons, reason)
		}
		journals[h.Folder] = h.Journal
	}
	return reasons
}
