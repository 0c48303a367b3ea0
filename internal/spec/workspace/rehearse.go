package workspace

import (
	"context"
	"errors"
	"time"

	"dotclaude/internal/project"
	"dotclaude/store"
)

// rehearsalWait bounds how long a read waits for other writers before it goes without a gate's answer.
const rehearsalWait = 250 * time.Millisecond

// Rehearse returns the reasons for which a move would be refused, and changes nothing. The gates of specify, plan
// and archive look at rows that the move writes, so it runs on a connection of its own, whose moves roll back.
// If the store is busy or cannot be written, it returns no reason.
func (w *Workspace) Rehearse(ctx context.Context, move func(context.Context, *store.Store) error) []store.Refusal {
	options := w.Project.Options(project.Access{Write: true, Wait: rehearsalWait})
	options.Queue = ""
	options.DryRun = true
	s, err := store.Open(ctx, w.Project.Path(project.StoreFile), options)
	if err == nil {
		defer s.Close()
		err = move(ctx, s)
	}
	if refused, ok := errors.AsType[*store.Refused](err); ok {
		return refused.Reasons
	}
	w.Log.Debug().AnErr("error", err).Msg("rehearsal")
	return nil
}
