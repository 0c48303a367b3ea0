package team

import (
	"context"
	"fmt"

	"dotclaude/internal/sys/lists"
	"dotclaude/store"
)

// This file brings the ref in line with what the store has recorded. That is how a block, a drop or a merge frees a
// claim, and how the ref is mended after a kill, after --offline, and after someone deleted it.

// Settle brings the claims of one change in line with the store, and returns their clashes.
func (t *Team) Settle(ctx context.Context, change store.Change) (clashes []store.Refusal, err error) {
	if !t.Online() {
		return nil, nil
	}
	err = t.inSession(ctx, func(s *session) error {
		return s.update(ctx, "Update "+change.ID, func() (err error) {
			clashes, err = s.settleClaims(ctx, change)
			return err
		})
	})
	return clashes, err
}

// Synced is what a sync found on the remote.
type Synced struct {
	Remote string `json:"remote"`
	// Others counts the claims that other clones have.
	Others int `json:"claims_of_others"`
	// Pushed says that the ref lacked something of this clone's.
	Pushed bool `json:"pushed"`
	// Clashes are the packages, paths, names and numbers that both this clone and another have.
	Clashes []store.Refusal `json:"clashes"`
}

// Sync fetches the ref, and brings all of it in line with the store.
func (t *Team) Sync(ctx context.Context) (Synced, error) {
	synced := Synced{Remote: t.Remote()}
	err := t.inSession(ctx, func(s *session) error {
		var fetched string
		err := s.update(ctx, "Sync", func() (err error) {
			fetched = s.commit
			synced.Clashes, err = s.settleAll(ctx)
			return err
		})
		if err != nil {
			return err
		}
		synced.Pushed = s.commit != fetched
		s.repository.tidy(ctx)
		return nil
	})
	if err != nil {
		return synced, err
	}
	news, err := t.readNews(ctx)
	synced.Others = len(news.Others())
	return synced, err
}

func (s *session) settleAll(ctx context.Context) ([]store.Refusal, error) {
	changes, err := s.store.Changes(ctx)
	if err != nil {
		return nil, err
	}
	reverts := s.p.Reverts()
	changes = lists.Filter(changes, func(c store.Change) bool { return reverts[c.Origin] == "" })
	clashes, err := s.settleReservations(ctx, changes)
	if err != nil {
		return nil, err
	}
	inFlight := map[string]bool{}
	for _, claim := range s.ledger.Claims {
		inFlight[claim.Origin] = inFlight[claim.Origin] || claim.State == Doing
	}
	for _, change := range changes {
		if change.Open() || inFlight[change.Origin] {
			found, err := s.settleClaims(ctx, change)
			if err != nil {
				return nil, err
			}
			clashes = append(clashes, found...)
		}
	}
	return clashes, nil
}

func (s *session) settleClaims(ctx context.Context, change store.Change) ([]store.Refusal, error) {
	change, err := s.store.Reread(ctx, change)
	if err != nil {
		return nil, err
	}
	// A runner may have recorded the archive, and not yet pushed it.
	if !change.Open() && !s.p.Unattended {
		s.endClosing(change)
	}
	packages, err := s.store.Packages(ctx, change)
	if err != nil {
		return nil, err
	}
	var clashes []store.Refusal
	for _, pkg := range packages {
		claim, found := s.news.On(pkg)
		if !isHeld(pkg) && !pkg.In(store.StateDone) && (!found || claim.State == Free) {
			continue
		}
		h, err := s.historyOf(ctx, pkg)
		if err != nil {
			return nil, err
		}
		own, err := s.store.RecordedHere(ctx, h.claim.ID)
		if err != nil {
			return nil, err
		}
		switch {
		case pkg.In(store.StateDone):
			clashes = append(clashes, s.settleDone(pkg, h, own)...)
		case isHeld(pkg) && (own || claim.Mine):
			clashes = append(clashes, s.settleHeld(pkg, h)...)
		case claim.State == Doing && !isHeld(pkg) && (claim.Mine || h.follows(claim.Claim)):
			// It is blocked or canceled; or it is planned, and the claim was cut off before its record.
			s.end(claim.Claim, Free, "")
		case claim.State == Done && claim.Mine && !isHeld(pkg) && h.follows(claim.Claim):
			// Its merge was cut off, and then it was blocked or canceled.
			s.end(claim.Claim, Free, "")
		}
	}
	return clashes, nil
}

