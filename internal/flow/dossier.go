package flow

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"dotclaude/internal/spec/specfile"
	"dotclaude/internal/sys/lists"
	"dotclaude/store"
)

// Trails holds a change's events by subject, each in the order of its steps.
type Trails map[string][]store.Event

// NewTrails groups a change's events.
func NewTrails(events []store.Event) Trails {
	trails := Trails{}
	for _, event := range events {
		key := strings.ToLower(event.Package)
		trails[key] = append(trails[key], event)
	}
	for subject, trail := range trails {
		trails[subject] = bySeq(trail, subject)
	}
	return trails
}

// Of returns a package's events, or for "" the change's own.
func (t Trails) Of(pkg string) []store.Event { return t[strings.ToLower(pkg)] }

// Dated reports whether the event's time is when it happened. One that a build made from a file's
// place or front matter has no actor, and a midnight for its time.
func Dated(event store.Event) bool {
	return event.Actor != "" || !strings.HasSuffix(event.At, "T00:00:00.000Z")
}

// The ways in which a package is sent back to doing.
const (
	VerifyFailed = "verify failed"
	Rejected     = "rejected"
	MergeFailed  = "merge failed"
	Revised      = "spec revised"
)

// Setback names how the event sent its package back, or is "" if it did not.
func Setback(event store.Event) string {
	switch {
	case event.Package == "" || !NeedsRework(event) || (event.Move == "revise" && event.From == store.Doing):
		return ""
	case event.Move == "review":
		return Rejected
	case event.Move == "merge":
		return MergeFailed
	case event.Move == "revise":
		return Revised
	}
	return VerifyFailed
}

// Attempts cuts a package's events into tries, each of which ends when it is sent back. Its planning is no part of one,
// nor is a revision that left it where it was.
func Attempts(trail []store.Event) [][]store.Event {
	var attempts [][]store.Event
	open := false
	for _, event := range trail {
		if event.State == store.Planned || (event.Move == "revise" && Setback(event) == "") {
			continue
		}
		if !open {
			attempts = append(attempts, nil)
		}
		attempts[len(attempts)-1], open = append(attempts[len(attempts)-1], event), Setback(event) == ""
	}
	return attempts
}

// Approval returns the review that stands behind the package's state, if one does.
func (w Work) Approval() (Review, bool) {
	for _, review := range slices.Backward(w.Reviews) {
		if review.Verdict == "approve" && (w.State == store.Approved || w.State == store.Done) {
			return review, true
		}
	}
	return Review{}, false
}

// Passed returns the verify run that stands behind the package's state, if one does.
func (w Work) Passed() (Verified, bool) {
	if w.Verify == nil || (w.State != store.Verified && w.State != store.Approved && w.State != store.Done) {
		return Verified{}, false
	}
	return *w.Verify, true
}

// Dossier is all that is known of one change.
type Dossier struct {
	Change store.Change
	// Files is what its folder says now.
	Files        *specfile.Change
	Requirements []Covered
	Packages     []store.Package
	Trails       Trails
}

// Covered is a requirement with the packages that satisfy it, less the canceled.
type Covered struct {
	store.Requirement
	By []store.Package
	// Delivered says that one of them is done, for the text as it now stands.
	Delivered bool
}

// Open returns those of its packages that are not done yet.
func (c Covered) Open() []store.Package { return lists.Filter(c.By, store.Package.Open) }

// Dossier reads one change. A draft's requirements come from its files, since no gate has stored them.
func (f *Flow) Dossier(ctx context.Context, change store.Change) (Dossier, error) {
	packages, packagesErr := f.Store.Packages(ctx, change)
	events, eventsErr := f.Store.Events(ctx, change)
	requirements, requirementsErr := f.Store.Requirements(ctx, change)
	delivered, _, err := f.Store.Delivered(ctx, change)
	dossier := Dossier{Change: change, Files: f.files(change), Packages: packages, Trails: NewTrails(events)}
	if change.State == store.Draft {
		requirements = dossier.Files.Spec.Requirements
	}
	by := map[string][]store.Package{}
	for _, pkg := range packages {
		for _, id := range pkg.Satisfies {
			if pkg.State != store.Canceled {
				by[id] = append(by[id], pkg)
			}
		}
	}
	for _, r := range requirements {
		done := slices.ContainsFunc(delivered, func(d store.Requirement) bool { return d.Number == r.Number })
		dossier.Requirements = append(dossier.Requirements, Covered{Requirement: r, By: by[r.ID()], Delivered: done})
	}
	return dossier, cmp.Or(packagesErr, eventsErr, requirementsErr, err)
}
