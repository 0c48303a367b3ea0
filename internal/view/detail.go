package view

import (
	"context"
	"slices"

	"dotclaude/internal/spec/living"
	"dotclaude/internal/spec/specfile"
	"dotclaude/internal/spec/workspace"
	"dotclaude/internal/sys/lists"
	"dotclaude/store"
)

// ChangeDetail is all that is known of one change, for a page or a description of it.
type ChangeDetail struct {
	Change store.Change
	// Files is what its folder says now.
	Files        *specfile.Change
	Requirements []Covered
	Packages     []store.Package
	Events       EventsBySubject
}

// Covered is a requirement with the packages that satisfy it, less the canceled.
type Covered struct {
	store.Requirement
	By []store.Package
	// Delivered says that one of them is done, for the text as it now stands.
	Delivered bool
	// Undelivered says that the change was accepted without that.
	Undelivered bool
}

// Open returns those of its packages that are not done yet.
func (c Covered) Open() []store.Package { return lists.Filter(c.By, store.Package.Open) }

// ReadChangeDetail reads one change. A draft's requirements come from its files, since no gate has stored them.
func ReadChangeDetail(ctx context.Context, w *workspace.Workspace, change store.Change) (ChangeDetail, error) {
	packages, err := w.Store.Packages(ctx, change)
	if err != nil {
		return ChangeDetail{}, err
	}
	events, err := w.Store.Events(ctx, change)
	if err != nil {
		return ChangeDetail{}, err
	}
	requirements, err := w.Store.Requirements(ctx, change)
	if err != nil {
		return ChangeDetail{}, err
	}
	detail := ChangeDetail{Change: change, Files: w.Files(change), Packages: packages, Events: GroupEvents(events)}
	if change.In(store.StateDraft) {
		requirements = detail.Files.Spec.Requirements
	}
	satisfying := map[string][]store.Package{}
	for _, pkg := range packages {
		if pkg.In(store.StateCanceled) {
			continue
		}
		for _, id := range pkg.Satisfies {
			satisfying[id] = append(satisfying[id], pkg)
		}
	}
	for _, r := range requirements {
		by := satisfying[r.ID()]
		delivered := slices.ContainsFunc(by, func(pkg store.Package) bool { return pkg.Delivers(r) })
		covered := Covered{Requirement: r, By: by, Delivered: delivered}
		covered.Undelivered = wentUndelivered(change, packages, r)
		detail.Requirements = append(detail.Requirements, covered)
	}
	return detail, nil
}

// Work returns one of the change's packages with its evidence.
func (d ChangeDetail) Work(pkg store.Package) Work {
	return WorkOf(pkg, slices.Concat(d.Events.Of(""), d.Events.Of(pkg.ID)))
}

// ReadLiving returns the state of those of the change's requirements that the living specs have, in any wording.
// Until it is archived, a number that the change adds is another's there.
func (d ChangeDetail) ReadLiving(ctx context.Context, w *workspace.Workspace) (map[int64]Proved, error) {
	var wanted []store.Requirement
	for _, r := range d.Requirements {
		if r.Base != "" || (d.Change.In(store.StateArchived) && !r.Undelivered) {
			wanted = append(wanted, r.Requirement)
		}
	}
	if len(wanted) == 0 {
		return nil, nil
	}
	specs := specfile.ReadLivingFor(w.Project.Main, wanted)
	checks := ReadChecks(ctx, w.Project)
	byNumber := map[int64]Proved{}
	for _, r := range wanted {
		now, lives := living.Find(specs, r.Number)
		if !lives {
			continue
		}
		proved, err := ReadProved(ctx, w, checks.Of(now))
		if err != nil {
			return nil, err
		}
		byNumber[r.Number] = proved
	}
	return byNumber, nil
}

// Cancellation returns the event that canceled a change, whose note is the reason. own are the change's own events.
func Cancellation(change store.Change, own []store.Event) (store.Event, bool) {
	if !change.In(store.StateCanceled) {
		return store.Event{}, false
	}
	return lists.FindLast(store.Lineage(own, ""), func(e store.Event) bool { return e.In(store.StateCanceled) })
}
