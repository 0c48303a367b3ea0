package flow

import (
	"context"
	"os"
	"path"
	"path/filepath"
	"slices"

	"dotclaude/internal/project"
	"dotclaude/internal/spec/living"
	"dotclaude/internal/sys/textfile"
	"dotclaude/internal/text/cmdline"
	"dotclaude/store"
)

// unarchive records an archived change as reopened, with the package if that has an ID. It then takes the change out
// of the living specs and proofs, and moves its folder back.
func (m *move) unarchive(ctx context.Context, pkg store.Package, reopening store.Reopening) (filing, error) {
	folder := m.change.Folder
	if err := m.checkCheckedOut(); err != nil {
		return filing{}, err
	}
	withdrawal, err := living.Withdraw(ctx, m.w, m.change, folder)
	if err != nil {
		return filing{}, err
	}
	found, err := withdrawal.BuiltOn(ctx)
	if err != nil {
		return filing{}, err
	}
	if len(found) == 0 {
		// A text that no later change accounts for was edited by hand.
		found = withdrawal.Found
	}
	reopening.Displaced, err = withdrawal.Places()
	if err != nil {
		return filing{}, err
	}
	err = m.takeBack(ctx, pkg, reopening, func(s *store.Store, r store.Reopening) ([]store.Event, error) {
		return s.Unarchive(ctx, m.change, pkg, r, slices.Concat(found, m.folderTaken())...)
	})
	if err != nil {
		return filing{}, err
	}
	if err := m.reread(context.WithoutCancel(ctx)); err != nil {
		return filing{}, err
	}
	return m.bringBack(ctx, withdrawal, folder)
}

// finishUnarchive does what an interrupted reopen left undone. The change's files are still in folder.
func (m *move) finishUnarchive(ctx context.Context, folder string) (filing, error) {
	withdrawal, err := living.Withdraw(ctx, m.w, m.change, folder)
	if err != nil {
		return filing{}, err
	}
	for _, reason := range withdrawal.Found {
		m.warn("%s, so it stays in the living specs as it is", reason.Message)
	}
	return m.bringBack(ctx, withdrawal, folder)
}

func (m *move) checkCheckedOut() error {
	switch {
	case m.w.HalfArchived(m.change):
		message := m.change.ID + " is recorded as archived, but its folder has not moved"
		fix := "switch to the branch that has its archive, or run: " + cmdline.Spec("archive", m.change.ID)
		return store.CodeWrongState.Refuse(message, fix)
	case !m.w.Project.Present(m.change):
		return store.CodeBadFile.Refuse("this checkout has no "+m.folder(), "switch to the branch that has it")
	}
	return nil
}

func (m *move) folderTaken() []store.Refusal {
	folder := path.Join(project.ChangesDir, m.change.ID)
	if !textfile.Exists(filepath.Join(m.w.Project.Home(m.change), folder)) {
		return nil
	}
	fix := "move that folder away, or run: " + cmdline.Spec("rename", path.Base(m.change.Folder), "<new id>")
	return []store.Refusal{store.CodeDuplicateChange.Refusal(folder+" exists", fix)}
}

// bringBack does the part of a reopen that no transaction covers. Each step can be repeated, and the folder moves last.
func (m *move) bringBack(ctx context.Context, withdrawal *living.Withdrawal, folder string) (filing, error) {
	if err := m.w.ExportReopen(context.WithoutCancel(ctx), m.change, m.events); err != nil {
		return filing{}, m.unwritten("its journal", err)
	}
	m.w.TurnFormattersOff(m.w.Project.Home(m.change))
	m.warnings = append(m.warnings, withdrawal.Warnings...)
	filed, err := m.saveWithdrawal(withdrawal)
	if err == nil {
		err = os.Rename(filepath.Join(m.w.Project.Home(m.change), project.ChangesDir, folder), m.w.Folder(m.change))
	}
	if err != nil {
		return filed, m.unwritten("its living specs or its folder", err)
	}
	filed.folder = m.folder()
	return filed, nil
}

func (m *move) saveWithdrawal(withdrawal *living.Withdrawal) (filing, error) {
	var filed filing
	for _, spec := range withdrawal.Specs {
		if spec.Text == spec.Before {
			continue
		}
		removed, err := withdrawal.SaveSpec(spec)
		switch {
		case err != nil:
			return filed, err
		case removed:
			filed.removedFiles = append(filed.removedFiles, spec.File)
		default:
			m.files = append(m.files, spec.File)
		}
	}
	err := filed.saveProofs(withdrawal.Proofs)
	return filed, err
}
