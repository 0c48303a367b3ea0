package runner

import (
	"context"
	"errors"
	"sync/atomic"
	"time"

	"dotclaude/internal/agent/dispatch"
	"dotclaude/internal/flow"
	"dotclaude/internal/refusal"
	"dotclaude/internal/spec/workspace"
	"dotclaude/internal/team"
	"dotclaude/store"
)

// This file is what a run does with the other clones of a team.

// exchangeKey stands for the package in the step that pulls the remote's branch. No package can have that name.
const exchangeKey = "(exchange)"

// teamwork is the scheduler's part in a team.
type teamwork struct {
	// stuck says that the runner can take none of its packages further, and only waits for other clones.
	stuck atomic.Bool
	// waitsForOthers says that the last reading had a step which waits for another clone.
	waitsForOthers bool
	// nextExchange is when to pull again. exchanged says that nothing has ended here since the last pull.
	nextExchange time.Time
	exchanged    bool
	// remotePause is when to try the remote again, after a step that needs it has failed.
	remotePause time.Time
}

// joinTeam checks the remote, and brings the claims up to date. With --push it first pulls the branch.
func (r *run) joinTeam(ctx context.Context) error {
	if r.Push {
		if err := flow.CheckPushable(ctx, r.w, r.change, r.Until == UntilArchive); err != nil {
			return err
		}
	}
	if !r.team.Online() {
		return nil
	}
	// This comes before the pull, which waits longer for an answer.
	if err := r.team.Renew(ctx, r.change, func() bool { return false }); err != nil || !r.Push {
		return err
	}
	return r.exchange(ctx, r.w)
}

// exchange pulls the branch, and pushes the records that are due.
func (r *run) exchange(ctx context.Context, w *workspace.Workspace) error {
	warnings, err := flow.Exchange(ctx, w, r.change, r.Until == UntilArchive)
	r.observer.notices("", warnings...)
	return err
}

// interval is how often the runner looks at the remote while it waits.
func (r *run) interval() time.Duration { return min(poll, r.config.Run.Lease/4) }

// startRenewing renews the runner's claims until the function that it returns is called.
func (s *scheduler) startRenewing(ctx context.Context) (stop func()) {
	if !s.team.Online() {
		return func() {}
	}
	ctx, cancel := context.WithCancel(ctx)
	stopped := make(chan struct{})
	go func() {
		defer close(stopped)
		ticker := time.NewTicker(s.interval())
		defer ticker.Stop()
		renewed := time.Now()
		for {
			select {
			case <-ctx.Done():
				return
			case <-ticker.C:
			}
			// What fails is tried again at the next tick, and the steps that need the remote tell of it.
			_ = s.withTeam(ctx, func(t *team.Team) error {
				if time.Since(renewed) < s.config.Run.Lease/5 {
					return t.Look(ctx)
				}
				began := time.Now()
				err := t.Renew(ctx, s.change, s.stuck.Load)
				if err == nil {
					renewed = began
				}
				return err
			})
		}
	}()
	return func() {
		cancel()
		<-stopped
	}
}

func (r *run) withTeam(ctx context.Context, do func(*team.Team) error) error {
	return r.withOwnStore(ctx, "", func(w *workspace.Workspace) error {
		t, err := team.Of(w.Project, w.Store)
		if err != nil {
			return err
		}
		return do(t)
	})
}

// leaveTeam hands what is still claimed to a person, at the end of a run that was not cut off. Otherwise the claims
// lapse, and other runners take the packages.
func (r *run) leaveTeam(ctx context.Context) {
	if !r.team.Online() {
		return
	}
	if err := r.team.Renew(ctx, r.change, func() bool { return true }); err != nil {
		r.observer.notices("", "the team does not know that this run has ended: "+describe(err))
	}
}

// startExchange starts a pull if one is due, and keeps a run that pushes from ending while it may still have work.
// idle says that nothing else is under way or awaited.
func (s *scheduler) startExchange(ctx context.Context, idle bool) {
	if !s.Push || s.switched != nil {
		return
	}
	now := s.w.Project.Now()
	if _, underWay := s.busy[exchangeKey]; underWay {
		return
	}
	s.stuck.Store(idle && s.exchanged)
	if idle && s.exchanged && !s.waitsForOthers {
		return
	}
	due := s.nextExchange
	if idle && !s.exchanged {
		due = s.remotePause
	}
	if now.Before(due) {
		s.wakeBy(due)
		return
	}
	if !s.hasRoom(mergeSlot) {
		return // a merge pulls too
	}
	s.nextExchange = now.Add(s.interval())
	s.busy[exchangeKey] = mergeSlot
	go func() {
		err := s.withOwnStore(ctx, "", func(w *workspace.Workspace) error { return s.exchange(ctx, w) })
		s.outcomes <- outcome{pkg: exchangeKey, stalled: err}
	}()
}

