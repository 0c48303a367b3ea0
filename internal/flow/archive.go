package flow

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"dotclaude/internal/project"
	"dotclaude/internal/spec/specfile"
	"dotclaude/internal/sys/lists"
	"dotclaude/internal/sys/textfile"
	"dotclaude/store"
)

// Accept accepts a change, and names what it did not deliver or prove.
func (f *Flow) Accept(ctx context.Context, change store.Change) (Outcome, error) {
	return f.move(ctx, change, func(o *Outcome) error {
		changed, err := f.changeDrift(ctx, change, f.files(change))
		if err != nil {
			return err
		}
		if o.Events, err = f.Store.Accept(ctx, change, changed...); err != nil {
			return err
		}
		if o.Change, err = f.Store.Reread(ctx, change); err != nil {
			return err
		}
		packages, err := f.Store.Packages(ctx, change)
		if err != nil {
			return err
		}
		o.Unproven = unproven(o.Change, packages)
		_, err = f.delivered(ctx, change, o)
		return err
	})
}

// delivered returns the requirements that a done package satisfies, and notes the others.
func (f *Flow) delivered(ctx context.Context, change store.Change, o *Outcome) ([]store.Requirement, error) {
	delivered, rest, err := f.Store.Delivered(ctx, change)
	for _, requirement := range rest {
		o.Undelivered = append(o.Undelivered, requirement.ID())
	}
	return delivered, err
}

// Archive records an accepted change as archived, writes what it delivered into the living specs, and
// moves its folder. If the files could not be finished before, it finishes them.
func (f *Flow) Archive(ctx context.Context, change store.Change) (Outcome, error) {
	outcome, err := f.move(ctx, change, func(o *Outcome) error {
		return f.locked(ctx, "files", func() (err error) {
			if o.Change, err = f.Store.Reread(ctx, change); err != nil {
				return err
			}
			if o.Resumed = f.HalfArchived(o.Change); !o.Resumed {
				if err := f.recordArchive(ctx, o); err != nil {
					return err
				}
			}
			if err := f.fileAway(context.WithoutCancel(ctx), o); err != nil {
				return unfinished(*o, "its living specs or its archive folder", err)
			}
			return nil
		})
	})
	if refused, ok := errors.AsType[*store.Refused](err); ok && refused.Has("wrong-state") && outcome.Resumed && change.State == store.Archived {
		// Only the journal was left to write.
		return outcome, nil
	}
	return outcome, err
}

// HalfArchived reports whether the change is archived in the store while its folder has not moved.
func (f *Flow) HalfArchived(change store.Change) bool {
	if change.State != store.Archived || f.Project.Present(change) {
		return false
	}
	return textfile.Exists(filepath.Join(f.Project.Home(change), project.ChangesDir, change.ID, "change.md"))
}

func (f *Flow) recordArchive(ctx context.Context, o *Outcome) error {
	change := o.Change
	files := f.files(change)
	found, err := f.changeDrift(ctx, change, files)
	if err != nil {
		return err
	}
	living := files.Living()
	// A spec that cannot be parsed would swallow what is added. A file in the way of specs/ shows when it is written.
	broken := lists.Filter(append(living.Conflicts, living.Opaque...), func(fault textfile.Fault) bool {
		return slices.ContainsFunc(files.Requirements, func(r specfile.Requirement) bool { return fault.File == specfile.LivingFile(r.Capability) })
	})
	found = append(found, refusalsAt("bad-file", broken, "mend the file, then run: "+cli+"archive "+change.ID)...)
	folder := specfile.ArchiveFolder(change.ID, f.Project.Now())
	if textfile.Exists(filepath.Join(files.Root, project.ChangesDir, folder)) {
		found = append(found, store.Refusal{Code: "duplicate-change", Message: project.ChangesDir + "/" + folder + " exists", Fix: cli + "rename " + change.ID + " <new id>"})
	}
	if o.Events, err = f.Store.Archive(ctx, change, folder, living.Living, found...); err != nil {
		return err
	}
	o.Change.State, o.Change.Folder = store.Archived, folder
	return nil
}

// fileAway does the part of archiving that no transaction covers. Each step can be repeated.
func (f *Flow) fileAway(ctx context.Context, o *Outcome) error {
	root := f.Project.Home(o.Change)
	delivered, err := f.delivered(ctx, o.Change, o)
	if err != nil {
		return err
	}
	specs, err := deliver(ctx, specfile.ReadChange(root, o.Change.ID, o.Change.ID), delivered, o.warn)
	if err != nil {
		return err
	}
	for _, spec := range specs {
		if err := spec.Save(); err != nil {
			return err
		}
		o.Files = append(o.Files, spec.File)
	}
	to := filepath.Join(root, project.ChangesDir, o.Change.Folder)
	if err := os.MkdirAll(filepath.Dir(to), 0o777); err != nil {
		return fmt.Errorf("make the archive folder: %w", err)
	}
	return os.Rename(filepath.Join(root, project.ChangesDir, o.Change.ID), to)
}
