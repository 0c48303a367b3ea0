package team

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"dotclaude/internal/sys/lists"
	"dotclaude/internal/text/cmdline"
	"dotclaude/store"
)

// This file gives out the names of changes and the numbers of requirements.

// Beginning is a new change on its way to the store.
type Beginning struct {
	Name string
	// Free is the first number that this clone knows to be free, or 0 if the change has its files already.
	Free int64
	// Record writes the templates with that number, and records the change under that origin.
	Record func(origin string, number int64) error
}

// Begin reserves a new change's name and its template's number, and then records it.
func (t *Team) Begin(ctx context.Context, b Beginning) error {
	own := reservation{Origin: store.NewEventID(), Name: b.Name}
	if !t.Online() {
		return b.Record(own.Origin, t.freeAlone(ctx, b.Free))
	}
	return t.inSession(ctx, func(s *session) error {
		err := s.update(ctx, "Begin "+b.Name, func() (err error) {
			own, err = s.begin(ctx, own.Origin, b)
			return err
		})
		if err != nil {
			return err
		}
		return b.Record(own.Origin, slices.Max(append(own.Numbers, 0)))
	})
}

func (s *session) begin(ctx context.Context, origin string, b Beginning) (reservation, error) {
	own := reservation{Origin: origin, Name: b.Name, Holder: s.holder()}
	if other, found := s.named(b.Name, ""); found {
		_, err := s.store.ChangeByOrigin(ctx, other.Origin)
		if other.Clone != s.clone || !errors.Is(err, store.ErrNotFound) {
			return own, store.Refuse(other.nameTaken(b.Name, cmdline.Spec("specify", "<another id>")))
		}
		// It was cut off before its record. If its files are there, they have that number.
		own.Numbers = other.Numbers
		s.ledger.forget(other.Origin)
	}
	if b.Free > 0 && len(own.Numbers) != 1 {
		own.Numbers = []int64{max(b.Free, s.ledger.Highest+1)}
	}
	s.ledger.reserve(own)
	return own, nil
}

// freeAlone returns a free number, as far as the last fetch has shown.
func (t *Team) freeAlone(ctx context.Context, free int64) int64 {
	if last := t.lastLedger(ctx); last != nil && free > 0 {
		return max(free, last.Highest+1)
	}
	return free
}

// lastLedger returns the ref as of the last fetch or push, or nil if that is not known.
func (t *Team) lastLedger(ctx context.Context) (last *ledger) {
	if t.Remote() != "" {
		_ = t.inSession(ctx, func(s *session) (err error) {
			_, last, err = s.repository.read(ctx)
			return err
		})
	}
	return last
}

// Reserve takes the numbers of the requirements that a change adds, and refuses those that another change has.
// It does without the network if the change has them all already.
func (t *Team) Reserve(ctx context.Context, change store.Change, requirements []store.Requirement) error {
	added := lists.Filter(requirements, isAdded)
	if !t.Online() {
		return nil
	}
	if last := t.lastLedger(ctx); last != nil {
		own, found := last.reservationOf(change.Origin)
		isNew := func(r store.Requirement) bool { return !slices.Contains(own.Numbers, r.Number) }
		if found && !slices.ContainsFunc(added, isNew) {
			return nil
		}
	}
	return t.inSession(ctx, func(s *session) error {
		return s.update(ctx, "Number "+change.ID, func() error {
			return store.Refuse(s.reserveFor(change, added)...)
		})
	})
}

func isAdded(r store.Requirement) bool { return r.Base == "" }

// reserveFor gives a change its name and the numbers, as far as they are free, and returns the clashes of the rest.
func (s *session) reserveFor(change store.Change, added []store.Requirement) []store.Refusal {
	var clashes []store.Refusal
	own := s.reservationFor(change)
	if other, found := s.named(change.ID, change.Origin); found {
		clashes = append(clashes, other.nameTaken(change.ID, cmdline.Spec("rename", change.ID, "<new id>")))
	} else if own.Name == "" {
		own.Name = change.ID
	}
	owners := s.owners(change.Origin)
	for _, r := range added {
		if other, taken := owners[r.Number]; taken {
			cause := fmt.Sprintf("%s is reserved for %s", r.ID(), other)
			clash := store.CodeDuplicateRequirement.At(r.File, r.Line, cause, cmdline.Spec("renumber", change.ID))
			clashes = append(clashes, clash)
		} else {
			own.Numbers = append(own.Numbers, r.Number)
		}
	}
	s.ledger.reserve(own)
	return clashes
}

// Renumber lets pick choose new numbers for a change, and reserves all that it then adds. pick is told which numbers
// other changes have, and the first that the team has not used. It may be called several times.
func (t *Team) Renumber(
	ctx context.Context, change store.Change, pick func(taken func(int64) bool, free int64) ([]int64, error),
) error {
	if !t.Online() {
		_, err := pick(func(int64) bool { return false }, t.freeAlone(ctx, 1))
		return err
	}
	return t.inSession(ctx, func(s *session) error {
		return s.update(ctx, "Renumber "+change.ID, func() error {
			owners := s.owners(change.Origin)
			isTaken := func(number int64) bool { return owners[number].Origin != "" }
			numbers, err := pick(isTaken, s.ledger.Highest+1)
			own := s.reservationFor(change)
			own.Numbers = numbers
			s.ledger.reserve(own)
			return err
		})
	})
}

