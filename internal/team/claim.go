package team

import (
	"context"
	"fmt"
	"math"
	"slices"

	"dotclaude/internal/refusal"
	"dotclaude/internal/sys/lists"
	"dotclaude/internal/text/cmdline"
	"dotclaude/store"
)

// Taking is an implement or a reopen on its way to the store.
type Taking struct {
	Package store.Package
	Note    string
	// TakeOver lets it have the package although another clone does.
	TakeOver bool
	Reopens  bool
	// Record makes the move in the store, as the event with that id. It is rehearsed first.
	Record func(s *store.Store, id string) ([]store.Event, error)
}

// Take takes a package and its paths in the ref, and then records the move.
func (t *Team) Take(ctx context.Context, taking Taking) (events []store.Event, warnings []string, err error) {
	id := store.NewEventID()
	if !t.Online() {
		return t.takeAlone(ctx, taking, id)
	}
	t.listSettings(ctx)
	// Where the store has the package as begun, or a path as held, the ref may know who has it now.
	_, gateErr := taking.Record(t.store.Rehearsal(), id)
	mayBeTaken := refusal.Is(gateErr,
		store.CodeAlreadyStarted, store.CodeOwnsBusy, store.CodeNeedsNote, store.CodeNeedsDecision)
	if gateErr != nil && !mayBeTaken {
		return nil, nil, gateErr
	}
	err = t.inSession(ctx, func(s *session) error {
		var former Seen
		err := s.update(ctx, "Claim "+taking.Package.Ref(), func() (err error) {
			if claim, _ := s.news.On(taking.Package); claim.Event != id {
				former = claim
			}
			return s.take(ctx, taking, id, gateErr)
		})
		if err != nil {
			return err
		}
		events, err = taking.Record(t.store, id)
		if err != nil {
			s.giveBack(ctx, taking.Package, id, former.Claim)
		} else if former.State == Doing && !former.Mine {
			warnings = append(warnings, tookOver(former))
		}
		return err
	})
	if refusal.Is(err, CodeUnreachable) {
		return t.takeWhileUnreachable(ctx, taking, id, gateErr, err)
	}
	if err != nil && len(events) > 0 {
		return events, append(warnings, "the team's news was not saved: "+err.Error()), nil
	}
	return events, warnings, err
}

// take is the edit of Take. gateErr is the refusal of the store, if it has one.
func (s *session) take(ctx context.Context, taking Taking, id string, gateErr error) error {
	pkg := taking.Package
	h, err := s.historyOf(ctx, pkg)
	if err != nil {
		return err
	}
	if taking.Reopens {
		h.reopens++
	}
	var obstacles []Obstacle
	if rival, found := s.news.rival(pkg, h.reopens); found && (!taking.TakeOver || rival.Claim.State == Done) {
		if taking.Reopens && rival.Claim.State == Doing {
			rival.Fix = fmt.Sprintf("pull that work and run `%s`; if it is given up, run: %s",
				cmdline.Sync, rival.Claim.release())
		}
		obstacles = append(obstacles, rival)
	}
	obstacles = append(obstacles, s.news.busyPaths(pkg, s.newPaths(pkg))...)
	if len(obstacles) > 0 {
		return refuse(obstacles)
	}
	if gateErr != nil {
		return gateErr
	}
	claim := s.newClaim(pkg, id, h.reopens)
	claim.Note = taking.Note
	if own, _ := s.news.On(pkg); own.Mine && own.State == Doing {
		claim.Since = own.Since
	}
	s.putClaim(claim)
	return nil
}

func (s *session) newClaim(pkg store.Package, event string, reopens int) Claim {
	claim := Claim{
		Origin: pkg.Change.Origin, Change: pkg.Change.ID, Package: pkg.ID, State: Doing,
		Paths: heldPaths(pkg, s.config.Shared), Holder: s.holder(), Event: event, Reopens: reopens,
	}
	if s.p.Unattended {
		claim.Lease = int64(math.Ceil(s.config.Run.Lease.Seconds()))
	}
	return claim
}

// newPaths returns the package's paths, without those that its claim holds already.
func (s *session) newPaths(pkg store.Package) []string {
	claim, _ := s.news.On(pkg)
	isNew := func(path string) bool { return claim.Lapsed || !slices.Contains(claim.Paths, path) }
	return lists.Filter(heldPaths(pkg, s.config.Shared), isNew)
}

// putClaim puts a claim, and frees the lapsed ones whose paths it takes. Their runners may yet come back.
func (s *session) putClaim(claim Claim) {
	for _, other := range s.news.Claims {
		if _, overlaps := other.overlap(claim.Paths); overlaps && other.Lapsed {
			s.end(other.Claim, Free, "it lapsed, and "+claim.Ref()+" took its paths")
		}
	}
	s.ledger.put(claim)
}

// end makes a claim done or free.
func (s *session) end(claim Claim, state State, note string) {
	claim.State = state
	claim.Holder = s.holder()
	claim.Note = note
	s.ledger.put(claim)
}

