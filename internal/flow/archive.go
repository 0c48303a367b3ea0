package flow

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"dotclaude/internal/checkout"
	"dotclaude/internal/project"
	"dotclaude/internal/refusal"
	"dotclaude/internal/spec/bindings"
	"dotclaude/internal/spec/drift"
	"dotclaude/internal/spec/living"
	"dotclaude/internal/spec/specfile"
	"dotclaude/internal/spec/workspace"
	"dotclaude/internal/sys/lists"
	"dotclaude/internal/sys/textfile"
	"dotclaude/internal/view"
	"dotclaude/store"
)

// Accept accepts a change, and names what it did not deliver or prove.
func Accept(ctx context.Context, w *workspace.Workspace, request ChangeRequest) (Result, error) {
	m, err := onChange(ctx, w, request, request.Change)
	if err != nil {
		return Result{}, err
	}
	if err := m.run(ctx, func() error { return m.accept(ctx) }); err != nil {
		return m.changeResult(store.MoveAccept), err
	}
	packages, err := w.Store.Packages(ctx, m.change)
	if err == nil {
		err = m.warnOfWithdrawn(ctx, packages)
	}
	result := m.changeResult(store.MoveAccept)
	if err != nil {
		return result, err
	}
	result.Unproven = view.Unproven(m.change, packages)
	_, undelivered, err := w.Store.Delivered(ctx, m.change)
	result.Undelivered = lists.Map(undelivered, store.Requirement.ID)
	return result, err
}

func (m *move) accept(ctx context.Context) error {
	files, err := drift.Read(ctx, m.w, m.change)
	if err != nil {
		return err
	}
	m.warnOfNearHeadings(files.NearHeadings)
	changed, err := files.OfChange(ctx, m.w.Store)
	if err != nil {
		return err
	}
	missing, err := m.missingWork(ctx)
	if err != nil {
		return err
	}
	m.events, err = m.w.Store.Accept(ctx, m.change, slices.Concat(changed, missing)...)
	if err != nil {
		return err
	}
	return m.reread(ctx)
}

// warnOfNearHeadings repeats the gate's warning: no digest covers a line outside the requirements, so it may be new.
func (m *move) warnOfNearHeadings(lines []textfile.Fault) {
	for _, line := range lines {
		m.warn("%s", line.Error())
	}
}

func (m *move) missingWork(ctx context.Context) ([]store.Refusal, error) {
	missing, err := checkout.FindMissing(ctx, m.w, m.change)
	return lists.Map(missing, func(work checkout.Missing) store.Refusal { return work.Refusal }), err
}

// Archive records an accepted change as archived, writes what it delivered into the living specs and proofs,
// and moves its folder. If the files could not be finished before, it finishes them.
func Archive(ctx context.Context, w *workspace.Workspace, request ChangeRequest) (Result, error) {
	m, err := onChange(ctx, w, request, request.Change)
	if err != nil {
		return Result{}, err
	}
	wasArchived := m.change.In(store.StateArchived)
	var filed filing
	err = m.runOnFiles(ctx, func() (err error) {
		if err := m.recordArchive(ctx); err != nil {
			return err
		}
		filed, err = m.fileAway(context.WithoutCancel(ctx))
		if err != nil {
			return m.unwritten("its living specs or its archive folder", err)
		}
		return nil
	})
	if refusal.Is(err, store.CodeWrongState) && wasArchived && m.resumed {
		err = nil // only the journal was left to write
	}
	result := m.changeResult(store.MoveArchive)
	result.Undelivered = lists.Map(filed.undelivered, store.Requirement.ID)
	result.ProofFiles = filed.proofFiles
	result.RemovedFiles = filed.removedFiles
	result.Files = nil
	result.Specs = append([]string{}, m.files...)
	result.Folder = m.folder()
	return result, err
}

// recordArchive takes the change through the gate, unless an interrupted run did.
func (m *move) recordArchive(ctx context.Context) error {
	if err := m.reread(ctx); err != nil || m.w.HalfArchived(m.change) {
		return err
	}
	archival, err := living.ReadArchival(ctx, m.w, m.change)
	if err != nil {
		return err
	}
	missing, err := m.missingWork(ctx)
	if err != nil {
		return err
	}
	m.warnOfNearHeadings(archival.NearHeadings)
	archival.Living.Displaced, err = living.ReadDisplaced(ctx, m.w, m.change)
	if err != nil {
		return err
	}
	found := slices.Concat(archival.Found, missing)
	m.events, err = m.w.Store.Archive(ctx, m.change, archival.Folder, archival.Living, found...)
	if err != nil {
		return err
	}
	m.change.State = string(store.StateArchived)
	m.change.Folder = archival.Folder
	return nil
}

// filing is what an archive or its reopen did, besides writing the living specs.
type filing struct {
	// folder is where a reopen moved the change.
	folder                   string
	undelivered              []store.Requirement
	proofFiles, removedFiles []string
}

// fileAway does the part of archiving that no transaction covers. Each step can be repeated.
func (m *move) fileAway(ctx context.Context) (filing, error) {
	id := m.change.ID
	root := m.w.Project.Home(m.change)
	delivered, undelivered, err := m.w.Store.Delivered(ctx, m.change)
	if err != nil {
		return filing{}, err
	}
	filed := filing{undelivered: undelivered}
	changeType, err := m.w.Store.Type(ctx, m.change)
	if err != nil {
		return filed, err
	}
	delivered = lists.Filter(delivered, changeType.Archives)
	places, err := living.FormerPlaces(ctx, m.w.Store, m.change)
	if err != nil {
		return filed, err
	}
	delivery, err := living.Deliver(ctx, specfile.ReadChange(root, id, id), delivered, places)
	if err != nil {
		return filed, err
	}
	m.warnings = append(m.warnings, delivery.Warnings...)
	for _, spec := range delivery.Specs {
		if err := spec.Save(); err != nil {
			return filed, err
		}
		m.files = append(m.files, spec.File)
	}
	proofs, err := living.DeliverProofs(ctx, m.w.Store, root, m.change, delivered)
	if err != nil {
		return filed, err
	}
	m.warnings = append(m.warnings, proofs.Warnings...)
	if err := filed.saveProofs(proofs.Files); err != nil {
		return filed, err
	}
	archived := m.w.Folder(m.change)
	if err := os.MkdirAll(filepath.Dir(archived), 0o777); err != nil {
		return filed, fmt.Errorf("make the archive folder: %w", err)
	}
	return filed, os.Rename(filepath.Join(root, project.ChangesDir, id), archived)
}

func (f *filing) saveProofs(files []*bindings.File) error {
	for _, file := range lists.Filter(files, (*bindings.File).Edited) {
		if err := file.Save(); err != nil {
			return err
		}
		if file.IsEmpty() {
			f.removedFiles = append(f.removedFiles, file.Path)
		} else {
			f.proofFiles = append(f.proofFiles, file.Path)
		}
	}
	return nil
}
