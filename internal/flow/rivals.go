package flow

import (
	"context"
	"slices"

	"dotclaude/internal/sys/lists"
	"dotclaude/store"
)

// warnOfAmendments tells the author of amendments what may stop their archive.
func (m *move) warnOfAmendments(ctx context.Context, requirements []store.Requirement, living store.Living) error {
	amendments := lists.Filter(requirements, func(r store.Requirement) bool { return r.Base != "" })
	if len(amendments) == 0 {
		return nil
	}
	stale, err := m.w.Store.StaleBases(ctx, m.change, living)
	if err != nil {
		return err
	}
	for _, reason := range stale {
		m.warn("%s; run: %s", reason.Message, reason.Fix)
	}
	for _, r := range amendments {
		if r.Base == r.Digest {
			m.warn("%s:%d: the amendment of %s changes nothing yet", r.File, r.Line, r.ID())
		}
	}
	return m.warnOfRivals(ctx, amendments)
}

// warnOfRivals names the other open changes that amend the same requirements.
func (m *move) warnOfRivals(ctx context.Context, amendments []store.Requirement) error {
	changes, err := m.w.Store.Changes(ctx)
	if err != nil {
		return err
	}
	for _, other := range changes {
		if !other.Open() || other.Key == m.change.Key || m.w.Project.Reverted(other) {
			continue
		}
		theirs, err := m.requirementsOf(ctx, other)
		if err != nil {
			return err
		}
		for _, r := range amendments {
			amendsSame := func(t store.Requirement) bool { return t.Number == r.Number && t.Base != "" }
			if slices.ContainsFunc(theirs, amendsSame) {
				m.warn("the open change %s also amends %s; whichever is archived second will need `amend --rebase`",
					other.ID, r.ID())
			}
		}
	}
	return nil
}

// requirementsOf returns what passed the change's gate or, for a draft, what its files have.
func (m *move) requirementsOf(ctx context.Context, change store.Change) ([]store.Requirement, error) {
	if change.In(store.StateDraft) && m.w.Project.Present(change) {
		return m.w.Files(change).Spec.Requirements, nil
	}
	return m.w.Store.Requirements(ctx, change)
}
