package hook

import (
	"context"
	"errors"
	"io/fs"
	"time"

	"dotclaude/internal/project"
	"dotclaude/internal/sys/git"
	"dotclaude/store"
)

// briefly is how long a hook that only records something waits for a busy store. One event may have two of them.
const briefly = 60 * time.Millisecond

// withStore runs use on the project's store. It never creates, builds or upgrades one.
func (c *Call) withStore(
	ctx context.Context, access project.Access, use func(*project.Project, *store.Store) error,
) error {
	p, err := project.Find(c.Dir, c.Getenv, c.Now)
	if err != nil {
		return err
	}
	s, err := p.Open(ctx, access)
	if err != nil {
		return err
	}
	defer s.Close()
	return use(p, s)
}

// noStore reports whether the error says only that the folder does not use dotclaude, or not yet.
func noStore(err error) bool {
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, git.ErrNoRepository)
}

func unlessNoStore(err error) error {
	if noStore(err) {
		return nil
	}
	return err
}
