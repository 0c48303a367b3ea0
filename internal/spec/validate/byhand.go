package validate

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"dotclaude/internal/spec/living"
	"dotclaude/internal/spec/specfile"
	"dotclaude/internal/sys/lists"
	"dotclaude/internal/text/cmdline"
	"dotclaude/store"
)

// expectation is what the archived changes say that a living requirement is.
type expectation struct {
	// digest is empty if it is removed.
	digest, source string
	last           store.Delivery
	// rival is the change whose edit of the same text the last one did not see.
	rival string
	// conflict says that those two edits do not merge.
	conflict bool
	// unbuiltIn is the archived change that has the living text and did not deliver it.
	unbuiltIn string
}

// editedByHand finds the living requirements that are not what the archived changes delivered. Each finding is keyed
// by the text found, so that a further edit is another finding. It also returns the numbers that were delivered.
func (v *validation) editedByHand(ctx context.Context) (found []finding, delivered map[int64]bool, err error) {
	all, err := v.w.Store.Deliveries(ctx)
	if err != nil {
		return nil, nil, err
	}
	delivered = map[int64]bool{}
	deliveries := map[int64][]store.Delivery{}
	for _, d := range all {
		deliveries[d.Number] = append(deliveries[d.Number], d)
		delivered[d.Number] = true
	}
	texts := map[int64][]store.Requirement{}
	for _, r := range v.living.Requirements {
		texts[r.Number] = append(texts[r.Number], r)
		if !delivered[r.Number] {
			cause := r.ID() + " is in the living specs, but no archived change delivered it"
			found = append(found, byHand(r, cause, "take it out, and add it through a change"))
		}
	}
	for number, ofNumber := range deliveries {
		additions := lists.Filter(ofNumber, func(d store.Delivery) bool { return d.Base == "" })
		if len(texts[number]) > 1 || len(additions) > 1 {
			continue // a clash, which has its own finding
		}
		want, err := v.replay(ctx, ofNumber)
		if err != nil {
			return nil, nil, err
		}
		now := store.Requirement{Number: number, File: specfile.LivingFile(want.last.Capability)}
		if len(texts[number]) > 0 {
			now = texts[number][0]
		}
		if now.Digest == want.digest && !want.conflict {
			continue
		}
		want.unbuiltIn, err = v.archivedUnbuilt(ctx, now, ofNumber)
		if err != nil {
			return nil, nil, err
		}
		found = append(found, want.explain(now))
	}
	return found, delivered, nil
}

// archivedUnbuilt names the archived change whose gate passed a text that no change delivered, if there is one.
func (v *validation) archivedUnbuilt(
	ctx context.Context, text store.Requirement, deliveries []store.Delivery,
) (string, error) {
	if slices.ContainsFunc(deliveries, func(d store.Delivery) bool { return d.Digest == text.Digest }) {
		return "", nil
	}
	changes, err := v.w.Store.ChangesWith(ctx, text.Number)
	if err != nil {
		return "", err
	}
	isText := func(r store.Requirement) bool {
		return r.Number == text.Number && r.Digest == text.Digest && r.Base != r.Digest
	}
	hasText := func(e store.Event) bool { return e.Spec != nil && slices.ContainsFunc(e.Spec.Requirements, isText) }
	for _, change := range lists.Filter(changes, func(c store.Change) bool { return c.In(store.StateArchived) }) {
		events, err := v.w.Store.Events(ctx, change)
		if err != nil {
			return "", err
		}
		if slices.ContainsFunc(events, hasText) {
			return change.ID, nil
		}
	}
	return "", nil
}

func byHand(r store.Requirement, cause, fix string) finding {
	return finding{CodeEditedByHand.At(r.File, r.Line, cause, fix), r.ID() + r.Digest}
}

func retireInstead(r store.Requirement) string {
	retire := cmdline.Spec("amend", "<change>", r.ID(), "--remove --reason <why>")
	return "restore it, and retire it with `" + retire + "`"
}

