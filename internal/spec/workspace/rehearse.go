package workspace

import (
	"context"
	"errors"
	"time"

	"dotclaude/internal/project"
	"dotclaude/store"
)

// rehearsalWait is as good as no wait, since a read must not wait for writers. Zero would mean the store's default.
const rehearsalWait = time.Nanosecond

// Rehearse returns the reasons for which a move would be refused, and changes nothing. The gates of specify, plan
// and archive look at rows that the move writes, so it runs on a connection of its own, whose moves roll back.
// If the store is busy or cannot be written, asked is false.
func (w *Workspace) Rehearse(
	ctx context.Context, move func(context.Context, *store.Store) error,
) (reasons []store.Refusal, asked bool) {
	options := w.Project.Options(project.Access{Write: true, Wait: rehearsalWait})
	options.Queue = ""
	s, err := store.Open(ctx, w.Project.Path(project.StoreFile), options)
	if err == nil {
		defer s.Close()
		err = move(ctx, s.Rehearsal())
	}
	if refused, ok := errors.AsType[*store.Refused](err); ok {
		return refused.Reasons, true
	}
	w.Log.Debug().AnErr("error", err).Msg("rehearsal")
	return nil, err == nil
}