// settleDone marks a package's claim as done. own says that its work began in this clone.
func (s *session) settleDone(pkg store.Package, h history, own bool) []store.Refusal {
	claim, found := s.news.On(pkg)
	switch {
	case !found, claim.State == Free && !h.follows(claim.Claim) && claim.Reopens <= h.reopens:
		done := s.newClaim(pkg, h.claimID(), h.reopens)
		merge := h.lineage[len(h.lineage)-1]
		done.State = Done
		done.Holder = Holder{By: merge.Actor, Since: merge.Time()}
		s.ledger.put(done)
	case claim.State == Doing && (claim.Mine || hasEvent(h.events, claim.Event)):
		claim.Event, claim.Reopens = h.claimID(), h.reopens
		s.end(claim.Claim, Done, "")
	case claim.State != Free && own && !claim.Mine && claim.Reopens == h.reopens && !hasEvent(h.events, claim.Event):
		message := fmt.Sprintf("%s is done here, and also %s", pkg.Ref(), claim.Standing())
		return []store.Refusal{store.CodeAlreadyStarted.Refusal(message, "tell them, and push your work")}
	}
	return nil
}

// settleHeld puts back the claim on a package that this clone is at work on, unless that was taken or released.
func (s *session) settleHeld(pkg store.Package, h history) []store.Refusal {
	seen, found := s.news.On(pkg)
	if found && seen.State == Free && seen.Event == h.claimID() {
		if seen.Mine {
			return nil
		}
		return []store.Refusal{wasReleased(pkg, seen.Claim)}
	}
	// A claim that this clone made after the other's, and knowing of it, was made offline.
	supersedes := seen.State == Doing && seen.Event != h.claimID() && h.follows(seen.Claim)
	if rival, found := s.news.rival(pkg, h.reopens); found && !supersedes {
		if rival.Claim.State == Done && h.follows(rival.Claim.Claim) {
			return nil // they have merged our work
		}
		rival.Message = fmt.Sprintf("%s is %s here, and %s", pkg.Ref(), pkg.State, rival.Claim.Standing())
		return []store.Refusal{lostTo(rival)}
	}
	claim := s.claimToPutBack(pkg, h)
	if seen.Mine && seen.State == Doing {
		claim.Holder, claim.Note = seen.Holder, seen.Note
		claim.Lease, claim.Renewals, claim.Stuck = seen.Lease, seen.Renewals, seen.Stuck
		claim.Clone = s.clone
	}
	s.putClaim(claim)
	return lists.Map(s.news.busyPaths(pkg, claim.Paths), func(o Obstacle) store.Refusal {
		o.Message = fmt.Sprintf("%s is %s here, but %s", pkg.Ref(), pkg.State, o.Message)
		o.Fix = "settle with them who goes first; the second to merge may meet a conflict"
		return o.Refusal
	})
}

// claimToPutBack returns a claim as its event made it. Whoever syncs need not be the one who claimed.
func (s *session) claimToPutBack(pkg store.Package, h history) Claim {
	claim := s.newClaim(pkg, h.claimID(), h.reopens)
	claim.By, claim.Since, claim.Note = h.claim.Actor, h.claim.Time(), h.claim.Note
	if !h.claim.Spawn {
		claim.Lease = 0
	}
	if known, _ := s.before.On(pkg); known.Mine && known.State == Doing {
		claim.Lease, claim.Stuck = known.Lease, known.Stuck
	}
	return claim
}

func wasReleased(pkg store.Package, claim Claim) store.Refusal {
	message := fmt.Sprintf("%s is %s here, but %s freed its claim at %s",
		pkg.Ref(), pkg.State, claim.Holder, claim.when())
	if claim.Note != "" {
		message += fmt.Sprintf(" (%q)", claim.Note)
	}
	return store.CodeAlreadyStarted.Refusal(message,
		"block or drop it; or go on, and its merge takes the claim again if that is still free")
}
