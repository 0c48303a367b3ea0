package flow

import (
	"context"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"dotclaude/internal/project"
	"dotclaude/internal/spec/history"
	"dotclaude/internal/spec/ident"
	"dotclaude/internal/spec/living"
	"dotclaude/internal/spec/specfile"
	"dotclaude/internal/spec/workspace"
	"dotclaude/internal/sys/lists"
	"dotclaude/internal/team"
	"dotclaude/internal/text/cmdline"
	"dotclaude/store"
)

// RenameRequest gives the change named Old the name New.
type RenameRequest struct{ Old, New string }

// Check turns down a request that makes no sense.
func (r RenameRequest) Check() error {
	if err := (ChangeRequest{Change: r.Old}).Check(); err != nil {
		return err
	}
	return checkID(r.New)
}

// Renamed is what rename did.
type Renamed struct {
	Edited
	From   string `json:"from"`
	Folder string `json:"folder"`
}

// Rename gives a change another name and moves its folder. Its history and its journal's file stay.
// It is the one move that a change whose name is taken can make. The store comes first, and the folder last.
func Rename(ctx context.Context, w *workspace.Workspace, request RenameRequest) (Renamed, error) {
	if err := request.Check(); err != nil {
		return Renamed{}, err
	}
	m := &move{w: w}
	err := w.LockFiles(ctx, func() error { return m.rename(ctx, request) })
	return Renamed{Edited: m.edited("rename"), From: request.Old, Folder: m.folder()}, err
}

func (m *move) rename(ctx context.Context, request RenameRequest) error {
	recorded, err := m.findRenamed(ctx, request)
	if err != nil {
		return err
	}
	var journal workspace.JournalState
	if !recorded {
		journal, err = m.recordName(ctx, request)
		if err != nil {
			return err
		}
	}
	if err := m.w.CheckCheckout(m.change.Home); err != nil {
		return err
	}
	if err := m.moveFolder(ctx); err != nil {
		return workspace.Unwritten(m.change, nil, "its new folder", err)
	}
	if _, err := m.w.Export(context.WithoutCancel(ctx), m.change, journal, m.events); err != nil {
		return workspace.Unwritten(m.change, nil, "its journal", err)
	}
	return nil
}

// findRenamed takes up the change that an earlier run of the same command renamed, if there is one.
func (m *move) findRenamed(ctx context.Context, request RenameRequest) (bool, error) {
	named, err := m.w.Store.Named(ctx, request.New)
	if err != nil || len(named) == 0 || named[0].ID != request.New {
		return false, err
	}
	former, err := m.w.FormerName(ctx, named[0])
	m.change = named[0]
	return strings.EqualFold(former, request.Old) || strings.EqualFold(former, ident.ArchivedID(request.Old)), err
}

func (m *move) recordName(ctx context.Context, request RenameRequest) (workspace.JournalState, error) {
	if err := m.pickToRename(ctx, request.Old); err != nil {
		return workspace.JournalState{}, err
	}
	if err := m.w.CheckCheckout(m.change.Home); err != nil {
		return workspace.JournalState{}, err
	}
	journal, err := m.w.CheckJournal(ctx, m.change)
	if err != nil {
		return journal, err
	}
	if err := m.w.CheckReopen(ctx, m.change, journal); err != nil {
		return journal, err
	}
	restatement, err := m.renaming(request)
	if err != nil {
		return journal, err
	}
	record := func(s *store.Store) ([]store.Event, error) { return s.Restate(ctx, restatement) }
	if err := m.reserve(record, func(t *team.Team) error { return t.Rename(ctx, m.change, request.New) }); err != nil {
		return journal, err
	}
	m.events, err = record(m.w.Store)
	if err != nil {
		return journal, err
	}
	return journal, m.reread(ctx)
}

