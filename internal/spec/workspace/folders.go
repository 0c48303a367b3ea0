package workspace

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"dotclaude/internal/project"
	"dotclaude/internal/spec/history"
	"dotclaude/internal/spec/ident"
	"dotclaude/internal/sys/textfile"
	"dotclaude/store"
)

// Folder returns the absolute path of the change's folder.
func (w *Workspace) Folder(change store.Change) string {
	return filepath.Join(w.Project.Home(change), project.ChangesDir, change.Folder)
}

// FolderAs returns the change's folder below changes/ under another name.
func FolderAs(change store.Change, name string) string {
	return strings.TrimSuffix(change.Folder, ident.OfFolder(change.Folder)) + name
}

// HasFolderAs reports whether the change is checked out under the name. If its journal is not here and another
// of that name is, the folder is the other's: this change is on some other branch.
func (w *Workspace) HasFolderAs(change store.Change, name string) bool {
	root := w.Project.Home(change)
	if !textfile.Exists(filepath.Join(root, project.ChangesDir, FolderAs(change, name))) {
		return false
	}
	return w.HasJournal(change) || JournalNamed(root, name) == ""
}

// HasJournal reports whether the change's journal is in its home.
func (w *Workspace) HasJournal(change store.Change) bool {
	return textfile.Exists(filepath.Join(w.Project.Home(change), JournalFile(change)))
}

// CheckedOut reports whether the change's journal or folder is here. If it lives on another branch, a new journal
// would be in git's way. A reverted change is not here, even if its plan is.
func (w *Workspace) CheckedOut(change store.Change) bool {
	here := w.HasJournal(change) || w.HasFolderAs(change, change.ID) || w.HalfArchived(change)
	return here && !w.Project.Reverted(change)
}

// HalfArchived reports whether the change is archived in the store while its folder has not moved.
func (w *Workspace) HalfArchived(change store.Change) bool {
	if !change.In(store.StateArchived) || w.Project.Present(change) || w.Project.Reverted(change) {
		return false
	}
	return textfile.Exists(filepath.Join(w.Project.Home(change), project.ChangesDir, change.ID, "change.md"))
}

// FormerName returns the name that the change had before its last rename, or "" if it had no other.
func (w *Workspace) FormerName(ctx context.Context, change store.Change) (string, error) {
	events, err := w.Store.Events(ctx, change)
	return history.FormerName(change.Journal, events), err
}

// HalfRenamed returns the former name of a change whose folder still has it, or "".
func (w *Workspace) HalfRenamed(ctx context.Context, change store.Change) (string, error) {
	if w.Project.Present(change) {
		return "", nil
	}
	former, err := w.FormerName(ctx, change)
	if err != nil || former == "" || !w.HasFolderAs(change, former) {
		return "", err
	}
	return former, nil
}

// HalfReopened returns the archive folder, below changes/, of a reopened change whose files are still there, or "".
func (w *Workspace) HalfReopened(ctx context.Context, change store.Change) (string, error) {
	if !change.Open() || w.Project.Present(change) || w.Project.Reverted(change) {
		return "", nil
	}
	events, err := w.Store.Events(ctx, change)
	if err != nil || !(store.History{Events: events}).Reopened() {
		return "", err
	}
	// An imported archive has no event that names its folder, so this goes by the names that the change has had.
	names := []string{change.ID, history.FormerName(change.Journal, events)}
	archive := filepath.Join(w.Project.Home(change), project.ChangesDir, "archive")
	for _, folder := range history.Names(archive) {
		if slices.Contains(names, ident.ArchivedID(folder)) {
			return "archive/" + folder, nil
		}
	}
	return "", nil
}

// Homes lists the main checkout, and each worktree that is the home of a change.
func (w *Workspace) Homes(ctx context.Context) ([]string, error) {
	changes, err := w.Store.Changes(ctx)
	roots := []string{w.Project.Main}
	for _, change := range changes {
		if change.Home != "" && !slices.Contains(roots, change.Home) && w.Project.IsCheckout(change.Home) {
			roots = append(roots, change.Home)
		}
	}
	return roots, err
}
