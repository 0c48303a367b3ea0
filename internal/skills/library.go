package skills

import (
	"context"
	"errors"
	"io/fs"
	"time"

	"dotclaude/internal/project"
	"dotclaude/internal/sys/lock"
	"dotclaude/store"
)

// Library is the skills that work in one folder can use, with the project's records of them.
type Library struct {
	Places
	options Options
	// project is nil outside a repository, and noProject then says so.
	project   *project.Project
	noProject error
}

// Options are the environment of a Library.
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
	library.project, library.noProject = project.Find(dir, options.Getenv, options.Now)
	return library
}

// errNoStore is a project that keeps no records yet.
var errNoStore = errors.New("the project has no store")

// openExisting opens the project's store, or returns errNoStore.
func (l *Library) openExisting(ctx context.Context, access project.Access) (*store.Store, error) {
	if l.project == nil {
		return nil, errNoStore
	}
	s, err := l.project.Open(ctx, access)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, errNoStore
	}
	return s, err
}

// openToWrite opens the project's store. Where there is none, it makes one only if the options say how.
func (l *Library) openToWrite(ctx context.Context) (*store.Store, error) {
	if l.options.Create == nil {
		return l.openExisting(ctx, project.Access{Write: true, Wait: l.options.Wait})
	}
	if l.project == nil {
		return nil, l.noProject
	}
	return l.options.Create(ctx, l.project)
}

// read calls use with the store, opened for reading. Where there is no store it does nothing.
func (l *Library) read(ctx context.Context, use func(*store.Store) error) error {
	s, err := l.openExisting(ctx, project.Access{Wait: l.options.Wait})
	if errors.Is(err, errNoStore) {
		return nil
	}
	if err != nil {
		return err
	}
	defer s.Close()
	return use(s)
}

// update changes the records in one transaction.
func (l *Library) update(ctx context.Context, write func(*store.SkillTx) error) error {
	s, err := l.openToWrite(ctx)
	if err != nil {
		return err
	}
	defer s.Close()
	return s.UpdateSkills(ctx, write)
}

// lock keeps other processes from adding, replacing or moving a skill. No verification runs under it.
func (l *Library) lock(ctx context.Context) (lock.Lock, error) {
	if l.project == nil {
		return lock.Lock{}, l.noProject
	}
	if l.options.Wait > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, l.options.Wait)
		defer cancel()
	}
	return l.project.Lock(ctx, "skills", nil)
}
