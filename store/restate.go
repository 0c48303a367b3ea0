package store

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	"dotclaude/internal/sys/lists"
	"dotclaude/store/db"
)

// Restatement says a change again under another name, with other numbers, or on another base. Unlike a
// revision it asks for no new work: every state stays, and each package covers what it covered.
type Restatement struct {
	Change Change
	// Move is rename, renumber or rebase.
	Move, Note string
	// Name and Folder, if set, are the change's new ones.
	Name, Folder string
	// Numbers maps old requirement numbers to new.
	Numbers map[int64]int64
	// Requirement, if set, gives a stored requirement its new wording. Its number is still the old one.
	Requirement func(Requirement) Requirement
	// Digests maps the old digest of each rewritten file to the new. Texts holds the new prose, by digest.
	Digests, Texts map[string]string
}

// Restate records the restatements in one transaction, and returns the events of all.
func (s *Store) Restate(ctx context.Context, restatements ...Restatement) ([]Event, error) {
	return s.move(ctx, func(t *tx) error {
		for _, r := range restatements {
			before := len(t.events)
			if err := t.restate(ctx, r); err != nil {
				return err
			}
			for _, event := range t.events[before:] {
				if err := t.keepTexts(ctx, event, r.Texts); err != nil {
					return err
				}
			}
		}
		return nil
	})
}

func (t *tx) restate(ctx context.Context, r Restatement) error {
	change := r.Change
	if err := t.gateChange(ctx, &change, r.Move); err != nil {
		return err
	}
	if r.Name != "" {
		if err := t.rename(ctx, change, r); err != nil {
			return err
		}
	}
	spec, reworded, err := t.restateSpec(ctx, change, r)
	if err != nil {
		return err
	}
	event := Event{Move: r.Move, State: change.State, Note: r.Note, Detail: Detail{Name: r.Name, Renumbered: r.Numbers, Spec: &spec}}
	if change.State == Archived {
		event.Folder = r.Folder
	}
	if err := t.moveChange(ctx, &change, event); err != nil {
		return err
	}
	packages, err := packagesOf(ctx, t.Queries, change)
	for _, pkg := range packages {
		brief := r.brief(pkg.Brief, reworded)
		if brief.Digest == pkg.Digest && slices.Equal(brief.Satisfies, pkg.Satisfies) && maps.Equal(brief.Covers, pkg.Covers) {
			continue
		}
		if err := t.setBrief(ctx, change.Key, pkg.ID, brief, "{}", true); err != nil {
			return err
		}
		if _, err := t.movePackage(ctx, &pkg, Event{Move: "revise", State: pkg.State, Note: r.Note, Detail: Detail{Brief: &brief}}); err != nil {
			return err
		}
	}
	return err
}

func (t *tx) rename(ctx context.Context, change Change, r Restatement) error {
	taken, err := t.ChangesByID(ctx, r.Name)
	if err != nil {
		return err
	}
	for _, other := range taken {
		if other.Key != change.Key {
			return Refuse(Refusal{
				Code: "duplicate-change", Message: fmt.Sprintf("the change %s exists and is %s", other.ID, other.State), Fix: cli + "rename " + change.ID + " <another id>",
			})
		}
	}
	return t.ChangeSetPlace(ctx, db.ChangeSetPlaceParams{Key: change.Key, ID: r.Name, Folder: r.Folder, Home: change.Home})
}

// restateSpec writes the change's new spec. reworded has each new digest, by the old id and digest.
func (t *tx) restateSpec(ctx context.Context, change Change, r Restatement) (spec Spec, reworded map[string]string, err error) {
	own, ownErr := t.EventsOfPackage(ctx, db.EventsOfPackageParams{Change: change.Key})
	rows, rowsErr := t.RequirementsOfChange(ctx, change.Key)
	if err := cmp.Or(ownErr, rowsErr); err != nil {
		return spec, nil, err
	}
	spec = *cmp.Or(latest(lists.Map(own, eventFrom), func(e Event) bool { return e.Spec != nil }).Spec, &Spec{})
	for file, digest := range spec.Digests {
		spec.Digests[file] = cmp.Or(r.Digests[digest], digest)
	}
	reworded = map[string]string{}
	for i, old := range spec.Requirements {
		next := old
		if i < len(rows) {
			next.File, next.Line = rows[i].File, int(rows[i].Line)
		}
		if r.Requirement != nil {
			next = r.Requirement(next)
		}
		next.Number = cmp.Or(r.Numbers[old.Number], old.Number)
		spec.Requirements[i], reworded[old.ID()+old.Digest] = next, next.Digest
	}
	return spec, reworded, t.setSpec(ctx, change.Key, spec)
}

func (r Restatement) brief(old Brief, reworded map[string]string) Brief {
	ids := map[string]string{}
	for from, to := range r.Numbers {
		ids[Requirement{Number: from}.ID()] = Requirement{Number: to}.ID()
	}
	brief := old
	brief.Digest = cmp.Or(r.Digests[old.Digest], old.Digest)
	brief.Satisfies = lists.Map(old.Satisfies, func(id string) string { return cmp.Or(ids[id], id) })
	brief.Covers = map[string]string{}
	for id, digest := range old.Covers {
		brief.Covers[cmp.Or(ids[id], id)] = cmp.Or(reworded[id+digest], digest)
	}
	return brief
}

// keepEvidence gives a revision that leaves a package verified or approved the evidence behind that
// state, without which it would be unproven.
func (t *tx) keepEvidence(ctx context.Context, pkg Package, event *Event) error {
	if event.Move != "revise" || (event.State != Verified && event.State != Approved) {
		return nil
	}
	row, err := t.PackageEvidence(ctx, db.PackageEvidenceParams{Change: pkg.Change.Key, ID: pkg.ID})
	if event.SHA = row.Sha; row.ExitCode.Valid {
		event.Verify = &Run{Command: row.Command, Exit: int(row.ExitCode.Int64)}
	}
	return err
}
