package flow

import (
	"context"
	"errors"
	"slices"
	"strings"

	"dotclaude/internal/checkout"
	"dotclaude/internal/spec/drift"
	"dotclaude/internal/spec/revision"
	"dotclaude/internal/spec/specfile"
	"dotclaude/internal/spec/workspace"
	"dotclaude/internal/sys/lists"
	"dotclaude/internal/team"
	"dotclaude/internal/text/cmdline"
	"dotclaude/internal/text/input"
	"dotclaude/store"
)

// GrantRequest adds paths to what a package owns.
type GrantRequest struct {
	Package string
	Paths   []string
	// Dir is the folder in which the paths were typed. Without it, they are relative to the repository.
	Dir string
}

// Check turns down a request that makes no sense.
func (r GrantRequest) Check() error {
	if slices.ContainsFunc(r.Paths, func(path string) bool { return strings.TrimSpace(path) == "" }) {
		return input.Errorf("a path is empty")
	}
	return nil
}

// Granted is what Grant did.
type Granted struct {
	Result
	// Added has the paths that the package did not own before.
	Added []string `json:"added"`
}

// Grant adds paths to `owns` in a package's brief, and takes that one edit through the gate.
func Grant(ctx context.Context, w *workspace.Workspace, request GrantRequest) (Granted, error) {
	m, pkg, err := onPackage(ctx, w, request, request.Package)
	if err != nil {
		return Granted{}, err
	}
	paths, err := request.ownedPaths(w.Project.Here.Root)
	if err != nil {
		return Granted{}, err
	}
	added := []string{}
	err = m.runOnFiles(ctx, func() error {
		// Another grant may have widened `owns` while this one waited for the lock.
		current, err := w.Store.Package(ctx, pkg.Change, pkg.ID)
		if err != nil {
			return err
		}
		work, err := checkout.ReadWork(ctx, w, current)
		if err != nil {
			return err
		}
		added = unowned(work, paths)
		return m.grant(ctx, current, added)
	})
	granted := Granted{Result: m.changeResult(store.MovePlan), Added: added}
	granted.Package = pkg.ID
	return granted, err
}

// unowned returns the paths that `owns` lacks. An empty one covers all but those that must be owned by name.
func unowned(work checkout.Work, paths []string) []string {
	pkg := work.Package
	added := []string{}
	for _, path := range paths {
		covered := len(pkg.Owns) == 0 || pkg.Claims(strings.TrimSuffix(path, "/"))
		needed := !covered || work.RefusesChangeOf(path)
		if needed && !slices.Contains(pkg.Owns, path) && !slices.Contains(added, path) {
			added = append(added, path)
		}
	}
	return added
}

func (m *move) grant(ctx context.Context, pkg store.Package, added []string) error {
	if !pkg.Open() {
		return store.CodeWrongState.Refuse(pkg.Ref()+" is "+pkg.State+", so it owns nothing any more",
			cmdline.Spec("status", pkg.Change.ID))
	}
	if len(added) == 0 {
		return nil
	}
	if len(pkg.Owns) == 0 {
		return store.CodeOutsideOwns.Refuse(
			pkg.Ref()+" has an empty `owns`, so to add "+added[0]+" would take every other path away",
			"list it there with the work's other paths and run: "+pkg.Change.Revise())
	}
	files := m.w.Files(m.change)
	widened, err := m.widen(ctx, files, pkg, added)
	if err != nil {
		return err
	}
	in := revision.Input{Change: m.change, Files: files, Living: files.Living(), Plan: true, Edited: &widened}
	revised, err := revision.Read(ctx, m.w.Store, in)
	if err != nil {
		return err
	}
	// This comes after the reading, so that it also sees an edit that was saved in between.
	if err := m.checkNoOtherEdit(ctx, pkg, widened); err != nil {
		return err
	}
	record := func(s *store.Store) ([]store.Event, error) { return s.Grant(ctx, pkg, added, revised.Revision) }
	granted := pkg
	granted.Owns = slices.Concat(pkg.Owns, added)
	if err := m.reserve(record, func(t *team.Team) error { return t.Hold(ctx, granted) }); err != nil {
		return err
	}
	m.events, err = record(m.w.Store)
	if err != nil {
		return err
	}
	m.files = append(m.files, widened.Place.File)
	return m.reread(ctx)
}

// widen adds the paths to the brief as the gate passed it.
func (m *move) widen(
	ctx context.Context, files *specfile.Change, pkg store.Package, added []string,
) (specfile.Brief, error) {
	brief, _ := files.ReadBrief(pkg.ID) // a missing one is among the edits
	if brief.Brief.Digest != pkg.Digest {
		// Without the text that passed, the file is refused as edited.
		passed, err := m.w.Store.Text(ctx, pkg.Digest)
		if err == nil {
			brief = specfile.ParseBrief(files.BriefFile(pkg.ID), pkg.ID, passed)
		} else if !errors.Is(err, store.ErrNotFound) {
			return brief, err
		}
	}
	return brief.AlsoOwning(added), nil
}

// checkNoOtherEdit refuses each file with an edit that would go through the gate along with the grant.
func (m *move) checkNoOtherEdit(ctx context.Context, pkg store.Package, widened specfile.Brief) error {
	files, err := drift.Read(ctx, m.w, m.change)
	if err != nil {
		return err
	}
	packages, err := m.w.Store.Packages(ctx, m.change)
	if err != nil {
		return err
	}
	reasons, err := files.All(ctx, m.w.Store, packages)
	if err != nil {
		return err
	}
	edited, err := files.Edited(ctx, m.w.Store, packages)
	if err != nil {
		return err
	}
	for _, file := range edited {
		if !slices.ContainsFunc(reasons, func(r store.Refusal) bool { return r.File == file }) {
			const cause = "this file differs from what the gate passed, and a grant takes no other edit through"
			reasons = append(reasons, store.CodeSpecChanged.At(file, 1, cause, m.change.Revise()))
		}
	}
	// After a kill, the file can have this grant and the store not.
	if written, found := files.ReadBrief(pkg.ID); found && written.Brief.Digest == widened.Brief.Digest {
		reasons = lists.Filter(reasons, func(r store.Refusal) bool { return r.File != written.Place.File })
	}
	return store.Refuse(reasons...)
}
