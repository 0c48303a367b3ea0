package flow

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"dotclaude/internal/project"
	"dotclaude/internal/spec/history"
	"dotclaude/internal/spec/journal"
	"dotclaude/internal/spec/specfile"
	"dotclaude/internal/sys/textfile"
	"dotclaude/internal/text/natural"
	"dotclaude/internal/text/phrase"
	"dotclaude/store"
)

// ErrNoChange is returned for the default change when none is open.
var ErrNoChange = errors.New("no change is open; start one with `dotclaude spec specify <id>`")

// Change returns the change with that name or archive folder. For "" it is the default change: the
// open one with the newest event.
func (f *Flow) Change(ctx context.Context, id string) (store.Change, error) {
	if id == "" {
		recent, err := f.Store.Recent(ctx, 1)
		if err != nil {
			return store.Change{}, err
		}
		if len(recent) == 0 {
			return store.Change{}, ErrNoChange
		}
		return recent[0], nil
	}
	changes, err := f.Store.Named(ctx, id)
	if err == nil && len(changes) == 0 && specfile.ArchivedID(id) != id {
		changes, err = f.Store.Named(ctx, specfile.ArchivedID(id))
		changes = slices.DeleteFunc(changes, func(c store.Change) bool { return c.Folder != "archive/"+id })
	}
	if err != nil {
		return store.Change{}, err
	}
	if len(changes) == 0 {
		return store.Change{}, f.unknownChange(id)
	}
	return changes[0], nil
}

func (f *Flow) unknownChange(id string) error {
	if name := f.journalNamed(f.Project.Main, id); name != "" {
		return unsynced(project.JournalDir + "/" + name)
	}
	fix := cli + "list --all"
	if specfile.ValidID(id) && textfile.Exists(filepath.Join(f.Project.Path(project.ChangesDir), id)) {
		fix = cli + "specify " + id
	} else if specfile.ValidID(id) && textfile.Exists(filepath.Join(f.Project.Here.Root, project.ChangesDir, id)) {
		fix = cli + "specify " + id + " --here"
	}
	return refuse("unknown-change", fmt.Sprintf("no change is named %q", id), fix)
}

// journalNamed returns the file name of a journal in the checkout whose change has had that name from the start.
func (f *Flow) journalNamed(root, id string) string {
	for _, name := range history.Journals(root) {
		if !strings.EqualFold(journal.NameOf(name), id) {
			continue
		}
		told := store.History{ID: id, Events: journal.Read(root, project.JournalDir+"/"+name, id).Events}
		if len(told.Events) > 0 && strings.EqualFold(told.Name(), id) {
			return name
		}
	}
	return ""
}

// Package returns the package named <change>/<P>, or <P> where only one change can be meant.
func (f *Flow) Package(ctx context.Context, ref string) (store.Package, error) {
	id, name, qualified := strings.Cut(ref, "/")
	var change store.Change
	var err error
	if qualified {
		change, err = f.Change(ctx, id)
	} else {
		name = ref
		change, err = f.holder(ctx, ref)
	}
	if err != nil {
		return store.Package{}, err
	}
	pkg, err := f.Store.Package(ctx, change, name)
	if !errors.Is(err, store.ErrNotFound) {
		return pkg, err
	}
	if err := f.checkJournal(ctx, change); err != nil {
		return store.Package{}, err
	}
	if change.State == store.Draft || change.State == store.Specified {
		return store.Package{}, refuse("wrong-state", fmt.Sprintf("the change %s is %s, so it has no packages yet", change.ID, change.State), change.Next())
	}
	fix := cli + "show " + change.ID
	if specfile.ValidID(name) && textfile.Exists(filepath.Join(f.Project.Home(change), project.ChangesDir, change.Folder, "packages", name+".md")) {
		fix = change.Revise()
	}
	return store.Package{}, refuse("unknown-package", fmt.Sprintf("the change %s has no package %q", change.ID, name), fix)
}

func (f *Flow) holder(ctx context.Context, id string) (store.Change, error) {
	holders, err := f.Store.Holders(ctx, id)
	switch {
	case err != nil:
		return store.Change{}, err
	case len(holders) == 0:
		return store.Change{}, refuse("unknown-package", fmt.Sprintf("no change has the package %q", id), cli+"status")
	case len(holders) == 1:
		return holders[0], nil
	}
	choices := make([]string, len(holders))
	for i, change := range holders {
		choices[i] = change.ID + "/" + id
	}
	slices.SortFunc(choices, natural.Compare)
	return store.Change{}, refuse("ambiguous", fmt.Sprintf("more than one change has the package %s: %s", id, phrase.List(choices)), "name one in full, such as "+choices[0])
}
