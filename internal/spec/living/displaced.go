package living

import (
	"context"
	"slices"

	"dotclaude/internal/spec/bindings"
	"dotclaude/internal/spec/specfile"
	"dotclaude/internal/spec/workspace"
	"dotclaude/internal/sys/lists"
	"dotclaude/store"
)

// ReadDisplaced notes what the archive of a change is about to overwrite in the living specs and proofs.
func ReadDisplaced(ctx context.Context, w *workspace.Workspace, change store.Change) ([]store.Displaced, error) {
	c, err := readContribution(ctx, w, change)
	if err != nil {
		return nil, err
	}
	amendments := lists.Filter(c.delivered, func(r store.Requirement) bool { return r.Base != "" })
	if len(amendments)+len(c.toOthers()) == 0 {
		return nil, nil
	}
	living := specfile.ReadLiving(c.root)
	touched := map[int64]bool{}
	removed := map[int64]bool{}
	for _, r := range amendments {
		touched[r.Number] = true
		removed[r.Number] = r.Removes
	}
	for _, binding := range c.toOthers() {
		if r, present := findBound(living, binding); present {
			touched[r.Number] = true
		}
	}
	proofs, _ := bindings.OpenLiving(c.root) // the gate refuses their faults
	var all []store.Displaced
	for _, r := range lists.Filter(living.Requirements, func(r store.Requirement) bool { return touched[r.Number] }) {
		displaced := store.Displaced{Number: r.Number, Capability: r.Capability, Digest: r.Digest}
		for _, file := range proofs {
			displaced.Proofs += file.Source(r.Number)
		}
		if removed[r.Number] {
			spec, err := specfile.OpenEdit(c.root, r.File)
			if err != nil {
				return nil, err
			}
			at := spec.PositionOf(r.Number)
			displaced.Follows, displaced.Headings = at.Follows, at.Headings
		}
		all = append(all, displaced)
	}
	return all, nil
}

// contribution is what a change's archive writes, or wrote, into the living specs and proofs.
type contribution struct {
	w      *workspace.Workspace
	change store.Change
	root   string

	delivered []store.Requirement
	bound     []store.Binding
	// archive is its last archive, if it has had one.
	archive store.Event
}

func readContribution(ctx context.Context, w *workspace.Workspace, change store.Change) (contribution, error) {
	c := contribution{w: w, change: change, root: w.Project.Home(change)}
	delivered, _, err := w.Store.Delivered(ctx, change)
	if err != nil {
		return c, err
	}
	changeType, err := w.Store.Type(ctx, change)
	if err != nil {
		return c, err
	}
	events, err := w.Store.Events(ctx, change)
	c.delivered = lists.Filter(delivered, changeType.Archives)
	c.bound = BindingsOf(events)
	c.archive = LastArchive(events)
	return c, err
}

// LastArchive returns the last archive behind a change's state, or no event. events are all of the change's.
func LastArchive(events []store.Event) store.Event { return lastMove(events, store.MoveArchive) }

func lastMove(events []store.Event, move store.Move) store.Event {
	event, _ := lists.FindLast(store.Lineage(events, ""), func(e store.Event) bool { return e.Is(move) })
	return event
}

// toOthers returns the tests that the change bound to requirements which it does not deliver, as a fix does.
func (c contribution) toOthers() []store.Binding {
	return lists.Filter(c.bound, func(binding store.Binding) bool {
		isOwn := func(r store.Requirement) bool { return r.ID() == binding.Requirement }
		return binding.Test != "" && !slices.ContainsFunc(c.delivered, isOwn)
	})
}
