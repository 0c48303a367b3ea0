package store

import (
	"cmp"
	"slices"

	"dotclaude/internal/sys/lists"
)

// restates reports whether the event is the change's own record of a [Restatement].
func (e Event) restates() bool { return e.Is(MoveRename, MoveRenumber, MoveRebase) }

// wording is one text of one requirement.
type wording struct{ id, digest string }

func wordingOf(r Requirement) wording { return wording{id: r.ID(), digest: r.Digest} }

// renaming is what a restatement calls by another name.
type renaming struct {
	// numbers maps old requirement numbers to new, in whatever wording. It is empty for a restatement from the other
	// side of a fork: the old number may be another requirement's by now.
	numbers map[int64]int64
	// requirements has the restated requirement for each old wording.
	requirements map[wording]Requirement
	// files maps the old digest of a file to the new.
	files map[string]string
}

func newRenaming() renaming {
	return renaming{requirements: map[wording]Requirement{}, files: map[string]string{}}
}

// renamingOf compares a restatement's spec with the one before it. A restatement keeps the order of the requirements.
// Where a fork leaves several specs that may have come before, only what they agree on counts.
func renamingOf(restatement Event, change subjectHistory) renaming {
	r := newRenaming()
	before := change.nearestBefore(restatement, hasSpec)
	// If its clone had synced, the spec in force there was the last of either side.
	last, found := lists.FindLast(change.events, func(e Event) bool { return hasSpec(e) && e.Seq < restatement.Seq })
	if !found || !hasSpec(restatement) {
		return r
	}
	for i, old := range last.Spec.Requirements {
		lacksIt := func(e Event) bool { return !slices.ContainsFunc(e.Spec.Requirements, wordingOf(old).is) }
		if i >= len(restatement.Spec.Requirements) || slices.ContainsFunc(before, lacksIt) {
			continue
		}
		next := restatement.Spec.Requirements[i]
		if next.Number == cmp.Or(restatement.Renumbered[old.Number], old.Number) {
			r.requirements[wordingOf(old)] = next
		}
	}
	for file, digest := range last.Spec.Digests {
		r.files[digest] = restatement.Spec.Digests[file]
	}
	return r
}

func (w wording) is(r Requirement) bool { return wordingOf(r) == w }

// spec rewrites a spec in place, and returns it.
func (r renaming) spec(spec Spec) Spec {
	for file, digest := range spec.Digests {
		spec.Digests[file] = cmp.Or(r.files[digest], digest)
	}
	for i, old := range spec.Requirements {
		if next, found := r.requirements[wordingOf(old)]; found {
			spec.Requirements[i].Number = next.Number
			spec.Requirements[i].Digest = next.Digest
		}
	}
	return spec
}

// brief returns the brief so that it covers what it covered.
func (r renaming) brief(old Brief) Brief {
	brief := old
	brief.Digest = cmp.Or(r.files[old.Digest], old.Digest)
	brief.Covers = map[string]string{}
	ids := map[string]string{}
	for from, to := range r.numbers {
		ids[Requirement{Number: from}.ID()] = Requirement{Number: to}.ID()
	}
	for id, digest := range old.Covers {
		if next, found := r.requirements[wording{id: id, digest: digest}]; found {
			ids[id] = next.ID()
			digest = next.Digest
		}
		brief.Covers[cmp.Or(ids[id], id)] = digest
	}
	brief.Satisfies = lists.Map(old.Satisfies, func(id string) string { return cmp.Or(ids[id], id) })
	return brief
}
