package runner

import (
	"context"
	"fmt"
	"time"

	"dotclaude/internal/agent/dispatch"
	"dotclaude/internal/agent/headless"
	"dotclaude/internal/agent/usage"
	"dotclaude/internal/refusal"
	"dotclaude/internal/text/phrase"
	"dotclaude/store"
)

// This file says whether an agent may start.

// startAgent reserves a run, for a builder with the claim, if there is room and money. The rest is a worker's.
func (s *scheduler) startAgent(ctx context.Context, task dispatch.Task) error {
	if !s.hasRoom(agentSlot) || (task.Subject.In(store.StatePlanned) && s.awaitsRemote()) {
		return nil
	}
	if state := s.of(task.Package); task.By == dispatch.Reviewer && state.noVerdicts >= s.Attempts {
		state.stop = phrase.Count(state.noVerdicts, "reviewer") + " in a row gave no verdict"
		return nil
	}
	// A merge that is under way may bring a new conflict.
	if task.Conflicted && (s.mustYield(task.Package) || !s.hasRoom(mergeSlot)) {
		s.tellWait(Event{Package: task.Package, Message: "its conflict is taken up after another package's merge"})
		return nil
	}
	lane := s.laneOf(headless.Role(task.By))
	if held, err := s.holdBack(ctx, task, lane); err != nil || held {
		return err
	}
	a, err := s.newAgent(task)
	if err != nil {
		return err
	}
	a.Sampled = func(sample usage.Sample) {
		// This must not wait: it is called by the reader of the agent's output.
		lane.reported.Store(&sample)
		select {
		case s.sampled <- struct{}{}:
		default:
		}
	}
	start := Event{Package: task.Package, Step: string(task.By), Attempt: task.Attempt, Host: lane.Name, Log: a.Log}
	s.stuck.Store(false) // before the claim, which a renewal would otherwise mark
	err = a.reserve(ctx)
	if refusal.Is(err, store.CodeNoAllowance) {
		s.wakeBy(s.w.Project.Now().Add(poll)) // a session has taken the place since it was counted
		return nil
	}
	if s.lostClaim(ctx, task, err) {
		return nil
	}
	if err != nil {
		s.wakeBy(s.w.Project.Now().Add(stallPause))
		return s.take(outcome{pkg: task.Package, end: Event{Step: start.Step}, stalled: err})
	}
	if task.Conflicted {
		s.resolving = task.Package
	}
	a.remark = s.of(task.Package).remark
	if task.Obstacle == store.CodeOutsideOwns {
		// No verify runs on such work, so nothing else would say why it gets another agent.
		s.observer.tell(Event{
			Kind: Ended, Package: task.Package, Step: string(store.MoveVerify), Failed: true, Message: task.Reason,
		})
	}
	lane.agents++
	s.launch(start, agentSlot, func() outcome { return a.runToEnd(ctx) })
	return nil
}

// holdBack reports whether the budget or a limit keeps an agent from starting.
func (s *scheduler) holdBack(ctx context.Context, task dispatch.Task, lane *lane) (bool, error) {
	if reason := s.overBudget(s.cost); reason != "" {
		s.tellWait(Event{Package: task.Package, Message: reason})
		return true, nil
	}
	pause, err := lane.paused(ctx, s.w)
	if err != nil || pause.reason == "" {
		return false, err
	}
	if pause.until.IsZero() {
		s.wakeBy(s.w.Project.Now().Add(poll))
	} else {
		s.wakeBy(pause.until)
	}
	reason := fmt.Sprintf("the host `%s` starts no agent for now: %s", lane.Name, pause.reason)
	until := pause.until.UTC().Truncate(time.Millisecond)
	s.tellWait(Event{Package: task.Package, Host: lane.Name, Message: reason, Until: until})
	return true, nil
}

// takeSamples takes in the newest sample that each lane's agents have reported.
func (s *scheduler) takeSamples(ctx context.Context) error {
	for _, lane := range s.lanes() {
		sample := lane.reported.Swap(nil)
		if sample == nil {
			continue
		}
		lane.sample = sample
		if lane.Account == headless.StoredAccount {
			if err := usage.Record(ctx, s.w.Store, *sample); err != nil {
				return err
			}
		}
	}
	return nil
}
