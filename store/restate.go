package store

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
)

// Restatement says a change again under another name, with other numbers, or on another base. Unlike a
// revision it asks for no new work: every state stays, and each package covers what it covered.
type Restatement struct {
	Change Change
	// Move is [MoveRename], [MoveRenumber] or [MoveRebase].
	Move, Note string
	// Name and Folder, if set, are the change's new ones.
	Name, Folder string
	// Numbers maps old requirement numbers to new.
	Numbers map[int64]int64
	// Requirement, if set, gives a stored requirement its new wording. Its number is still the old one.
	Requirement func(Requirement) Requirement
	// Digests maps the old digest of each rewritten file to the new. Texts has the new prose, by digest.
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
	event := Event{Move: r.Move, Note: r.Note, Detail: Detail{Name: r.Name, Renumbered: r.Numbers}}
	if !event.restates() {
		return invalid("the move of a restatement is %q, and must be rename, renumber or rebase", r.Move)
	}
	change := r.Change
	if err := t.gateChange(ctx, &change, Move(r.Move)); err != nil {
		return err
	}
	if r.Name != "" {
		if err := t.rename(ctx, change, r); err != nil {
			return err
		}
	}
	spec, renamed, err := t.restateSpec(ctx, change, r)
	if err != nil {
		return err
	}
	event.State = change.State
	event.Spec = &spec
	if change.In(StateArchived) {
		event.Folder = r.Folder
	}
	if err := t.moveChange(ctx, &change, event); err != nil {
		return err
	}
	if err := t.restateBriefs(ctx, change, renamed, r.Note); err != nil {
		return err
	}
	return t.reprojectProofs(ctx, change.Key)
}

func (t *tx) rename(ctx context.Context, change Change, r Restatement) error {
	if r.Folder != "" {
		if err := checkFolder(r.Folder); err != nil {
			return err
		}
		change.Folder = r.Folder
	}
	taken, err := changesByID(ctx, t.Queries, r.Name)
	if err != nil {
		return err
	}
	for _, other := range taken {
		if other.Key != change.Key {
			message := fmt.Sprintf("the change %s exists and is %s", other.ID, other.State)
			return CodeDuplicateChange.Refuse(message, cli+"rename "+change.ID+" <another id>")
		}
	}
	change.ID = r.Name
	return t.setPlace(ctx, change)
}

// restateSpec writes the change's new spec. It also returns what that calls by another name.
func (t *tx) restateSpec(ctx context.Context, change Change, r Restatement) (Spec, renaming, error) {
	history, err := historyOf(ctx, t.Queries, change.Key, "")
	if err != nil {
		return Spec{}, renaming{}, err
	}
	rows, err := t.RequirementsOfChange(ctx, change.Key)
	if err != nil {
		return Spec{}, renaming{}, err
	}
	spec, err := readSpecInForce(ctx, t.Queries, change.Key, history)
	if err != nil {
		return Spec{}, renaming{}, err
	}
	renamed := newRenaming()
	maps.Copy(renamed.files, r.Digests)
	for file, digest := range spec.Digests {
		spec.Digests[file] = cmp.Or(r.Digests[digest], digest)
	}
	for i, old := range spec.Requirements {
		next := old
		if i < len(rows) {
			next.File = rows[i].File
			next.Line = int(rows[i].Line)
		}
		if r.Requirement != nil {
			next = r.Requirement(next)
		}
		next.Number = cmp.Or(r.Numbers[old.Number], old.Number)
		spec.Requirements[i] = next
		renamed.requirements[wordingOf(old)] = next
	}
	spec = spec.inChange(change.ID)
	renamed.numbers = r.Numbers
	return spec, renamed, t.setSpec(ctx, change.Key, spec)
}

// restateBriefs revises each brief that the restatement rewrites.
func (t *tx) restateBriefs(ctx context.Context, change Change, renamed renaming, note string) error {
	packages, err := packagesOf(ctx, t.Queries, change)
	if err != nil {
		return err
	}
	for _, pkg := range packages {
		brief := renamed.brief(pkg.Brief)
		sameRequirements := slices.Equal(brief.Satisfies, pkg.Satisfies) && maps.Equal(brief.Covers, pkg.Covers)
		if brief.Digest == pkg.Digest && sameRequirements {
			continue
		}
		if err := t.setBrief(ctx, change.Key, pkg.ID, brief, "{}", true); err != nil {
			return err
		}
		event := newEvent(MoveRevise, State(pkg.State))
		event.Note = note
		event.Brief = &brief
		if err := t.movePackage(ctx, pkg, event); err != nil {
			return err
		}
	}
	return nil
}
