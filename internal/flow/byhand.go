package flow

import (
	"context"
	"fmt"
	"slices"

	"dotclaude/internal/spec/specfile"
	"dotclaude/internal/sys/lists"
	"dotclaude/store"
	"dotclaude/store/db"
)

// delivery is one text that an archived change wrote into the living specs.
type delivery = db.RequirementsArchivedRow

// expectation is what the archived changes say that a living requirement is.
type expectation struct {
	// digest is empty if it is removed.
	digest, source string
	last           delivery
	// rival is the change whose edit of the same text the last one did not see, and conflict says that the two do not merge.
	rival    string
	conflict bool
}

// editedByHand finds the living requirements that are not what the archived changes delivered.
// Each finding is keyed by the text found, so that a further edit is another finding. It also returns the numbers that were delivered.
func (f *Flow) editedByHand(ctx context.Context, living specfile.Living) (found []finding, delivered map[int64]bool, err error) {
	var rows []delivery
	err = f.Store.View(ctx, func(q *db.Queries) (err error) {
		rows, err = q.RequirementsArchived(ctx)
		return err
	})
	if err != nil {
		return nil, nil, err
	}
	delivered = map[int64]bool{}
	deliveries, texts := map[int64][]delivery{}, map[int64][]store.Requirement{}
	for _, row := range rows {
		deliveries[row.Number], delivered[row.Number] = append(deliveries[row.Number], row), true
	}
	for _, r := range living.Requirements {
		if texts[r.Number] = append(texts[r.Number], r); len(deliveries[r.Number]) == 0 {
			found = append(found, byHand(r, r.ID()+" is in the living specs, but no archived change delivered it", "take it out, and add it through a change"))
		}
	}
	for number, line := range deliveries {
		if len(texts[number]) > 1 || len(lists.Filter(line, func(d delivery) bool { return d.Base == "" })) > 1 {
			continue // a clash, which has its own finding
		}
		want, err := f.replay(ctx, line)
		if err != nil {
			return nil, nil, err
		}
		now := store.Requirement{Number: number, File: specfile.LivingFile(want.last.Capability)}
		if len(texts[number]) > 0 {
			now = texts[number][0]
		}
		if now.Digest != want.digest || want.conflict {
			found = append(found, want.explain(now))
		}
	}
	return found, delivered, nil
}

func byHand(r store.Requirement, cause, fix string) finding {
	return finding{store.RefusalAt("edited-by-hand", r.File, r.Line, cause, fix), r.ID() + r.Digest}
}

func (e expectation) explain(now store.Requirement) finding {
	id, change := now.ID(), e.last.ChangeID
	switch {
	case e.rival != "":
		return byHand(now, fmt.Sprintf("%s and %s both amended %s from the same text, and this is no clean merge of the two", e.rival, change, id),
			fmt.Sprintf("take the text that has both edits through a new change, with `%samend <change> %s`", cli, id))
	case now.Digest == "":
		return byHand(now, fmt.Sprintf("%s, which %s delivered, was deleted by hand", id, change),
			fmt.Sprintf("restore it, and retire it with `%samend <change> %s --remove --reason <why>`", cli, id))
	case e.digest == "":
		return byHand(now, fmt.Sprintf("%s, which %s removed, was put back by hand", id, change), "take it out, and add it through a change under a new number")
	}
	return byHand(now, fmt.Sprintf("%s was changed by hand: it is not the text that %s delivered", id, change),
		fmt.Sprintf("undo the edit, and make it with `%samend <change> %s`", cli, id))
}

// replay follows one requirement through its deliveries. Two that started from one text were archived on
// different branches, and git has to have kept both edits.
func (f *Flow) replay(ctx context.Context, line []delivery) (e expectation, err error) {
	seen := map[string]bool{"": true}
	for line = slices.Clone(line); len(line) > 0; {
		// Clocks differ between clones, so a text goes before the amendment that started from it, whatever their times.
		i := 0
		if !seen[line[0].Base] {
			i = max(0, slices.IndexFunc(line, func(d delivery) bool { return d.Digest == line[0].Base && seen[d.Base] }))
		}
		d := line[i]
		line = slices.Delete(line, i, i+1)
		next := expectation{last: d}
		if d.Action != "remove" {
			next.digest = d.Digest
		}
		if d.Base != "" && seen[d.Base] && d.Base != e.digest && d.Base != e.last.Digest && !e.conflict && next.digest != e.digest {
			if next, err = f.mergeDeliveries(ctx, e, d); err != nil {
				return e, err
			}
		}
		e, seen[d.Base], seen[d.Digest], seen[next.digest] = next, true, true, true
	}
	return e, nil
}

func (f *Flow) mergeDeliveries(ctx context.Context, e expectation, d delivery) (expectation, error) {
	merged := expectation{last: d, rival: e.last.ChangeID, conflict: true}
	if e.digest == "" || d.Action == "remove" {
		return merged, nil
	}
	var sides [2]*specfile.Change
	for i, key := range []int64{d.Change, e.last.Change} {
		change, err := f.Store.Reread(ctx, store.Change{Key: key})
		if err != nil {
			return merged, err
		}
		sides[i] = f.files(change)
	}
	ours, _ := specfile.Find(sides[0].Requirements, d.Number)
	base, _ := specfile.Find(sides[0].Bases, d.Number)
	if theirs, _ := specfile.Find(sides[1].Requirements, d.Number); e.source == "" {
		e.source = theirs.Source
	}
	text, clean, err := mergeAmendment(ctx, false, ours.Source, base.Source, e.source)
	if parsed := specfile.RequirementsIn("", text); clean && len(parsed) == 1 {
		merged.digest, merged.source, merged.conflict = parsed[0].Digest, text, false
	}
	return merged, err
}
