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

	"dotclaude/internal/history"
	"dotclaude/internal/journal"
	"dotclaude/internal/project"
	"dotclaude/internal/specfile"
	"dotclaude/internal/textfile"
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
		if err := f.moveFolder(old, &o); err != nil {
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
	names := []string{journal.NameOf(named[0].Journal)}
	for _, event := range bySeq(events, "") {
		if event.Move == "rename" {
			names = append(names, event.Name)
		}
	}
	was := func(id string) bool { return len(names) > 1 && strings.EqualFold(names[len(names)-2], id) }
	return named[0], was(old) || was(specfile.ArchivedID(old)), err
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
	if err := unreadable(files, specfile.Living{}, cli+"rename "+old+" "+name); err != nil {
		return err
	}
	taken := slices.ContainsFunc(slices.Concat(history.Names(filepath.Join(files.Root, project.ChangesDir)), archivedIDs(files.Root)),
		func(id string) bool { return strings.EqualFold(id, name) })
	if name == change.ID || (taken && !strings.EqualFold(name, change.ID)) {
		return refuse("duplicate-change", fmt.Sprintf("the name %s is taken", name), cli+"rename "+old+" <another id>")
	}
	restatement := store.Restatement{
		Change: change, Move: "rename", Note: "renamed from " + change.ID, Name: name, Folder: folder, Digests: map[string]string{}, Texts: map[string]string{},
	}
	edits, err := renamed(files, name, folder)
	if err != nil {
		return err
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

// moveFolder moves the folder, if that is still to do. old is the name or the archive folder, as it was typed.
func (f *Flow) moveFolder(old string, o *Outcome) error {
	root, changes := f.Project.Home(o.Change), filepath.Join(f.Project.Home(o.Change), project.ChangesDir)
	parent := path.Dir(o.Change.Folder)
	names := history.Names(filepath.Join(changes, parent))
	if slices.Contains(names, path.Base(o.Change.Folder)) {
		return nil
	}
	i := slices.IndexFunc(names, func(name string) bool {
		return strings.EqualFold(path.Join(parent, name), folderAs(o.Change, old)) || name == old
	})
	if i < 0 || !textfile.Exists(filepath.Join(changes, parent, names[i], "change.md")) {
		return nil
	}
	from := path.Join(parent, names[i])
	edits, err := renamed(specfile.ReadChange(root, from, history.IDOf(from)), o.Change.ID, o.Change.Folder)
	for _, edit := range edits {
		if err := edit.Save(); err != nil {
			return err
		}
	}
	if err != nil {
		return err
	}
	return os.Rename(filepath.Join(changes, from), filepath.Join(changes, o.Change.Folder))
}
