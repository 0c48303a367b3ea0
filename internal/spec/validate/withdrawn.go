package validate

import (
	"context"
	"maps"
	"slices"

	"dotclaude/internal/spec/living"
	"dotclaude/internal/spec/provenance"
	"dotclaude/internal/spec/revert"
	"dotclaude/internal/spec/workspace"
	"dotclaude/internal/sys/git"
	"dotclaude/internal/sys/lists"
	"dotclaude/internal/sys/textfile"
	"dotclaude/store"
)

// This file accounts for the archives that a branch took back, with a reopen or with a revert.

// archived is a change in the archive.
type archived struct {
	events    []store.Event
	delivered []store.Requirement
}

// archives has the archived changes, by origin.
type archives map[string]archived

func (v *validation) readArchives(ctx context.Context) (archives, error) {
	changes, err := v.w.Store.Changes(ctx)
	if err != nil {
		return nil, err
	}
	deliveries, err := v.w.Store.Deliveries(ctx)
	delivered := map[int64][]store.Requirement{}
	for _, d := range deliveries {
		delivered[d.Change] = append(delivered[d.Change], d.Requirement)
	}
	all := archives{}
	for _, change := range lists.Filter(changes, func(c store.Change) bool { return c.In(store.StateArchived) }) {
		all[change.Origin] = archived{events: v.sources[change.Origin].Events, delivered: delivered[change.Key]}
	}
	return all, err
}

// keeps reports whether a change is still in the archive that it was in before.
func (now archives) keeps(before archives, origin string) bool {
	earlier, was := before[origin]
	current, is := now[origin]
	return was && is && (len(earlier.events) == len(current.events) ||
		living.LastArchive(earlier.events).ID == living.LastArchive(current.events).ID)
}

// withdrawn returns the archives that are taken back since before.
func (now archives) withdrawn(before archives) []archived {
	var gone []archived
	for origin, earlier := range before {
		if !now.keeps(before, origin) {
			gone = append(gone, earlier)
		}
	}
	return gone
}

// restoredKeys returns the keys of the findings about texts that such archives had overwritten. Such a text is not new,
// even if no change delivered it.
func restoredKeys(withdrawn []archived) []string {
	var keys []string
	for _, change := range withdrawn {
		for _, r := range lists.Filter(change.delivered, func(r store.Requirement) bool { return r.Base != "" }) {
			keys = append(keys, byHand(store.Requirement{Number: r.Number, Digest: r.Base}, "", "").key)
		}
	}
	return keys
}

// withoutBindingsOf leaves out the bindings that such archives had added.
func withoutBindingsOf(withdrawn []archived, gone []takenOut) []takenOut {
	for _, change := range withdrawn {
		bound := living.AddedBindings(change.events)
		gone = slices.DeleteFunc(gone, func(t takenOut) bool {
			return slices.ContainsFunc(bound, func(b store.Binding) bool {
				return b.Requirement == t.requirement.ID() && hasTest([]string{b.Test}, t.test)
			})
		})
	}
	return gone
}

// findReverts returns the reverts behind the faults of journals, and the faults that none accounts for.
func findReverts(
	ctx context.Context, repository git.Git, base string, tampered []textfile.Fault,
) (map[string]revert.Revert, []textfile.Fault, error) {
	files := lists.Map(tampered, func(fault textfile.Fault) string { return fault.File })
	slices.Sort(files)
	reverts, err := revert.Find(ctx, repository, base, slices.Compact(files))
	isEdit := func(fault textfile.Fault) bool { return reverts[fault.File].Commit == "" }
	return reverts, lists.Filter(tampered, isEdit), err
}

// isReverted reports whether the change is only the plan that one of the reverts left behind.
func (v *validation) isReverted(change store.Change, reverts map[string]revert.Revert) bool {
	found, ok := reverts[workspace.JournalFile(change)]
	return ok && !found.Resumed
}

// revertedWork returns what the reverts take out of the base.
func revertedWork(before strictFindings, reverts map[string]revert.Revert) provenance.Reverted {
	work := provenance.Reverted{Renamed: map[string]string{}}
	for _, file := range slices.Sorted(maps.Keys(reverts)) {
		work.Rounds = append(work.Rounds, lists.Filter(reverts[file].Rounds, before.hasMerged)...)
		maps.Copy(work.Renamed, reverts[file].Renamed)
	}
	return work
}
