package store

import (
	"context"
	"slices"

	"dotclaude/store/db"
)

// The first release takes in a journal of a later one without the fields that it does not know, such as a proof or a
// change's type. So an upgrade marks each imported event as abridged, until an import has met its line again.

// Abridged reports whether [Open] has just upgraded the store, and it has imported events from which the earlier
// release may have dropped the fields that it did not know. If so, [Store.Import] the journals again to restore them.
func (s *Store) Abridged(ctx context.Context) (bool, error) {
	if !s.upgraded {
		return false, nil
	}
	found, err := s.queries.AbridgedExists(ctx)
	return found, s.explain(err)
}

// restoreAbridged gives the change's abridged events the detail of their lines, in the store and in known.
// It reports whether any gained something.
func (t *tx) restoreAbridged(ctx context.Context, change Change, known, lines []Event) (restored bool, err error) {
	if t.schema < proofsSchema || len(known) == 0 {
		return false, nil
	}
	ids, err := t.AbridgedOfChange(ctx, change.Key)
	if err != nil || len(ids) == 0 {
		return false, err
	}
	details := map[string]Detail{}
	for _, line := range lines {
		details[line.ID] = line.Detail
	}
	for i, event := range known {
		detail, found := details[event.ID]
		// Only the events of later releases say which they follow, apart from the first of a subject.
		isLater := detail.After != "" || (detail.Spec != nil && detail.Spec.Type != "")
		if !found || !isLater || sameJSON(detail, event.Detail) || !slices.Contains(ids, event.ID) {
			continue
		}
		known[i].Detail = detail
		if err := known[i].CheckNames(); err != nil {
			return false, err
		}
		params := db.EventRestoreDetailParams{ID: event.ID, Detail: eventRow(change.Key, known[i]).Detail}
		if err := t.EventRestoreDetail(ctx, params); err != nil {
			return false, err
		}
		restored = true
	}
	met := slices.DeleteFunc(ids, func(id string) bool {
		_, found := details[id]
		return !found
	})
	return restored, t.AbridgedDelete(ctx, db.AbridgedDeleteParams{Change: change.Key, Ids: encodeList(met)})
}
