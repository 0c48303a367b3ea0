package flow

import (
	"context"
	"slices"
	"strings"

	"dotclaude/internal/checkout"
	"dotclaude/internal/spec/drift"
	"dotclaude/internal/spec/revision"
	"dotclaude/internal/spec/specfile"
	"dotclaude/internal/spec/workspace"
	"dotclaude/internal/sys/lists"
	"dotclaude/internal/text/cmdline"
	"dotclaude/internal/text/input"
	"dotclaude/store"
)

// GrantRequest adds paths to what a package owns.
type GrantRequest struct {
	Package string
	// Paths are relative to the repository, as in a brief.
	Paths []string
}

// Check turns down a request that makes no sense.
func (r GrantRequest) Check() error {
	for _, path := range r.Paths {
		if fault := specfile.OwnedPathFault(path); fault != "" {
			return input.Errorf("%s", fault)
		}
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
		added = unowned(work, request.Paths)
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
		path = specfile.CleanOwnedPath(path)
		covered := len(pkg.Owns) == 0 || pkg.Claims(strings.TrimSuffix(path, "/"))
		needed := !covered || work.MayNotChange(path)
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
	brief, _ := files.ReadBrief(pkg.ID) // a missing one is among the edits
	widened := brief.WithOwns(slices.Concat(pkg.Owns, added))
	found, err := m.grantRefusals(ctx, pkg, widened)
	if err != nil {
		return err
	}
	if len(found) > 0 {
		return store.Refuse(found...)
	}
	in := revision.Input{Change: m.change, Files: files, Living: files.Living(), Plan: true, Edited: &widened}
	revised, err := revision.Read(ctx, m.w.Store, in)
	if err != nil {
		return err
	}
	m.events, err = m.w.Store.Revise(ctx, m.change, revised.Revision)
	if err != nil {
		return err
	}
	m.files = append(m.files, widened.Place.File)
	return m.reread(ctx)
}

// grantRefusals returns the edits that would slip through the gate with the grant, or else who holds the paths.
// The gate itself compares only the packages of one wave.
func (m *move) grantRefusals(ctx context.Context, pkg store.Package, widened specfile.Brief) ([]store.Refusal, error) {
	edits, err := drift.All(ctx, m.w, m.change)
	if err != nil {
		return nil, err
	}
	// After a kill, the file can have this grant and the store not.
	written, _ := m.w.Files(m.change).ReadBrief(pkg.ID)
	if len(edits) == 1 && written.Text == widened.Text {
		edits = nil
	}
	if len(edits) > 0 || pkg.In(store.StatePlanned, store.StateBlocked) {
		return edits, nil
	}
	pkg.Owns = widened.Brief.Owns[len(pkg.Owns):]
	obstacles, err := m.w.Store.Obstacles(ctx, pkg)
	return lists.Filter(obstacles, func(r store.Refusal) bool { return r.Is(store.CodeOwnsBusy) }), err
}