// takeRemoteOutcome notes the end of a step as far as the team comes into it. handled says that there is no more to it.
// The error is one that stops the run.
func (s *scheduler) takeRemoteOutcome(ended outcome) (handled bool, err error) {
	isExchange := ended.pkg == exchangeKey
	s.exchanged = isExchange && ended.stalled == nil
	switch {
	case refusal.Is(ended.stalled, team.CodeUnreachable):
		s.pauseRemote(s.interval())
		if !isExchange {
			s.tellEnd(ended, "the remote cannot be reached, so this is tried again")
		}
		s.tellWait(Event{Message: refusal.Reasons(ended.stalled)[0].Message + "; it is tried again"})
		return true, nil
	case refusal.Is(ended.stalled, team.CodePushLost):
		s.tellEnd(ended, describe(ended.stalled))
		return true, nil
	case refusal.Is(ended.stalled, team.CodeRejected, team.CodeUnreadable, team.CodeUnpushed, flow.CodeConfigChanged):
		return true, ended.stalled
	case isExchange && refusal.Is(ended.stalled, store.CodeMovedMeanwhile):
		return true, nil // the next reading finds the other branch
	case isExchange && errors.Is(ended.stalled, context.Canceled):
		return true, nil
	case isExchange:
		return true, s.takeExchange(ended.stalled)
	}
	return false, nil
}

// takeExchange lets a pull fail as often as any other step. A person's git command can be in the way.
func (s *scheduler) takeExchange(failure error) error {
	state := s.of(exchangeKey)
	if failure == nil {
		state.stalls = 0
		if !s.remotePause.IsZero() {
			s.remotePause = time.Time{}
			s.of("").lastWait = Event{} // so that the next outage is told too
		}
		return nil
	}
	state.stalls++
	if state.stalls >= maxStalls {
		return failure
	}
	s.pauseRemote(max(s.interval(), stallPause))
	s.observer.notices("", "a pull failed, and is tried again: "+describe(failure))
	return nil
}

func (s *scheduler) pauseRemote(pause time.Duration) {
	s.remotePause = s.w.Project.Now().Add(pause)
	s.nextExchange = s.remotePause
	s.wakeBy(s.remotePause)
}

// tellEnd tells of a step that came to nothing through no fault of the package's.
func (s *scheduler) tellEnd(ended outcome, message string) {
	s.of(ended.pkg).triedAt = ""
	s.observer.tell(Event{Kind: Ended, Package: ended.pkg, Step: ended.end.Step, Failed: true, Message: message})
}

// awaitsRemote reports whether a step that needs the remote must wait for it to come back.
func (s *scheduler) awaitsRemote() bool {
	waits := s.w.Project.Now().Before(s.remotePause)
	if waits {
		s.wakeBy(s.remotePause)
	}
	return waits
}

// lostClaim reports whether a claim was refused because another clone was first. The next reading shows that.
func (s *scheduler) lostClaim(ctx context.Context, task dispatch.Task, err error) bool {
	if !refusal.Is(err, store.CodeAlreadyStarted, store.CodeOwnsBusy) {
		return false
	}
	news, _ := team.ReadNews(ctx, s.w.Project, s.w.Store) // without news, it is a refusal as any other
	if len(news.Obstacles(task.Subject, nil)) == 0 {
		return false
	}
	s.wakeBy(s.w.Project.Now())
	return true
}

// closesElsewhere reports whether another runner accepts and archives the change.
func (s *scheduler) closesElsewhere(ctx context.Context) bool {
	news, _ := team.ReadNews(ctx, s.w.Project, s.w.Store) // the claim itself decides
	closer, found := news.Closer(s.change)
	if found {
		s.waitsForOthers = !closer.Stuck
		s.tellWait(Event{Message: "its archive is " + closer.Standing()})
	}
	return found
}

// takeClosing makes this the one runner that accepts and archives the change. due is false if another has done so, or
// is at it.
func (r *run) takeClosing(ctx context.Context, w *workspace.Workspace) (due bool, err error) {
	t, err := team.Of(w.Project, w.Store)
	if err != nil {
		return false, err
	}
	before, err := w.Store.Reread(ctx, r.change)
	if err != nil {
		return false, err
	}
	err = t.TakeClosing(ctx, r.change)
	if refusal.Is(err, store.CodeAlreadyStarted) {
		return false, nil
	}
	if err != nil {
		return false, err
	}
	if err := r.exchange(ctx, w); err != nil {
		return false, err
	}
	if err := flow.CheckPushable(ctx, w, r.change, true); err != nil {
		return false, err
	}
	after, err := w.Store.Reread(ctx, r.change)
	return after.State == before.State, err
}