func (e expectation) explain(now store.Requirement) finding {
	id := now.ID()
	change := e.last.ChangeID
	amend := "`" + cmdline.Spec("amend", "<change>", id) + "`"
	switch {
	case e.rival != "":
		cause := fmt.Sprintf("%s and %s both amended %s from the same text, and this is no clean merge of the two",
			e.rival, change, id)
		return byHand(now, cause, "take the text that has both edits through a new change, with "+amend)
	case e.unbuiltIn != "":
		cause := fmt.Sprintf("%s has a wording from %s that no package delivered", id, e.unbuiltIn)
		return byHand(now, cause, "put back the text that "+change+" delivered, or build this one with "+amend)
	case now.Digest == "":
		return byHand(now, fmt.Sprintf("%s, which %s delivered, was deleted by hand", id, change), retireInstead(now))
	case e.digest == "":
		cause := fmt.Sprintf("%s, which %s removed, was put back by hand", id, change)
		return byHand(now, cause, "take it out, and add it through a change under a new number")
	}
	cause := fmt.Sprintf("%s was changed by hand: it is not the text that %s delivered", id, change)
	return byHand(now, cause, "undo the edit, and make it with "+amend)
}

// replay follows one requirement through its deliveries. Two that started from one text were archived on
// different branches, and git has to have kept both edits.
func (v *validation) replay(ctx context.Context, deliveries []store.Delivery) (expectation, error) {
	var expected expectation
	seen := map[string]bool{"": true}
	left := slices.Clone(deliveries)
	for len(left) > 0 {
		// Clocks differ between clones, so a text goes before the amendment that started from it, whatever their times.
		i := 0
		if base := left[0].Base; !seen[base] {
			i = max(0, slices.IndexFunc(left, func(d store.Delivery) bool { return d.Digest == base && seen[d.Base] }))
		}
		d := left[i]
		left = slices.Delete(left, i, i+1)

		next := expectation{last: d}
		if !d.Removes {
			next.digest = d.Digest
		}
		missedAnEdit := d.Base != "" && seen[d.Base] && d.Base != expected.digest && d.Base != expected.last.Digest
		if missedAnEdit && !expected.conflict && next.digest != expected.digest {
			var err error
			next, err = v.mergeDeliveries(ctx, expected, d)
			if err != nil {
				return expected, err
			}
		}
		expected = next
		for _, digest := range []string{d.Base, d.Digest, next.digest} {
			seen[digest] = true
		}
	}
	return expected, nil
}

func (v *validation) mergeDeliveries(ctx context.Context, before expectation, d store.Delivery) (expectation, error) {
	merged := expectation{last: d, rival: before.last.ChangeID, conflict: true}
	if before.digest == "" || d.Removes {
		return merged, nil
	}
	ourFiles, err := v.filesOf(ctx, d)
	if err != nil {
		return merged, err
	}
	theirFiles, err := v.filesOf(ctx, before.last)
	if err != nil {
		return merged, err
	}
	ours, _ := specfile.Find(ourFiles.Requirements, d.Number)
	base, _ := specfile.Find(ourFiles.Bases, d.Number)
	theirs, _ := specfile.Find(theirFiles.Requirements, d.Number)
	sides := living.Sides{Ours: ours.Source, Base: base.Source, Theirs: cmp.Or(before.source, theirs.Source)}
	text, clean, err := living.Merge(ctx, sides)
	if err != nil {
		return merged, err
	}
	if parsed := specfile.RequirementsIn("", text); clean && len(parsed) == 1 {
		return expectation{digest: parsed[0].Digest, source: text, last: d, rival: merged.rival}, nil
	}
	return merged, nil
}

func (v *validation) filesOf(ctx context.Context, d store.Delivery) (*specfile.Change, error) {
	change, err := v.w.Store.Reread(ctx, store.Change{Key: d.Change})
	if err != nil {
		return nil, err
	}
	return v.w.Files(change), nil
}
