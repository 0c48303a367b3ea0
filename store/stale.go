package store

import (
	"context"
	"maps"

	"dotclaude/store/db"
)

// The first release gave a forked subject the last wording of either side, so a store that it has synced can have
// rows that differ from the wording in force. An import corrects them. Until then no move may build on them.

// CheckWording returns a [*Refused] with [CodeUnsynced] if the store has the change's spec, or one of its briefs, from
// the side of a fork that lost. The first release could leave it so. [Store.Import] corrects that, even with no new
// event. For a change without a fork it costs one small query.
func (s *Store) CheckWording(ctx context.Context, change Change) error {
	return s.explain(checkWording(ctx, s.queries, change))
}

func checkWording(ctx context.Context, q *db.Queries, change Change) error {
	subjects, err := readIfForked(ctx, q, change)
	if err != nil || subjects == nil {
		return err
	}
	stale, err := staleBriefs(ctx, q, change, subjects)
	if err != nil {
		return err
	}
	if len(stale) > 0 {
		return refuseStale(stale[0].Ref())
	}
	rows, err := q.RequirementsOfChange(ctx, change.Key)
	if err != nil || !subjects[""].forked() {
		return err
	}
	stored := map[int64]string{}
	for _, row := range rows {
		stored[row.Number] = row.Digest
	}
	inForce := map[int64]string{}
	for _, requirement := range specInForce(subjects).Requirements {
		inForce[requirement.Number] = requirement.Digest
	}
	if !maps.Equal(stored, inForce) {
		return refuseStale(change.ID)
	}
	return nil
}

func refuseStale(subject string) error {
	message := "the store has the wording of " + subject + " from the wrong side of a fork"
	return CodeUnsynced.Refuse(message, "dotclaude sync")
}

// readIfForked returns the subjects of a change, or nil if none of them has a fork.
func readIfForked(ctx context.Context, q *db.Queries, change Change) (map[string]subjectHistory, error) {
	forked, err := q.ChangeHasFork(ctx, change.Key)
	if err != nil || !forked {
		return nil, err
	}
	return readSubjects(ctx, q, change.Key)
}

// staleBriefs returns the packages whose stored brief asks for other work than the one in force, each with the latter.
func staleBriefs(
	ctx context.Context, q *db.Queries, change Change, subjects map[string]subjectHistory,
) ([]Package, error) {
	packages, err := packagesOf(ctx, q, change)
	var stale []Package
	for _, pkg := range packages {
		history := subjects[subjectOf(Event{Package: pkg.ID})]
		if !history.forked() {
			continue
		}
		if brief := briefInForce(history, subjects[""]); !pkg.sameWork(brief) {
			pkg.Brief = brief
			stale = append(stale, pkg)
		}
	}
	return stale, err
}

// correctBriefs stores the briefs that are in force.
func (t *tx) correctBriefs(ctx context.Context, change Change) error {
	subjects, err := readIfForked(ctx, t.Queries, change)
	if err != nil || subjects == nil {
		return err
	}
	stale, err := staleBriefs(ctx, t.Queries, change, subjects)
	if err != nil {
		return err
	}
	for _, pkg := range stale {
		history := subjects[subjectOf(Event{Package: pkg.ID})]
		if err := t.definePackage(ctx, change, history.events, pkg.Brief, true); err != nil {
			return err
		}
	}
	return nil
}

// checkBrief is checkWording for the move of one package.
func (t *tx) checkBrief(ctx context.Context, pkg packageMove) error {
	if !pkg.history.forked() {
		return nil
	}
	change, err := historyOf(ctx, t.Queries, pkg.Change.Key, "")
	if err != nil || pkg.sameWork(briefInForce(pkg.history, change)) {
		return err
	}
	return refuseStale(pkg.Ref())
}
