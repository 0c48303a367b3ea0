package skills

import (
	"context"
	"errors"
	"io/fs"
	"time"

	"dotclaude/internal/project"
	"dotclaude/internal/sys/lock"
	"dotclaude/store"
	"dotclaude/store/db"
)

// Library is the skills that work in one folder can use, with the project's records of them.
type Library struct {
	Places
	options Options
	// project is nil outside a repository, and outside then says so.
	project *project.Project
	outside error
}

// Options are the surroundings of a Library.
type Options struct {
	Getenv func(string) string
	Now    func() time.Time
	// Warn is told what went wrong without stopping the work.
	Warn func(message string)
	// Create opens the project's store for writing, and first makes it if there is none.
	// A hook leaves it nil: it creates nothing, and gives up on a busy store after Wait.
	Create func(context.Context, *project.Project) (*store.Store, error)
	Wait   time.Duration
}

// New returns the library for work in dir. It opens nothing yet.
func New(dir string, options Options) *Library {
	library := &Library{Places: Locate(options.Getenv, dir), options: options}
	library.project, library.outside = project.Find(dir, options.Getenv, options.Now)
	return library
}

// errNoStore is a project that keeps no records yet.
var errNoStore = errors.New("the project has no store")

func (l *Library) open(ctx context.Context, write bool) (*store.Store, error) {
	creating := write && l.options.Create != nil
	switch {
	case creating && l.project == nil:
		return nil, l.outside
	case creating:
		return l.options.Create(ctx, l.project)
	case l.project == nil:
		return nil, errNoStore
	}
	s, err := l.project.Open(ctx, project.Access{Write: write, Wait: l.options.Wait})
	if errors.Is(err, fs.ErrNotExist) {
		return nil, errNoStore
	}
	return s, err
}

// view reads the records. Where there is no store it does nothing.
func (l *Library) view(ctx context.Context, read func(ledger) error) error {
	s, err := l.open(ctx, false)
	if errors.Is(err, errNoStore) {
		return nil
	}
	if err != nil {
		return err
	}
	defer s.Close()
	return s.View(ctx, func(q *db.Queries) error { return read(newLedger(ctx, q, l.options.Now())) })
}

// update changes the records in one transaction.
func (l *Library) update(ctx context.Context, write func(ledger) error) error {
	s, err := l.open(ctx, true)
	if err != nil {
		return err
	}
	defer s.Close()
	return s.Update(ctx, func(q *db.Queries, now time.Time) error { return write(newLedger(ctx, q, now)) })
}

// lock keeps other processes from adding, replacing or moving a skill. No verification runs under it.
func (l *Library) lock(ctx context.Context) (lock.Lock, error) {
	if l.project == nil {
		return lock.Lock{}, l.outside
	}
	if l.options.Wait > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, l.options.Wait)
		defer cancel()
	}
	return l.project.Lock(ctx, "skills", nil)
}
