// Package clash finds the requirement numbers that two changes both add, as happens when clones pick them apart.
package clash

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"dotclaude/internal/spec/specfile"
	"dotclaude/internal/spec/workspace"
	"dotclaude/internal/sys/lists"
	"dotclaude/internal/text/cmdline"
	"dotclaude/store"
)

// Clash is a requirement that Change adds under a number which Other adds too.
type Clash struct {
	store.Requirement
	Change, Other store.Change
}

// Find returns each clash once from either side, leaving out a side whose files are not here.
func Find(ctx context.Context, w *workspace.Workspace) ([]Clash, error) {
	stored, err := w.Store.NumberClashes(ctx)
	if err != nil || len(stored) == 0 {
		return nil, err
	}
	all, err := w.Store.Changes(ctx)
	if err != nil {
		return nil, err
	}
	changes := map[int64]store.Change{}
	for _, change := range all {
		changes[change.Key] = change
	}
	added := map[int64][]specfile.Requirement{}
	findAdded := func(key, number int64) (specfile.Requirement, bool) {
		if _, read := added[key]; !read {
			written := w.Files(changes[key]).Requirements
			added[key] = lists.Filter(written, func(r specfile.Requirement) bool { return r.Base == "" })
		}
		return specfile.Find(added[key], number)
	}
	var found []Clash
	for _, pair := range stored {
		mine, here := findAdded(pair.Change, pair.Number)
		_, theirs := findAdded(pair.Other, pair.Number)
		// A draft's author may have picked another number since it was recorded.
		if here && (theirs || !changes[pair.Other].In(store.StateDraft)) {
			found = append(found, Clash{mine.Requirement, changes[pair.Change], changes[pair.Other]})
		}
	}
	return found, nil
}

// Refusals words each clash once, from the side that should give way. All clones pick the same side.
func Refusals(clashes []Clash) []store.Refusal {
	var reasons []store.Refusal
	for _, c := range lists.Filter(clashes, Clash.givesWay) {
		cause := fmt.Sprintf("%s of %s is also used by the change %s", c.ID(), c.Change.ID, c.Other.ID)
		fix := cmdline.Spec("renumber", c.Change.ID)
		reasons = append(reasons, store.CodeDuplicateRequirement.At(c.File, c.Line, cause, fix))
	}
	return reasons
}

// givesWay picks the change that has come less far and, of equals, the one with the later name.
func (c Clash) givesWay() bool {
	progress := []store.State{
		store.StateDraft, store.StateSpecified, store.StatePlanned,
		store.StateImplementing, store.StateAccepted, store.StateArchived,
	}
	mine := slices.Index(progress, store.State(c.Change.State))
	theirs := slices.Index(progress, store.State(c.Other.State))
	return cmp.Or(cmp.Compare(mine, theirs), strings.Compare(c.Other.ID, c.Change.ID)) < 0
}

// LivingFix is the cure for a number that stands twice in the living specs.
const LivingFix = "give one of them a free number; if a change wrote it, `dotclaude spec renumber <change>` does that"
