package view

import (
	"context"
	"slices"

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
		detail.Requirements = append(detail.Requirements, Covered{Requirement: r, By: by, Delivered: delivered})
	}
	return detail, nil
}
