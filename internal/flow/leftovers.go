package flow

import (
	"context"
	"maps"
	"slices"

	"dotclaude/internal/spec/bindings"
	"dotclaude/internal/sys/git"
	"dotclaude/internal/sys/lists"
	"dotclaude/internal/text/cmdline"
	"dotclaude/store"
)

// This file warns of work that stays in the code although the change no longer stands for it.

// warnOfWithdrawn is for a done package that was built to amend or remove a living requirement, where the change has
// since left that alone or was dropped. The package was free to change its tests.
func (m *move) warnOfWithdrawn(ctx context.Context, packages []store.Package) error {
	requirements, err := m.w.Store.Requirements(ctx, m.change)
	if err != nil {
		return err
	}
	if m.dropsChange() {
		requirements = nil
	}
	ids := lists.Map(requirements, store.Requirement.ID)
	var living bindings.Set
	for _, pkg := range lists.Filter(packages, func(p store.Package) bool { return p.In(store.StateDone) }) {
		for _, id := range slices.Sorted(maps.Keys(pkg.Covers)) {
			if slices.Contains(ids, id) {
				continue
			}
			if living == nil {
				living, _ = bindings.ReadLiving(m.w.Project.Home(m.change)) // validate reports its faults
			}
			if len(living[id]) > 0 {
				m.warn("%s was built to amend or remove %s, which stays as it was; to see whether it holds, run: %s",
					pkg.Ref(), id, cmdline.Spec("check", id))
			}
		}
	}
	return nil
}

func (m *move) dropsChange() bool {
	return slices.ContainsFunc(m.events, func(e store.Event) bool { return e.Package == "" && e.Is(store.MoveDrop) })
}

// warnOfDropped is for packages that were dropped with commits that the tests have seen in the main checkout.
func (m *move) warnOfDropped(ctx context.Context) error {
	history, err := m.w.Store.Events(ctx, m.change)
	if err != nil {
		return err
	}
	for _, drop := range lists.Filter(m.events, func(e store.Event) bool { return e.Package != "" }) {
		isVerify := func(e store.Event) bool { return e.Is(store.MoveVerify) }
		verify, _ := lists.FindLast(store.Lineage(history, drop.Package), isVerify)
		if verify.InPlace && verify.Proof != nil {
			m.warn("the commits of %s up to %s stay in the main checkout; revert them, or see what they broke with: %s",
				drop.Package, git.Short(verify.SHA), cmdline.Spec("check"))
		}
	}
	if !m.dropsChange() {
		return nil
	}
	packages, err := m.w.Store.Packages(ctx, m.change)
	if err != nil {
		return err
	}
	return m.warnOfWithdrawn(ctx, packages)
}
