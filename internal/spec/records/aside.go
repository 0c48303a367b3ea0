package records

import (
	"context"
	"os"
	"path/filepath"

	"dotclaude/internal/spec/journal"
	"dotclaude/internal/spec/workspace"
	"dotclaude/internal/sys/git"
	"dotclaude/internal/sys/lists"
	"dotclaude/store"
)

// AsideRequest says what to commit, and on top of which commit.
type AsideRequest struct {
	Change store.Change
	Base   string
	// Events go into the change's journal, unless the base has them. Files are taken as the checkout has them.
	Events []store.Event
	Files  []string
	// Subject, if set, replaces the first line of the message.
	Subject string
}

// AsideCommit is a commit of records that no branch has yet.
type AsideCommit struct {
	// ID is that of the base if there was nothing to commit.
	ID string
	// Files are its changes besides the journal.
	Files []git.TreeChange
}

// Aside makes a commit of records. It touches no branch, index or file of the user's and, like a merge, runs no hook.
// The caller has the merge lock.
func Aside(ctx context.Context, w *workspace.Workspace, request AsideRequest) (AsideCommit, error) {
	change, base := request.Change, request.Base
	dir := w.Project.Private("aside")
	_ = os.RemoveAll(dir) // what stays is overwritten
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return AsideCommit{}, err
	}
	defer os.RemoveAll(dir)
	side := git.Git{Dir: w.Project.Home(change), Env: []string{"GIT_INDEX_FILE=" + filepath.Join(dir, "index")}}
	appended, err := appendToJournal(ctx, side, dir, base, change, request.Events)
	if err != nil || (appended == "" && len(request.Files) == 0) {
		return AsideCommit{ID: base}, err
	}
	if _, err := side.Run(ctx, "read-tree", "--no-sparse-checkout", base); err != nil {
		return AsideCommit{}, err
	}
	file := workspace.JournalFile(change)
	if appended != "" {
		entry := git.TreeChange{Path: file, NewMode: "100644", NewID: appended}
		if err := side.StageChanges(ctx, []git.TreeChange{entry}); err != nil {
			return AsideCommit{}, err
		}
	}
	if err := side.StageFiles(ctx, request.Files); err != nil {
		return AsideCommit{}, err
	}
	tree, err := side.Run(ctx, "write-tree")
	if err != nil {
		return AsideCommit{}, err
	}
	changes, err := side.TreeChanges(ctx, base, tree)
	if err != nil || len(changes) == 0 {
		return AsideCommit{ID: base}, err
	}
	moved, err := whatMoved(ctx, side, changes)
	if err != nil {
		return AsideCommit{}, err
	}
	paths := lists.Map(changes, func(c git.TreeChange) string { return c.Path })
	id, err := commitTree(ctx, side, tree, base, message(request.Subject, moved, paths))
	return AsideCommit{id, lists.Filter(changes, func(c git.TreeChange) bool { return c.Path != file })}, err
}

// appendToJournal returns the object of the base's journal with the events that it lacks, or "" if it lacks none.
// It writes a copy in dir.
func appendToJournal(
	ctx context.Context, repository git.Git, dir, base string, change store.Change, events []store.Event,
) (string, error) {
	file := workspace.JournalFile(change)
	text, err := repository.AsCheckedOut(ctx, base+":"+file, file)
	if err != nil {
		return "", err
	}
	if err := os.WriteFile(filepath.Join(dir, change.Journal), []byte(text), 0o600); err != nil {
		return "", err
	}
	copied := journal.Open(dir, change.Journal, journal.NameOf(change.Journal))
	lacking := lists.Filter(events, func(e store.Event) bool { return !copied.Has(e.ID) })
	if len(lacking) == 0 {
		return "", nil
	}
	if err := copied.Append(lacking); err != nil {
		return "", err
	}
	return repository.Run(ctx, "hash-object", "-w", "--path="+file, "--", filepath.Join(dir, change.Journal))
}
