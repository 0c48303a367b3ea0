// Package workspace opens a project's store together with its spec files. It finds changes and packages by name,
// and keeps each change's journal in step with the store. The moves and the reads all start from a Workspace.
package workspace

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"syscall"
	"time"

	"github.com/rs/zerolog"

	"dotclaude/internal/project"
	"dotclaude/internal/spec/specfile"
	"dotclaude/internal/sys/git"
	"dotclaude/internal/sys/textfile"
	"dotclaude/store"
)

// Workspace is a project with its store open.
type Workspace struct {
	Project *project.Project
	Store   *store.Store
	Options
}

// Options say how a project is opened, and where it reports while it works.
type Options struct {
	Write bool
	// Existing keeps a writer from starting a store in a project that has no spec files.
	Existing bool
	Log      zerolog.Logger
	// Notify, if set, is told of a wait or of something that was skipped.
	Notify func(message string)
	// Working, if set, is told what a long command is doing.
	Working func(message string)
	// Progress, if set, is told how far a build is.
	Progress func(done, total int)
}

// New returns the workspace over a store that is open already.
func New(p *project.Project, s *store.Store) *Workspace {
	return &Workspace{Project: p, Store: s, Options: Options{Log: zerolog.Nop()}}
}

// Open opens the project's store. If there is none, it is built from the files. A read creates
// nothing in a project without spec files, or where it may not write: it gets a store in memory.
func Open(ctx context.Context, p *project.Project, options Options) (*Workspace, error) {
	if options.Write {
		if err := p.CheckMayWrite(); err != nil {
			return nil, err
		}
	}
	w := &Workspace{Project: p, Options: options}
	access := project.Access{Write: options.Write}
	var err error
	w.Store, err = p.Open(ctx, access)
	if err == nil {
		if err := w.restoreAbridged(ctx); err != nil {
			return nil, errors.Join(err, w.Close())
		}
	}
	if !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, syscall.ENOTDIR) {
		return w, err
	}
	if (options.Write && !options.Existing) || textfile.Exists(p.Path(project.SpecDir)) {
		err = w.openOrBuild(ctx, access)
		if err == nil {
			w.NoteJournals(ctx)
			if err := w.NoteReverts(ctx); err != nil {
				return nil, errors.Join(err, w.Close())
			}
		}
		if options.Write || !unwritable(err) {
			return w, err
		}
	}
	w.Store, err = store.InMemory(ctx, p.Options(access))
	if err != nil {
		return nil, err
	}
	if err := w.Build(ctx, w.Store); err != nil {
		return nil, errors.Join(err, w.Close())
	}
	return w, nil
}

// openOrBuild builds the store, unless another process has done so in the meantime.
func (w *Workspace) openOrBuild(ctx context.Context, access project.Access) (err error) {
	var began time.Time
	w.Store, err = w.Project.OpenOrCreate(ctx, access, func(s *store.Store) error {
		began = time.Now()
		return w.Build(ctx, s)
	})
	if err == nil && !began.IsZero() {
		w.NoteImport(began)
	}
	return err
}

func unwritable(err error) bool {
	return textfile.IsDenied(err) || errors.Is(err, store.ErrReadOnly)
}

// Close closes the store.
func (w *Workspace) Close() error { return w.Store.Close() }

// Notifyf tells whoever listens of a wait, or of something that was skipped.
func (w *Workspace) Notifyf(format string, args ...any) {
	if w.Notify != nil {
		w.Notify(fmt.Sprintf(format, args...))
	}
}

// LockFiles runs edit while no other process picks numbers or rewrites spec files.
func (w *Workspace) LockFiles(ctx context.Context, edit func() error) error {
	return w.locked(ctx, "files", edit)
}

// LockJournals runs edit while no move appends to a journal.
func (w *Workspace) LockJournals(ctx context.Context, edit func() error) error {
	return w.locked(ctx, "journal", edit)
}

// WhilePulling runs a pull with its sync. A move that finds a journal ahead of the store meanwhile waits for its end.
func (w *Workspace) WhilePulling(ctx context.Context, pull func() error) error {
	return w.locked(ctx, "pull", pull)
}

// WithBranch runs do while no merge works on the checkout's branch or index. The commands of the Git that it gets
// finish even if this process is killed, so they leave no index.lock.
func (w *Workspace) WithBranch(ctx context.Context, do func(lasting git.Git) error) error {
	lock, err := w.Project.Lock(ctx, "merge", func() { w.Tell("Waiting for a merge to end") })
	if err != nil {
		return err
	}
	defer lock.Release()
	return do(git.Git{Dir: w.Project.Here.Root, Lock: lock.File})
}

func (w *Workspace) locked(ctx context.Context, name string, do func() error) error {
	lock, err := w.Project.Lock(ctx, name, nil)
	if err != nil {
		return err
	}
	defer lock.Release()
	return do()
}

// Files reads the change's own files, as they are now.
func (w *Workspace) Files(change store.Change) *specfile.Change {
	return specfile.ReadChange(w.Project.Home(change), change.Folder, change.ID)
}

// Output returns where an event's command ran and what it printed, or nothing if this clone did not run it.
func (w *Workspace) Output(ctx context.Context, event store.Event) (store.Output, error) {
	if event.ID == "" {
		return store.Output{}, nil
	}
	output, err := w.Store.Output(ctx, event)
	if errors.Is(err, store.ErrNotFound) {
		return output, nil
	}
	return output, err
}

// Tell says what a long command is doing, if anyone listens.
func (w *Workspace) Tell(message string) {
	if w.Working != nil {
		w.Working(message)
	}
}
