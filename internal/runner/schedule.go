package runner

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"dotclaude/internal/agent/dispatch"
	"dotclaude/internal/agent/headless"
	"dotclaude/internal/agent/usage"
	"dotclaude/internal/sys/git"
	"dotclaude/internal/view/steps"
	"dotclaude/store"
)

const (
	// poll is how often the steps are read while something outside the runner is awaited.
	poll = 5 * time.Second
	// longestSleep bounds a sleep, because a timer stands still while the machine is suspended.
	longestSleep = time.Minute
	// maxStalls is how often in a row a package's step may end with nothing on record. A person's git command can be
	// in the way once.
	maxStalls = 3
	// stallPause lies between two such tries.
	stallPause = time.Second
)

// slot is a kind of work of which only so much runs at once.
type slot int

const (
	agentSlot slot = iota
	verifySlot
	// mergeSlot is also for the moves of the change. There is one.
	mergeSlot
)

// outcome is how a step ended.
type outcome struct {
	pkg string
	// end is the event that tells of it.
	end Event
	// stalled is why nothing was recorded, if that is so.
	stalled error
	// stop is why the package needs a person, where the steps will not show that.
	stop string
	// lane and agent are set if a place on a host was taken.
	lane  *lane
	agent headless.Result
}

// sampled is a report of an account's usage.
type sampled struct {
	lane   *lane
	sample usage.Sample
}

// progress is what the scheduler knows of a package, or under "" of the change, beyond the steps.
type progress struct {
	stalls    int
	notBefore time.Time
	// stop is why it is left alone for the rest of the run.
	stop string
	// triedAt is the main checkout's commit when its last verify or merge began.
	triedAt string
	// told is the last reason for a wait that was told.
	told string
}

// scheduler starts what is due. One goroutine uses it; workers report through its channels.
type scheduler struct {
	*run
	// busy has the slot of each package with a step under way, and under "" that of the change.
	busy     map[string]slot
	progress map[string]*progress
	outcomes chan outcome
	samples  chan sampled
	// wakeAt is when to read the steps again if nothing ends before. It is zero if there is no such time.
	wakeAt  time.Time
	refused []RefusedCall
}

func newScheduler(r *run) *scheduler {
	return &scheduler{
		run: r, busy: map[string]slot{}, progress: map[string]*progress{},
		outcomes: make(chan outcome), samples: make(chan sampled),
	}
}

func (s *scheduler) of(pkg string) *progress {
	if s.progress[pkg] == nil {
		s.progress[pkg] = &progress{}
	}
	return s.progress[pkg]
}

// loop returns when nothing is under way and nothing can start, or with what stops the whole run.
func (s *scheduler) loop(ctx context.Context) error {
	ctx, endWorkers := context.WithCancel(ctx)
	defer func() {
		endWorkers()
		for len(s.busy) > 0 {
			_ = s.take(<-s.outcomes) // the run has its reason to end already
		}
	}()
	for {
		s.wakeAt = time.Time{}
		tasks, err := s.read(ctx, s.mayStart)
		if err != nil {
			return err
		}
		slices.SortStableFunc(tasks, func(a, b dispatch.Task) int { return urgency(a) - urgency(b) })
		for _, task := range tasks {
			if err := s.start(ctx, task, tasks); err != nil {
				return err
			}
		}
		if len(s.busy) == 0 && s.wakeAt.IsZero() {
			return nil
		}
		if err := s.await(ctx); err != nil {
			return err
		}
	}
}

func (s *scheduler) read(ctx context.Context, wanted func(store.Package) bool) ([]dispatch.Task, error) {
	change, err := s.w.Store.Reread(ctx, s.change)
	if err != nil {
		return nil, err
	}
	return dispatch.ReadWanted(ctx, s.w, change, s.Attempts, wanted)
}

// mayStart spares the reading of a package for which there would be no place.
func (s *scheduler) mayStart(pkg store.Package) bool {
	if _, busy := s.busy[pkg.ID]; busy || s.of(pkg.ID).stop != "" {
		return false
	}
	switch {
	case pkg.In(store.StatePlanned, store.StateVerified):
		return s.hasRoom(agentSlot)
	case pkg.In(store.StateApproved):
		return s.hasRoom(mergeSlot)
	}
	return true
}

// urgency puts what is nearest to done first, so that few packages are open at once and few merges conflict.
func urgency(task dispatch.Task) int {
	switch {
	case task.By == dispatch.Reviewer:
		return 0
	case task.Subject.In(store.StatePlanned):
		return 2
	}
	return 1
}

func (s *scheduler) hasRoom(kind slot) bool {
	taken := 0
	for _, other := range s.busy {
		if other == kind {
			taken++
		}
	}
	if kind == mergeSlot {
		return taken == 0
	}
	return taken < s.Jobs
}

// start starts a task if it is the runner's to take and there is room. all are the tasks that were read with it.
func (s *scheduler) start(ctx context.Context, task dispatch.Task, all []dispatch.Task) error {
	state := s.of(task.Package)
	_, changeBusy := s.busy[""]
	switch {
	case changeBusy || state.stop != "":
		return nil
	case state.notBefore.After(s.w.Project.Now()):
		s.wakeBy(state.notBefore)
		return nil
	case task.ByAgent():
		return s.startAgent(ctx, task)
	case task.Package == "":
		s.startChangeMove(ctx, task)
		return nil
	}
	if started, err := s.startPackageMove(ctx, task); err != nil || started {
		return err
	}
	if task.Busy {
		s.wakeBy(s.w.Project.Now().Add(poll))
	}
	// What stands in the way of the whole change is every package's step, and is told once, at the end.
	isOfChange := func(other dispatch.Task) bool { return other.Package == "" && other.Reason == task.Reason }
	if task.By != dispatch.Command && !slices.ContainsFunc(all, isOfChange) {
		s.tellWait(task.Package, waitReason(task))
	}
	return nil
}

