package workspace

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"dotclaude/internal/project"
	"dotclaude/internal/refusal"
	"dotclaude/internal/spec/ident"
	"dotclaude/internal/sys/lists"
	"dotclaude/internal/sys/textfile"
	"dotclaude/internal/text/cmdline"
	"dotclaude/internal/text/natural"
	"dotclaude/internal/text/phrase"
	"dotclaude/store"
)

// ErrNoChange is returned for the default change when none is open.
var ErrNoChange = errors.New("no change is open; start one with `dotclaude spec specify <id>`")

// Change returns the change with that name or archive folder. For "" it is the default change: the
// open one with the newest event.
func (w *Workspace) Change(ctx context.Context, id string) (store.Change, error) {
	if id == "" {
		return w.defaultChange(ctx)
	}
	changes, err := w.Store.Named(ctx, id)
	if err == nil && len(changes) == 0 && ident.ArchivedID(id) != id {
		changes, err = w.Store.Named(ctx, ident.ArchivedID(id))
		changes = lists.Filter(changes, func(c store.Change) bool { return c.Folder == "archive/"+id })
	}
	if err != nil {
		return store.Change{}, err
	}
	if len(changes) == 0 {
		return store.Change{}, w.UnknownChange(id)
	}
	return changes[0], nil
}

func (w *Workspace) defaultChange(ctx context.Context) (store.Change, error) {
	recent, err := w.Store.Recent(ctx, 1)
	if err != nil {
		return store.Change{}, err
	}
	if len(recent) == 0 {
		return store.Change{}, ErrNoChange
	}
	return recent[0], nil
}

// UnknownChange refuses a name that the store does not have, with the cure that fits what the files have.
func (w *Workspace) UnknownChange(id string) error {
	if file := JournalNamed(w.Project.Main, id); file != "" {
		return store.Refuse(Unsynced(file))
	}
	hasFolder := func(root string) bool {
		return ident.Valid(id) && textfile.Exists(filepath.Join(root, project.ChangesDir, id))
	}
	fix := "name one that `" + cmdline.Spec("list", "--all") + "` shows, or start it with: " +
		cmdline.Spec("specify", "<id>")
	if hasFolder(w.Project.Main) {
		fix = cmdline.Spec("specify", id)
	} else if hasFolder(w.Project.Here.Root) {
		fix = cmdline.Spec("specify", id, "--here")
	}
	return store.CodeUnknownChange.Refuse(fmt.Sprintf("no change is named %q", id), fix)
}

// Package returns the package named <change>/<P>, or <P> where only one change can be meant.
func (w *Workspace) Package(ctx context.Context, ref string) (store.Package, error) {
	change, id, err := w.splitRef(ctx, ref)
	if err != nil {
		return store.Package{}, err
	}
	pkg, err := w.Store.Package(ctx, change, id)
	if errors.Is(err, store.ErrNotFound) {
		return store.Package{}, w.unknownPackage(ctx, change, id)
	}
	return pkg, err
}

func (w *Workspace) splitRef(ctx context.Context, ref string) (change store.Change, pkg string, err error) {
	if id, pkg, qualified := strings.Cut(ref, "/"); qualified {
		change, err = w.Change(ctx, id)
		return change, pkg, err
	}
	change, err = w.changeOf(ctx, ref)
	return change, ref, err
}

func (w *Workspace) unknownPackage(ctx context.Context, change store.Change, id string) error {
	if _, err := w.CheckJournal(ctx, change); err != nil {
		return err
	}
	if change.In(store.StateDraft, store.StateSpecified) {
		message := fmt.Sprintf("the change %s is %s, so it has no packages yet", change.ID, change.State)
		return store.CodeWrongState.Refuse(message, change.Revise())
	}
	fix, err := w.nameAPackage(ctx, change)
	if err != nil {
		return err
	}
	if ident.Valid(id) && textfile.Exists(filepath.Join(w.Folder(change), "packages", id+".md")) {
		fix = change.Revise()
	}
	return store.CodeUnknownPackage.Refuse(fmt.Sprintf("the change %s has no package %q", change.ID, id), fix)
}

// nameAPackage is the cure for a name that is no package's: it offers those of the change.
func (w *Workspace) nameAPackage(ctx context.Context, change store.Change) (string, error) {
	packages, err := w.Store.Packages(ctx, change)
	if len(packages) == 0 {
		return change.ID + " has no packages yet; to give it some, run: " + change.Revise(), err
	}
	return "name a package that exists, such as " + phrase.List(lists.Map(packages, store.Package.Ref)), nil
}

// noHolder refuses a bare package id that no change has.
func (w *Workspace) noHolder(ctx context.Context, pkg string) error {
	fix := "name it as <change>/<package>, or start a change with: " + cmdline.Spec("specify", "<id>")
	change, err := w.defaultChange(ctx)
	if err == nil {
		fix, err = w.nameAPackage(ctx, change)
	}
	if err != nil && !errors.Is(err, ErrNoChange) {
		return err
	}
	return store.CodeUnknownPackage.Refuse(fmt.Sprintf("no change has the package %q", pkg), fix)
}

// changeOf returns the one change that a bare package id can mean.
func (w *Workspace) changeOf(ctx context.Context, pkg string) (store.Change, error) {
	changes, err := w.Store.Holders(ctx, pkg)
	switch {
	case err != nil:
		return store.Change{}, err
	case len(changes) == 0:
		return store.Change{}, w.noHolder(ctx, pkg)
	case len(changes) == 1:
		return changes[0], nil
	}
	choices := lists.Map(changes, func(c store.Change) string { return c.ID + "/" + pkg })
	slices.SortFunc(choices, natural.Compare)
	message := fmt.Sprintf("more than one change has the package %s: %s", pkg, phrase.List(choices))
	return store.Change{}, store.CodeAmbiguous.Refuse(message, "name one in full, such as "+choices[0])
}

// Subject returns what `<id> <package>`, `<id>/<package>`, `<package>`, `<id>` or no name at all means.
// For a change, the package has no ID.
func (w *Workspace) Subject(ctx context.Context, first, second string) (store.Package, error) {
	switch {
	case strings.Contains(second, "/"):
		return w.Package(ctx, second)
	case second != "":
		return w.Package(ctx, first+"/"+second)
	case strings.Contains(first, "/"):
		return w.Package(ctx, first)
	}
	change, err := w.Change(ctx, first)
	if refusal.Is(err, store.CodeUnknownChange) {
		changes, err := w.Store.Holders(ctx, first)
		if err != nil {
			return store.Package{}, err
		}
		if len(changes) > 0 {
			return w.Package(ctx, first)
		}
	}
	return store.Package{Change: change}, err
}
