// Package flow carries out the phases of the workflow. It gathers facts from the files and from git,
// hands them to the store's gates, and then brings the files up to date.
package flow

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"syscall"

	"github.com/rs/zerolog"

	"dotclaude/internal/project"
	"dotclaude/internal/sys/textfile"
	"dotclaude/store"
	"dotclaude/store/db"
)

// Flow is the workflow of one project.
type Flow struct {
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
	// Progress, if set, is told how far a build is.
	Progress func(done, total int)
}

// New returns the workflow over a store that is open already.
func New(p *project.Project, s *store.Store) *Flow {
	return &Flow{Project: p, Store: s, Options: Options{Log: zerolog.Nop()}}
}

// Open opens the project's store. If there is none, it is built from the files. A read creates
// nothing in a project without spec files, or where it may not write: it gets a store in memory.
func Open(ctx context.Context, p *project.Project, options Options) (*Flow, error) {
	f := &Flow{Project: p, Options: options}
	access := project.Access{Write: options.Write}
	build := func(s *store.Store) error { return f.Build(ctx, s) }
	var err error
	if f.Store, err = p.Open(ctx, access); !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, syscall.ENOTDIR) {
		return f, err
	}
	if (options.Write && !options.Existing) || textfile.Exists(p.Path(project.SpecDir)) {
		f.Store, err = p.OpenOrCreate(ctx, access, build)
		if err == nil {
			f.noteJournals(ctx)
		}
		unwritable := errors.Is(err, fs.ErrPermission) || errors.Is(err, syscall.EROFS) || errors.Is(err, store.ErrReadOnly)
		if options.Write || !unwritable {
			return f, err
		}
	}
	if f.Store, err = store.InMemory(ctx, p.Options(access)); err != nil {
		return nil, err
	}
	if err := build(f.Store); err != nil {
		return nil, errors.Join(err, f.Close())
	}
	return f, nil
}

// Close closes the store.
func (f *Flow) Close() error { return f.Store.Close() }

func (f *Flow) notify(format string, args ...any) {
	if f.Notify != nil {
		f.Notify(fmt.Sprintf(format, args...))
	}
}

// ask runs one query of the store's.
func ask[T any](ctx context.Context, f *Flow, query func(q *db.Queries) (T, error)) (answer T, err error) {
	err = f.Store.View(ctx, func(q *db.Queries) error {
		answer, err = query(q)
		return err
	})
	return answer, err
}

// locked runs do under the repository's lock of that name.
func (f *Flow) locked(ctx context.Context, name string, do func() error) error {
	held, err := f.Project.Lock(ctx, name, nil)
	if err != nil {
		return err
	}
	defer held.Release()
	return do()
}

// cli starts the commands that refusals suggest.
const cli = "dotclaude spec "

func refuse(code, message, fix string) error {
	return store.Refuse(store.Refusal{Code: code, Message: message, Fix: fix})
}

// refusalsAt turns faults in files into reasons to refuse.
func refusalsAt(code string, faults []textfile.Fault, fix string) []store.Refusal {
	reasons := make([]store.Refusal, len(faults))
	for i, fault := range faults {
		reasons[i] = store.RefusalAt(code, fault.File, fault.Line, fault.Cause, fix)
	}
	return reasons
}