func (s *scheduler) tellWait(pkg, reason string) {
	if state := s.of(pkg); state.told != reason {
		state.told = reason
		s.observer.tell(Event{Kind: Waiting, Package: pkg, Message: reason})
	}
}

func waitReason(task dispatch.Task) string {
	switch {
	case task.By != dispatch.Nobody:
		return "it needs a person: " + needOf(task).Reason
	case task.Awaited() != "":
		return task.Awaited() + " comes first" // the step's reason changes with each move of that one
	}
	return task.Reason
}

// startPackageMove starts the verify or the merge that a task asks for. due is false if it asks for neither.
func (s *scheduler) startPackageMove(ctx context.Context, task dispatch.Task) (due bool, err error) {
	move := task.Retry
	if task.By == dispatch.Command {
		move = store.Move(task.Kind)
	}
	if (move != store.MoveVerify && move != store.MoveMerge) || !s.takes(steps.Kind(move)) {
		return false, nil
	}
	head, err := git.In(s.w.Project.Home(s.change)).Head(ctx)
	if err != nil {
		return false, err
	}
	state := s.of(task.Package)
	if task.Retry != "" && state.triedAt == head.Commit {
		return false, nil
	}
	kind := verifySlot
	if move == store.MoveMerge {
		kind = mergeSlot
	}
	if s.hasRoom(kind) {
		state.triedAt = head.Commit
		start := Event{Package: task.Package, Step: string(move)}
		s.launch(start, kind, func() outcome { return s.move(ctx, move, task) })
	}
	return true, nil
}

// startChangeMove waits until nothing else is under way. Half of a move can look like a reason to sync.
func (s *scheduler) startChangeMove(ctx context.Context, task dispatch.Task) {
	if s.takes(task.Kind) && task.By == dispatch.Command && len(s.busy) == 0 {
		move := store.Move(task.Kind)
		s.launch(Event{Step: string(move)}, mergeSlot, func() outcome { return s.move(ctx, move, task) })
	}
}

// launch runs a step in a goroutine of its own. start says whose step it is, and which.
func (s *scheduler) launch(start Event, kind slot, work func() outcome) {
	start.Kind = Started
	s.busy[start.Package] = kind
	s.of(start.Package).told = ""
	s.observer.tell(start)
	go func() {
		ended := work()
		ended.pkg = start.Package
		ended.end.Step = start.Step
		ended.end.Attempt = start.Attempt
		s.outcomes <- ended
	}()
}

func (s *scheduler) wakeBy(at time.Time) {
	if s.wakeAt.IsZero() || at.Before(s.wakeAt) {
		s.wakeAt = at
	}
}

// await returns when the steps may have changed.
func (s *scheduler) await(ctx context.Context) error {
	var alarm <-chan time.Time
	if !s.wakeAt.IsZero() {
		alarm = time.After(min(s.wakeAt.Sub(s.w.Project.Now()), longestSleep))
	}
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-alarm:
		return nil
	case report := <-s.samples:
		return s.takeSample(ctx, report)
	case ended := <-s.outcomes:
		if err := s.take(ended); err != nil {
			return err
		}
	}
	// One reading serves all that have ended by now.
	for {
		select {
		case ended := <-s.outcomes:
			if err := s.take(ended); err != nil {
				return err
			}
		default:
			return nil
		}
	}
}

func (s *scheduler) takeSample(ctx context.Context, report sampled) error {
	if report.lane.Account == headless.StoredAccount {
		return usage.Record(ctx, s.w.Store, report.sample)
	}
	report.lane.sample = &report.sample
	return nil
}

// take notes the end of a step. It returns an error for what no agent could get past.
func (s *scheduler) take(ended outcome) error {
	delete(s.busy, ended.pkg)
	now := s.w.Project.Now()
	state := s.of(ended.pkg)
	state.stop = ended.stop
	if ended.stalled == nil {
		state.stalls = 0
	} else {
		ended.end.Failed = true
		ended.end.Message = describe(ended.stalled)
		state.stalls++
		state.triedAt = ""
		state.notBefore = now.Add(stallPause)
		if state.stalls >= maxStalls {
			state.stop = fmt.Sprintf("its %s failed %d times: %s", ended.end.Step, maxStalls, ended.end.Message)
		}
	}
	ended.end.Kind = Ended
	ended.end.Package = ended.pkg
	s.observer.tell(ended.end)
	if ended.lane == nil {
		return nil
	}
	ended.lane.ended(ended.agent, now)
	for _, call := range ended.agent.Denied {
		s.refused = append(s.refused, RefusedCall{Package: ended.pkg, Role: ended.end.Step, Call: call})
	}
	if ended.agent.End == headless.Unusable {
		return fmt.Errorf("the host `%s` can run no agent: %s; its log is %s",
			ended.lane.Name, ended.agent.Why, ended.end.Log)
	}
	return nil
}

// describe words an error in one line. A refusal comes with its fix.
func describe(err error) string {
	if errors.Is(err, context.Canceled) {
		return string(headless.Interrupted)
	}
	refused, ok := errors.AsType[*store.Refused](err)
	if !ok {
		return err.Error()
	}
	reason := refused.Reasons[0]
	return strings.TrimSuffix(reason.Message+"; "+reason.Fix, "; ")
}
