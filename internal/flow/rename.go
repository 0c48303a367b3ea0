package flow

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"dotclaude/internal/project"
	"dotclaude/internal/spec/history"
	"dotclaude/internal/spec/specfile"
	"dotclaude/internal/sys/textfile"
	"dotclaude/store"
)

// Rename gives a change another name and moves its folder. Its history and its journal's file stay.
// It is the one move that a change whose name is taken can make. The store comes first, and the folder last.
func (f *Flow) Rename(ctx context.Context, old, name string) (o Outcome, err error) {
	err = f.locked(ctx, "files", func() (err error) {
		if o.Change, o.Resumed, err = f.renamedFrom(ctx, old, name); err != nil {
			return err
		}
		if !o.Resumed {
			if err := f.recordName(ctx, old, name, &o); err != nil {
				return err
			}
		}
		if err := f.checkCheckout(o.Change.Home); err != nil {
			return err
		}
		if err := f.moveFolder(ctx, o.Change); err != nil {
			return unfinished(Outcome{Change: o.Change}, "its new folder", err)
		}
		if _, err := f.export(context.WithoutCancel(ctx), o.Change, true); err != nil {
			return unfinished(Outcome{Change: o.Change}, "its journal", err)
		}
		return nil
	})
	return o, err
}

// renamedFrom returns the change that an earlier run of the same command renamed.
func (f *Flow) renamedFrom(ctx context.Context, old, name string) (store.Change, bool, error) {
	named, err := f.Store.Named(ctx, name)
	if err != nil || len(named) == 0 || named[0].ID != name {
		return store.Change{}, false, err
	}
	events, err := f.Store.Events(ctx, named[0])
	former := history.FormerName(named[0].Journal, events)
	return named[0], strings.EqualFold(former, old) || strings.EqualFold(former, specfile.ArchivedID(old)), err
}

// halfRenamed returns the former name of a change whose folder still has it, or "".
func (f *Flow) halfRenamed(ctx context.Context, change store.Change) (string, error) {
	if f.Project.Present(change) {
		return "", nil
	}
	events, err := f.Store.Events(ctx, change)
	if former := history.FormerName(change.Journal, events); former != "" && f.hasFolderAs(change, former) {
		return former, err
	}
	return "", err
}

// hasFolderAs reports whether the change is checked out under the name. If its journal is not here and another
// of that name is, the folder is the other's: this change is on some other branch.
func (f *Flow) hasFolderAs(change store.Change, name string) bool {
	root := f.Project.Home(change)
	if !textfile.Exists(filepath.Join(root, project.ChangesDir, folderAs(change, name))) {
		return false
	}
	return textfile.Exists(filepath.Join(root, journalFile(change))) || f.journalNamed(root, name) == ""
}

// folderAs returns the change's folder below changes/ under another name.
func folderAs(change store.Change, name string) string {
	return strings.TrimSuffix(change.Folder, history.IDOf(change.Folder)) + name
}

func (f *Flow) recordName(ctx context.Context, old, name string, o *Outcome) error {
	change, err := f.toRename(ctx, old, o)
	if err != nil {
		return err
	}
	if err := cmp.Or(f.checkCheckout(change.Home), f.checkJournal(ctx, change)); err != nil {
		return err
	}
	files, folder := f.files(change), folderAs(change, name)
	taken := slices.ContainsFunc(slices.Concat(history.Names(filepath.Join(files.Root, project.ChangesDir)), archivedIDs(files.Root)),
		func(id string) bool { return strings.EqualFold(id, name) })
	if name == change.ID || (taken && !strings.EqualFold(name, change.ID)) {
		return refuse("duplicate-change", fmt.Sprintf("the name %s is taken", name), cli+"rename "+old+" <another id>")
	}
	restatement := store.Restatement{
		Change: change, Move: "rename", Note: "renamed from " + change.ID, Name: name, Folder: folder, Digests: map[string]string{}, Texts: map[string]string{},
	}
	var edits []*specfile.Edit
	if f.hasFolderAs(change, change.ID) {
		if err := unreadable(files, specfile.Living{}, cli+"rename "+old+" "+name); err != nil {
			return err
		}
		if edits, err = renamed(files, name, folder); err != nil {
			return err
		}
	} else {
		files.Requirements = nil
		o.warn("%s is not checked out, so only the store has its new name; on its branch, run the command again", change.ID)
	}
	for _, edit := range edits {
		restated(&restatement, edit)
	}
	restatement.Requirement = func(r store.Requirement) store.Requirement {
		// What stands in change.md belongs to the capability of the change's name, unless it is delivered already.
		if typed, _ := specfile.Find(files.Requirements, r.Number); typed.File == files.Place.File && change.State != store.Archived {
			r.Capability = name
		}
		r.File = strings.Replace(r.File, files.Dir+"/", path.Join(project.ChangesDir, folder)+"/", 1)
		return r
	}
	if o.Events, err = f.Store.Restate(ctx, restatement); err != nil {
		return err
	}
	o.Change, err = f.Store.Reread(ctx, change)
	return err
}

