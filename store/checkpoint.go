package store

import (
	"context"
	"crypto/sha256"
	"fmt"

	"dotclaude/store/db"
)

// Checkpoint describes a store's content at one moment, for a caller that repeats work only where the store has moved.
// It can be kept as text. Its form is no part of the API, and one that is not understood matches no store.
type Checkpoint string

// Advance is how a store differs from a [Checkpoint].
type Advance struct {
	// Now is the store's checkpoint at the time of the comparison.
	Now Checkpoint
	// Continues says that the store has all the events and texts that it had. One that was replaced may not, and
	// then the other fields say nothing.
	Continues bool
	// Moved has the origins of the changes that gained an event, or have one that is abridged.
	Moved []string
	// SameLiving says that its copy of the living specs is as it was.
	SameLiving bool
}

const checkpointFormat = "%d %d %s %s"

// AdvanceSince compares the store with a checkpoint, which may be empty.
func (s *Store) AdvanceSince(ctx context.Context, since Checkpoint) (Advance, error) {
	var then db.CheckpointRowsRow
	var keysThen, livingThen string
	_, unreadable := fmt.Sscanf(string(since), checkpointFormat, &then.Events, &then.Texts, &keysThen, &livingThen)
	var advance Advance
	err := s.ask(ctx, func(t *tx) error {
		now, err := t.CheckpointRows(ctx)
		if err != nil {
			return err
		}
		keysNow, err := t.digestUpTo(ctx, now)
		if err != nil {
			return err
		}
		living, err := t.CheckpointLiving(ctx)
		if err != nil {
			return err
		}
		livingNow := fmt.Sprintf("%x", sha256.Sum256(living))
		advance.Now = Checkpoint(fmt.Sprintf(checkpointFormat, now.Events, now.Texts, keysNow, livingNow))
		keys := keysNow
		if unreadable == nil && then != now {
			keys, err = t.digestUpTo(ctx, then)
		}
		if err != nil || keys != keysThen {
			return err
		}
		advance.Continues = true
		advance.SameLiving = livingNow == livingThen
		advance.Moved, err = t.ChangesMovedSince(ctx, then.Events)
		return err
	})
	return advance, err
}

// digestUpTo covers the ids of the events and the digests of the texts up to those rows.
func (t *tx) digestUpTo(ctx context.Context, rows db.CheckpointRowsRow) (string, error) {
	keys, err := t.CheckpointKeysUpTo(ctx, db.CheckpointKeysUpToParams(rows))
	return fmt.Sprintf("%x%x", sha256.Sum256(keys.Events), sha256.Sum256(keys.Texts)), err
}