func (m *move) renaming(request RenameRequest) (store.Restatement, error) {
	change := m.change
	name := request.New
	files := m.w.Files(change)
	restatement := newRestatement(change, store.MoveRename, "renamed from "+change.ID)
	restatement.Name = name
	restatement.Folder = workspace.FolderAs(change, name)
	if name == change.ID || (len(foldersNamed(files.Root, name)) > 0 && !strings.EqualFold(name, change.ID)) {
		fix := cmdline.Spec("rename", request.Old, "<another id>")
		return restatement, store.CodeDuplicateChange.Refuse(fmt.Sprintf("the name %s is taken", name), fix)
	}
	if m.w.HasFolderAs(change, change.ID) {
		again := cmdline.Spec("rename", request.Old, name)
		if err := living.CheckEditable(files, specfile.Living{}, again); err != nil {
			return restatement, err
		}
		edits, err := renamedFiles(files, name, restatement.Folder)
		if err != nil {
			return restatement, err
		}
		for _, edit := range edits {
			restateFile(restatement, edit)
		}
	} else {
		files.Requirements = nil
		m.warn("%s is not checked out, so only the store has its new name; "+
			"on its branch, run the command again", change.ID)
	}
	restatement.Requirement = func(r store.Requirement) store.Requirement {
		// What stands in change.md belongs to the capability of the change's name, unless it is delivered already.
		written, _ := specfile.Find(files.Requirements, r.Number)
		if written.File == files.Place.File && !change.In(store.StateArchived) {
			r.Capability = name
		}
		r.File = strings.Replace(r.File, files.Dir+"/", path.Join(project.ChangesDir, restatement.Folder)+"/", 1)
		return r
	}
	return restatement, nil
}

// pickToRename picks the change that a name means. Where a merge has left two changes with one folder,
// it is the one whose files those are, so that no history gets the other's files.
func (m *move) pickToRename(ctx context.Context, old string) error {
	first, err := m.w.Change(ctx, old)
	if err != nil {
		return err
	}
	m.change = first
	var sharers []*history.Source
	for source := range history.Scan(m.w.Project.Home(first)).Only(first.ID).Changes() {
		if source.Found == first.Folder && len(source.Events) > 0 {
			sharers = append(sharers, source)
		}
	}
	if len(sharers) < 2 {
		return nil
	}
	named, err := m.w.Store.Named(ctx, first.ID)
	if err != nil {
		return err
	}
	folder := project.ChangesDir + "/" + first.Folder
	for _, change := range named {
		own, found := lists.Find(sharers, func(s *history.Source) bool { return s.Origin == change.Origin })
		if !found || len(own.Conflicts) > 0 || slices.ContainsFunc(sharers, own.HasFilesOf) {
			continue
		}
		m.change = change
		m.warn("the other change named %s has no folder now; bring its files back with "+
			"`git checkout <its commit> -- %s`, then run: %s", change.ID, folder, cmdline.Sync)
		return nil
	}
	return store.CodeDuplicateChange.Refuse(
		fmt.Sprintf("%s holds files of two changes that are named %s", folder, first.ID),
		"undo the merge (`git merge --abort`), rename the change on your side, commit, and merge again")
}

func renamedFiles(files *specfile.Change, name, folder string) ([]*specfile.Edit, error) {
	edits, err := files.Edits()
	if err != nil {
		return nil, err
	}
	for _, edit := range edits {
		edit.Set(files.Renamed(edit.File, edit.Text, name, path.Join(project.ChangesDir, folder)))
	}
	return edits, nil
}

// moveFolder gives the change's files their new name and folder, if that is still to do.
func (m *move) moveFolder(ctx context.Context) error {
	change := m.change
	former, err := m.w.FormerName(ctx, change)
	if err != nil {
		return err
	}
	root := m.w.Project.Home(change)
	target := m.w.Folder(change)
	// The names are listed, since a file system may not tell two apart that differ only in case.
	moved := slices.Contains(history.Names(filepath.Dir(target)), filepath.Base(target))
	if moved || !m.w.HasFolderAs(change, former) {
		return nil
	}
	formerFolder := workspace.FolderAs(change, former)
	edits, err := renamedFiles(specfile.ReadChange(root, formerFolder, former), change.ID, change.Folder)
	if err != nil {
		return err
	}
	for _, edit := range edits {
		if err := edit.Save(); err != nil {
			return err
		}
	}
	return os.Rename(filepath.Join(root, project.ChangesDir, formerFolder), target)
}