func archivedIDs(root string) []string {
	names := history.Names(filepath.Join(root, project.ChangesDir, "archive"))
	for i, name := range names {
		names[i] = specfile.ArchivedID(name)
	}
	return names
}

// toRename picks the change that a name means. Where a merge has left two changes with one folder,
// it is the one whose files those are, so that no history gets the other's files.
func (f *Flow) toRename(ctx context.Context, old string, o *Outcome) (store.Change, error) {
	first, err := f.Change(ctx, old)
	if err != nil {
		return first, err
	}
	var sharers []*history.Source
	for source := range history.Scan(f.Project.Home(first)).Only(first.ID).Changes() {
		if source.Found == first.Folder && len(source.Events) > 0 {
			sharers = append(sharers, source)
		}
	}
	if len(sharers) < 2 {
		return first, nil
	}
	named, err := f.Store.Named(ctx, first.ID)
	for _, change := range named {
		own := slices.IndexFunc(sharers, func(s *history.Source) bool { return s.Origin == change.Origin })
		if own >= 0 && len(sharers[own].Conflicts) == 0 && !slices.ContainsFunc(sharers, func(s *history.Source) bool { return holdsFilesOf(s, sharers[own]) }) {
			o.warn("the other change named %s has no folder now; bring its files back with `git checkout <its commit> -- %s/%s`, then run: dotclaude sync",
				change.ID, project.ChangesDir, change.Folder)
			return change, err
		}
	}
	return first, cmp.Or(err, refuse("duplicate-change", fmt.Sprintf("%s/%s holds files of two changes that are named %s", project.ChangesDir, first.Folder, first.ID),
		"undo the merge (`git merge --abort`), rename the change on your side, commit, and merge again"))
}

// holdsFilesOf reports whether the folder has a file that passed a gate of the other change, and none of the own.
func holdsFilesOf(other, own *history.Source) bool {
	passed := func(s *history.Source) (digests []string) {
		for _, event := range s.Events {
			if event.Brief != nil {
				digests = append(digests, event.Brief.Digest)
			}
			for _, digest := range cmp.Or(event.Spec, &store.Spec{}).Digests {
				digests = append(digests, digest)
			}
		}
		return digests
	}
	mine := passed(own)
	return slices.ContainsFunc(passed(other), func(digest string) bool {
		_, present := own.Texts[digest]
		return present && !slices.Contains(mine, digest)
	})
}

func renamed(files *specfile.Change, name, folder string) ([]*specfile.Edit, error) {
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
func (f *Flow) moveFolder(ctx context.Context, change store.Change) error {
	events, err := f.Store.Events(ctx, change)
	former, root := history.FormerName(change.Journal, events), f.Project.Home(change)
	changes := filepath.Join(root, project.ChangesDir)
	// The names are listed, since a file system may not tell two apart that differ only in case.
	moved := slices.Contains(history.Names(filepath.Join(changes, path.Dir(change.Folder))), path.Base(change.Folder))
	if err != nil || moved || !f.hasFolderAs(change, former) {
		return err
	}
	edits, err := renamed(specfile.ReadChange(root, folderAs(change, former), former), change.ID, change.Folder)
	if err != nil {
		return err
	}
	for _, edit := range edits {
		if err := edit.Save(); err != nil {
			return err
		}
	}
	return os.Rename(filepath.Join(changes, folderAs(change, former)), filepath.Join(changes, change.Folder))
}
