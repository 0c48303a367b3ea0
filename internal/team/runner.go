package team

import (
	"context"
	"slices"

	"dotclaude/store"
)

// This file has what only a runner does in the ref.

// Closing stands for the package in the claim of the one runner that accepts and archives a change.
// No package can have that name.
const Closing = "archive"

func closingOf(change store.Change) store.Package { return store.Package{Change: change, ID: Closing} }

// Closer returns another clone's claim to accept and archive the change.
func (n News) Closer(change store.Change) (Seen, bool) {
	obstacle, found := n.rival(closingOf(change), 0)
	return obstacle.Claim, found
}

// TakeClosing takes that claim.
func (t *Team) TakeClosing(ctx context.Context, change store.Change) error {
	closing := closingOf(change)
	return t.inSession(ctx, func(s *session) error {
		return s.update(ctx, "Claim "+closing.Ref(), func() error {
			if rival, found := s.news.rival(closing, 0); found {
				return store.Refuse(rival.Refusal)
			}
			if own, _ := s.news.On(closing); own.State != Doing || !own.Mine {
				s.putClaim(s.newClaim(closing, store.NewEventID(), 0))
			}
			return nil
		})
	})
}

// EndClosing frees that claim, whoever has it, once the remote's branch has the archive.
func (t *Team) EndClosing(ctx context.Context, change store.Change) error {
	return t.inSession(ctx, func(s *session) error {
		return s.update(ctx, "Update "+change.ID, func() error {
			s.endClosing(change)
			return nil
		})
	})
}

func (s *session) endClosing(change store.Change) {
	if closing, _ := s.news.On(closingOf(change)); closing.State == Doing {
		s.end(closing.Claim, Free, "")
	}
}

// Renew is a runner's Settle, which also renews its claims on the change. stuck reports whether it can take none of
// them further, and is asked while no claim can be made. They then wait for a person, and do not lapse.
func (t *Team) Renew(ctx context.Context, change store.Change, stuck func() bool) error {
	return t.inSession(ctx, func(s *session) error {
		err := s.update(ctx, "Renew "+change.ID, func() error {
			if _, err := s.settleClaims(ctx, change); err != nil {
				return err
			}
			for _, claim := range slices.Clone(s.ledger.Claims) {
				if claim.Origin != change.Origin || claim.Clone != s.clone || claim.Lease == 0 {
					continue
				}
				claim.Stuck = stuck()
				if !claim.Stuck {
					claim.Renewals++
				}
				s.ledger.put(claim)
			}
			return nil
		})
		if err == nil {
			s.repository.tidy(ctx)
		}
		return err
	})
}

// Look fetches the ref for the news alone.
func (t *Team) Look(ctx context.Context) error {
	return t.inSession(ctx, func(s *session) error { return s.fetch(ctx) })
}