// Rename reserves a change's new name, and frees the old one.
func (t *Team) Rename(ctx context.Context, change store.Change, name string) error {
	if !t.Online() {
		return nil
	}
	return t.inSession(ctx, func(s *session) error {
		return s.update(ctx, "Rename "+change.ID, func() error {
			if other, found := s.named(name, change.Origin); found {
				return store.Refuse(other.nameTaken(name, cmdline.Spec("rename", change.ID, "<another id>")))
			}
			own := s.reservationFor(change)
			own.Name = name
			s.ledger.reserve(own)
			return nil
		})
	})
}

// Import lets plan give out the names and numbers of an import, and reserves the numbers from first up to next. plan is
// told the names that the team has, and the first number that it has not used. It may be called several times.
// The changes take their names, and their part of the numbers, at the next Sync.
func (t *Team) Import(ctx context.Context, plan func(names []string, free int64) (first, next int64, err error)) error {
	if !t.Online() {
		_, _, err := plan(nil, t.freeAlone(ctx, 1))
		return err
	}
	origin := store.NewEventID()
	return t.inSession(ctx, func(s *session) error {
		return s.update(ctx, "Import", func() error {
			names := lists.Map(s.rivals(""), func(r reservation) string { return r.Name })
			first, next, err := plan(names, s.ledger.Highest+1)
			batch := reservation{Origin: origin, Import: true, Holder: s.holder()}
			for number := first; number < next; number++ {
				batch.Numbers = append(batch.Numbers, number)
			}
			if len(batch.Numbers) > 0 {
				s.ledger.reserve(batch)
			}
			return err
		})
	})
}

// settleReservations puts back the names and numbers that the ledger lacks. Of finished changes it takes only a few:
// every clone has those that have landed.
func (s *session) settleReservations(ctx context.Context, changes []store.Change) ([]store.Refusal, error) {
	const finishedKept = 100
	highest, err := s.store.HighestRequirement(ctx)
	if err != nil {
		return nil, err
	}
	s.ledger.Highest = max(s.ledger.Highest, highest)
	slices.SortFunc(changes, func(a, b store.Change) int { return cmp.Compare(b.Touched, a.Touched) })
	clashes := []store.Refusal{}
	for i, change := range changes {
		if !change.Open() && i >= finishedKept {
			continue
		}
		requirements, err := s.store.Requirements(ctx, change)
		if err != nil {
			return nil, err
		}
		if err := s.giveUpFormerName(ctx, change); err != nil {
			return nil, err
		}
		found := s.reserveFor(change, lists.Filter(requirements, isAdded))
		// A change that was begun and finished offline can clash too.
		if !change.In(store.StateCanceled) {
			clashes = append(clashes, found...)
		}
	}
	return clashes, nil
}

// giveUpFormerName makes way for the name that a change got offline. A name that its history lacks is a later one.
func (s *session) giveUpFormerName(ctx context.Context, change store.Change) error {
	own := s.reservationFor(change)
	if own.Name == "" || own.Name == change.ID {
		return nil
	}
	events, err := s.store.Events(ctx, change)
	if slices.ContainsFunc(events, func(e store.Event) bool { return e.Name == own.Name }) {
		own.Name = ""
		s.ledger.reserve(own)
	}
	return err
}

func (s *session) reservationFor(change store.Change) reservation {
	if own, found := s.ledger.reservationOf(change.Origin); found {
		return own
	}
	return reservation{Origin: change.Origin, Holder: s.holder()}
}

// rivals returns the reservations of all changes but the one with that origin. A reverted change leaves its own free.
func (s *session) rivals(origin string) []reservation {
	reverts := s.p.Reverts()
	isRival := func(r reservation) bool { return r.Origin != origin && reverts[r.Origin] == "" }
	return lists.Filter(s.ledger.Changes, isRival)
}

func (s *session) named(name, except string) (reservation, bool) {
	return lists.Find(s.rivals(except), func(r reservation) bool { return strings.EqualFold(r.Name, name) })
}

// owners returns the reservation of each number that the change with that origin cannot have.
func (s *session) owners(origin string) map[int64]reservation {
	owners := map[int64]reservation{}
	for _, other := range s.rivals(origin) {
		if other.Import && other.Clone == s.clone {
			continue // it was made for changes of this clone's
		}
		for _, number := range other.Numbers {
			owners[number] = other
		}
	}
	own, _ := s.ledger.reservationOf(origin)
	for _, number := range own.Numbers {
		delete(owners, number)
	}
	return owners
}

func (l *ledger) reservationOf(origin string) (reservation, bool) {
	return lists.Find(l.Changes, func(r reservation) bool { return r.Origin == origin })
}

// reserve replaces the change's reservation, or adds it.
func (l *ledger) reserve(own reservation) {
	own.Numbers = slices.Compact(slices.Sorted(slices.Values(own.Numbers)))
	l.Highest = slices.Max(append([]int64{l.Highest}, own.Numbers...))
	if i := slices.IndexFunc(l.Changes, func(r reservation) bool { return r.Origin == own.Origin }); i >= 0 {
		l.Changes[i] = own
		return
	}
	l.Changes = append(l.Changes, own)
}

func (l *ledger) forget(origin string) {
	l.Changes = slices.DeleteFunc(l.Changes, func(r reservation) bool { return r.Origin == origin })
}

func (r reservation) String() string {
	if r.Import {
		return "an import by " + r.Holder.String()
	}
	if r.Name == "" {
		return "a change of " + r.Holder.String()
	}
	return fmt.Sprintf("the change %s of %s", r.Name, r.Holder)
}

func (r reservation) nameTaken(name, fix string) store.Refusal {
	message := fmt.Sprintf("the name %s is taken: %s has had it since %s", name, r.Holder, r.when())
	return store.CodeDuplicateChange.Refusal(message, fix)
}
