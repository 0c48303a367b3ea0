package team

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"reflect"
	"time"

	"dotclaude/internal/refusal"
	"dotclaude/internal/sys/git"
)

const (
	// maxTries bounds the pushes of one update that lose to other clones.
	maxTries = 100
	// maxRefusals is how often in a row a push may fail although the ref has not moved. The remote may have had it
	// locked for another push, or have been away for a moment.
	maxRefusals = 3
	// historyLength is the number of updates after which the ref's history starts anew, so that a first fetch is quick.
	historyLength = 1000
)

// session is one clone's turn at the remote. Its lock lasts from the first fetch to the local record, so no other
// process of the clone sees a claim whose record is still to come.
type session struct {
	*Team
	repository repository
	clone      string
	// ledger is the ref as of the last fetch or push, and commit its id. ledger is nil before the first fetch.
	ledger *ledger
	commit string
	// asked is when the last fetch began.
	asked time.Time
	// news is what the clone knew before the session, and then follows the ledger.
	news News
	// before is the news as the session found it.
	before News
	// recordedHere has what the store has answered about the events of claims, by id.
	recordedHere map[string]bool
}

// inSession runs do with the team's lock, and then saves what the fetches have shown.
func (t *Team) inSession(ctx context.Context, do func(*session) error) error {
	lock, err := t.p.Lock(ctx, "team", nil)
	if err != nil {
		return err
	}
	defer lock.Release()
	s := &session{Team: t, recordedHere: map[string]bool{}}
	s.repository, err = t.openRepository(ctx)
	if err != nil {
		return err
	}
	s.clone, err = t.cloneID()
	if err != nil {
		return err
	}
	s.before, err = readSaved(ctx, t.store)
	if err != nil {
		return err
	}
	s.news = s.before
	err = do(s)
	if s.ledger == nil && !refusal.Is(err, CodeUnreachable) {
		return err
	}
	if saveErr := s.saveNews(context.WithoutCancel(ctx)); saveErr != nil {
		return errors.Join(err, saveErr)
	}
	return err
}

// fetch reads the remote's ref.
func (s *session) fetch(ctx context.Context) error {
	asked := s.p.Now()
	if err := s.repository.fetch(ctx); err != nil {
		s.news = s.news.afterOutage()
		return err
	}
	commit, l, err := s.repository.read(ctx)
	if err != nil {
		return err
	}
	if commit == "" {
		// Someone has deleted the ref. Other runners get a lease in which to put their claims back.
		for _, claim := range s.news.Others() {
			if claim.Runner && !claim.Stuck && s.news.Remote == s.Remote() {
				l.put(claim.Claim)
			}
		}
	}
	s.commit, s.ledger, s.asked = commit, l, asked
	return s.observe(ctx)
}

// update lets edit change the ledger, and pushes that. If another clone was first, edit runs again on what that one
// left. It may also meet its own earlier result, since a push can succeed and its answer be lost.
func (s *session) update(ctx context.Context, subject string, edit func() error) error {
	began := time.Now()
	if err := s.fetch(ctx); err != nil {
		return err
	}
	roundTrip := time.Since(began)
	refusals := 0
	for try := 1; ; try++ {
		seen := s.commit
		pushErr := s.editAndPush(ctx, subject, edit, refusals == 0)
		if !git.Failed(pushErr) {
			return pushErr
		}
		if err := pause(ctx, try, roundTrip); err != nil {
			return err
		}
		if err := s.fetch(ctx); err != nil {
			return err
		}
		refusals++
		if s.commit != seen {
			refusals = 0
		}
		if refusals == maxRefusals || try == maxTries {
			return CodeRejected.Refuse(
				fmt.Sprintf("the remote %s turned down a push to %s: %s", s.Remote(), Ref, wordsOf(pushErr)),
				"have it allow you to push to refs/dotclaude/; or "+offlineFix)
		}
	}
}

// editAndPush pushes nothing if edit changes nothing. After an error, the ledger is as it was fetched. mayRestart lets
// it leave the ref's history behind, which some remotes refuse as a forced push.
func (s *session) editAndPush(ctx context.Context, subject string, edit func() error, mayRestart bool) (err error) {
	fetched := s.ledger.clone()
	defer func() {
		if err != nil {
			s.ledger = fetched
		}
	}()
	if err := edit(); err != nil {
		return err
	}
	if err := s.ledger.tidy(); err != nil {
		return s.repository.unreadable(err)
	}
	if reflect.DeepEqual(s.ledger, fetched) {
		return nil
	}

	s.ledger.Updates++
	text, err := s.ledger.encode()
	if err != nil {
		return s.repository.unreadable(err)
	}
	parent := s.commit
	if mayRestart && s.ledger.Updates%historyLength == 0 {
		parent = ""
	}
	commit, err := s.repository.write(ctx, text, parent, subject)
	if err != nil {
		return fmt.Errorf("write the team's ledger in %s: %s", s.repository.dir, wordsOf(err))
	}
	if err := s.repository.push(ctx, commit, s.commit); err != nil {
		return err
	}
	s.commit = commit
	return s.observe(context.WithoutCancel(ctx))
}

// pause waits for a random time that grows with the tries, so that clones which lost together do not meet again.
func pause(ctx context.Context, try int, roundTrip time.Duration) error {
	const longest = 3 * time.Second
	bound := min(roundTrip<<min(try, 4), longest)
	select {
	case <-time.After(rand.N(bound + 1)):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

// holder returns this process as the maker of an entry.
func (s *session) holder() Holder {
	return Holder{By: s.p.Actor(), Machine: machine(), Since: s.p.Now(), Clone: s.clone}
}