// giveBack undoes a claim that the store has not recorded. If that fails too, it is as after a kill.
func (s *session) giveBack(ctx context.Context, pkg store.Package, id string, former Claim) {
	_ = s.update(ctx, "Give back "+pkg.Ref(), func() error {
		claim, _ := s.ledger.claimOn(pkg)
		switch {
		case claim.Event != id:
		case former.Event != "":
			s.ledger.put(former)
		default:
			s.end(claim, Free, "")
		}
		return nil
	})
}

func tookOver(former Seen) string {
	if former.Lapsed {
		return fmt.Sprintf("%s was %s, who has stopped renewing it", former.Ref(), former.Standing())
	}
	return fmt.Sprintf("%s was %s; they learn of this at their next sync or merge", former.Ref(), former.Standing())
}

// takeAlone records the move without the remote, and warns of what the last news has against it.
func (t *Team) takeAlone(ctx context.Context, taking Taking, id string) ([]store.Event, []string, error) {
	events, err := taking.Record(t.store, id)
	if err != nil || t.Remote() == "" {
		return events, nil, err
	}
	warnings := []string{fmt.Sprintf("the team does not know of this claim until you run `%s`", cmdline.Sync)}
	news, _ := t.readNews(ctx) // the claim stands without these warnings
	for _, obstacle := range news.Obstacles(taking.Package, nil) {
		warnings = append(warnings, "at the last fetch, "+obstacle.Message)
	}
	return events, warnings, nil
}

// takeWhileUnreachable lets work go on that this clone has begun, unless it knows of a rival. Its merge asks again.
func (t *Team) takeWhileUnreachable(
	ctx context.Context, taking Taking, id string, gateErr, outage error,
) ([]store.Event, []string, error) {
	if gateErr != nil {
		return nil, nil, gateErr
	}
	h, err := t.historyOf(ctx, taking.Package)
	if err != nil {
		return nil, nil, err
	}
	own, err := t.store.RecordedHere(ctx, h.claim.ID)
	if err != nil {
		return nil, nil, err
	}
	news, err := t.readNews(ctx)
	if err != nil {
		return nil, nil, err
	}
	if _, rivaled := news.rival(taking.Package, h.reopens); rivaled || !own || !isHeld(taking.Package) {
		return nil, nil, outage
	}
	events, err := taking.Record(t.store, id)
	return events, []string{"the remote " + t.Remote() + " cannot be reached; this clone had the claim already"}, err
}

func (t *Team) historyOf(ctx context.Context, pkg store.Package) (history, error) {
	events, err := t.store.PackageEvents(ctx, pkg)
	return newHistory(events, pkg.ID), err
}

// Hold makes sure that this clone may go on with a package in flight, and that its claim has the package's paths.
// A claim that is free or has lapsed is taken again.
func (t *Team) Hold(ctx context.Context, pkg store.Package) error { return t.holdAs(ctx, pkg, Doing) }

// Finish is Hold for a merge that is about to land, and marks the claim as done. Nobody can take it over after that.
func (t *Team) Finish(ctx context.Context, pkg store.Package) error { return t.holdAs(ctx, pkg, Done) }

func (t *Team) holdAs(ctx context.Context, pkg store.Package, state State) error {
	if !t.Online() || !isHeld(pkg) {
		return nil
	}
	h, err := t.historyOf(ctx, pkg)
	if err != nil {
		return err
	}
	subject := "Hold " + pkg.Ref()
	if state == Done {
		subject = "Finish " + pkg.Ref()
	}
	return t.inSession(ctx, func(s *session) error {
		return s.update(ctx, subject, func() error {
			if rival, found := s.news.rival(pkg, h.reopens); found && !rival.Claim.HandedOver(h.events) {
				return store.Refuse(lostTo(rival))
			}
			if err := refuse(s.news.busyPaths(pkg, s.newPaths(pkg))); err != nil {
				return err
			}
			seen, _ := s.news.On(pkg)
			claim := seen.Claim
			if claim.State != Doing || seen.Lapsed {
				claim = s.newClaim(pkg, h.claimID(), h.reopens)
			}
			claim.Paths = heldPaths(pkg, s.config.Shared)
			s.putClaim(claim)
			if state == Done {
				s.end(claim, Done, "")
			}
			return nil
		})
	})
}

// claimID returns the id of the last claim. History that skipped a gate may have none, and then its last event serves.
func (h history) claimID() string {
	if h.claim.ID == "" {
		return h.lineage[len(h.lineage)-1].ID
	}
	return h.claim.ID
}

// lostTo words a rival for the clone that had the package before.
func lostTo(rival Obstacle) store.Refusal {
	if rival.Claim.State == Doing {
		if rival.Claim.Note != "" {
			rival.Message += fmt.Sprintf(" (%q)", rival.Claim.Note)
		}
		rival.Fix = fmt.Sprintf("settle with them who goes on; to go on here, run `%s`, and try again",
			rival.Claim.release())
	}
	return rival.Refusal
}
