package view

import (
	"context"
	"errors"
	"slices"

	"dotclaude/internal/spec/workspace"
	"dotclaude/internal/sys/lists"
	"dotclaude/store"
)

// Version is one text of a requirement.
type Version struct {
	Capability string `json:"capability"`
	Name       string `json:"name"`
	// Text is empty if this clone never had it: git carries only the last wording of each change.
	Text string `json:"text"`
	// Change and State are empty for a text that no change wrote: one that was imported, or edited by hand.
	Change string      `json:"change,omitempty"`
	State  store.State `json:"state,omitempty"`
	// Action is add, amend or remove, or imported for a delta from another tool's archive.
	Action string `json:"action,omitempty"`
	// At is when it was archived or, if it was not, when it passed the gate.
	At string `json:"at,omitempty"`
	// Living says that specs/ has this text now, and Superseded that its change went on to another.
	Living     bool `json:"living"`
	Superseded bool `json:"superseded,omitempty"`
	// Reverted says that git has taken its change back.
	Reverted bool `json:"reverted,omitempty"`
	// LeftOut says that a chore added it, so that it never goes to the living specs.
	LeftOut bool `json:"left_out,omitempty"`
	// Undelivered says that its change was accepted with no package done for it, so that it never goes there either.
	Undelivered bool `json:"undelivered,omitempty"`
	// Packages are those that were planned for this text.
	Packages []Work `json:"packages"`
	// Later has the tests that other packages bound to it, such as those of a fix.
	Later []store.Binding `json:"later_tests,omitempty"`

	digest, base string
}

// The actions of a version. The first three are those of [store.Requirement.Action].
const (
	Add    = "add"
	Amend  = "amend"
	Remove = "remove"
	// Imported is that of a delta from another tool's archive.
	Imported = "imported"
)

func (v Version) isArchived() bool {
	return v.State == store.StateArchived && !v.Reverted && !v.Undelivered
}

func versionOf(r store.Requirement) Version {
	return Version{
		Capability: r.Capability, Name: r.Name, Text: r.Text, Packages: []Work{},
		digest: r.Digest, base: r.Base,
	}
}

// versionsIn returns each wording of a requirement that passed the change's gate, oldest first.
func versionsIn(ctx context.Context, w *workspace.Workspace, change store.Change, number int64) ([]Version, error) {
	events, err := w.Store.Events(ctx, change)
	if err != nil {
		return nil, err
	}
	packages, err := w.Store.Packages(ctx, change)
	if err != nil {
		return nil, err
	}
	changeType, err := w.Store.Type(ctx, change)
	if err != nil {
		return nil, err
	}
	own := GroupEvents(events).Of("")
	if change.In(store.StateArchived) {
		// What another clone reworded meanwhile never reached the living specs.
		own = lists.Filter(own, countsForArchive(store.Lineage(own, "")))
	}
	id := store.Requirement{Number: number}.ID()
	passed := wordingsIn(change, own, number)
	undelivered := len(passed) > 0 && wentUndelivered(change, packages, passed[len(passed)-1].Requirement)
	var versions []Version
	for i, wording := range passed {
		wording.Text, err = w.Store.Text(ctx, wording.Digest)
		if err != nil && !errors.Is(err, store.ErrNotFound) {
			return nil, err
		}
		v := versionOf(wording.Requirement)
		v.Change = change.ID
		v.State = store.State(change.State)
		v.Action = wording.Action()
		v.At = wording.at
		v.LeftOut = !changeType.Archives(wording.Requirement)
		v.Undelivered = undelivered
		v.Superseded = i < len(passed)-1
		coversWording := func(p store.Package) bool { return p.Covers[id] == wording.Digest }
		for _, pkg := range lists.Filter(packages, coversWording) {
			work := WorkOf(pkg, events)
			work.Evidence = work.About(id)
			v.Packages = append(v.Packages, work)
		}
		versions = append(versions, v)
	}
	archive, archived := lists.FindLast(own, func(e store.Event) bool { return e.Is(store.MoveArchive) })
	if archived && change.In(store.StateArchived) && len(versions) > 0 {
		versions[len(versions)-1].At = archive.At
	}
	return versions, nil
}

// wentUndelivered reports whether the change's work is over, and none of it was for the requirement's last wording.
// A history that skipped a gate may lack its packages, so there it takes one that was dropped.
func wentUndelivered(change store.Change, packages []store.Package, r store.Requirement) bool {
	delivers := func(p store.Package) bool { return p.Delivers(r) }
	if !change.In(store.StateAccepted, store.StateArchived) || slices.ContainsFunc(packages, delivers) {
		return false
	}
	wasDropped := func(p store.Package) bool { return p.In(store.StateCanceled) && p.Covers[r.ID()] == r.Digest }
	return change.Proven || slices.ContainsFunc(packages, wasDropped)
}

// readLater finds the bindings of a version that none of its own packages made.
func (v *Version) readLater(ctx context.Context, w *workspace.Workspace, number int64) error {
	all, err := w.Store.Bindings(ctx, store.Requirement{Number: number, Digest: v.digest})
	v.Later = lists.Filter(all, func(binding store.Binding) bool {
		isSame := func(b store.Binding) bool { return b.Test == binding.Test }
		return !slices.ContainsFunc(v.Packages, func(work Work) bool {
			return work.Proof != nil && slices.ContainsFunc(work.Proof.Bindings, isSame)
		})
	})
	return err
}

// countsForArchive keeps the events of the lineage, and the renumberings on any side.
func countsForArchive(lineage []store.Event) func(store.Event) bool {
	return func(event store.Event) bool {
		isSame := func(e store.Event) bool { return e.ID == event.ID }
		return len(event.Renumbered) > 0 || slices.ContainsFunc(lineage, isSame)
	}
}

// wording is a text of a requirement, with the time at which it first passed the gate.
type wording struct {
	store.Requirement
	at string
}

// wordingsIn goes back through the change's own events, and follows the number through any renumbering.
func wordingsIn(change store.Change, own []store.Event, number int64) []wording {
	var found []wording // newest first
	renumberedNext := false
	for _, event := range slices.Backward(own) {
		// A draft has passed no gate, unless the files are all that is known of its history.
		ungated := event.In(store.StateDraft) && (len(found) > 0 || change.In(store.StateDraft, store.StateCanceled))
		if event.Spec == nil || ungated {
			continue
		}
		hasNumber := func(r store.Requirement) bool { return r.Number == number }
		if r, ok := lists.Find(event.Spec.Requirements, hasNumber); ok {
			// A text that mentions a moved number has a new digest, and is still the same wording.
			if len(found) == 0 || (found[len(found)-1].Digest != r.Digest && !renumberedNext) {
				found = append(found, wording{Requirement: r})
			}
			found[len(found)-1].at = event.At
		}
		renumberedNext = len(event.Renumbered) > 0
		number = numberBefore(event, number)
	}
	slices.Reverse(found)
	return found
}

func numberBefore(event store.Event, number int64) int64 {
	for old, next := range event.Renumbered {
		if next == number {
			return old
		}
	}
	return number
}
