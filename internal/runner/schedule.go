package runner

import (
	"context"
	"slices"
	"time"

	"dotclaude/internal/agent/dispatch"
	"dotclaude/internal/sys/git"
	"dotclaude/internal/view/steps"
	"dotclaude/store"
)

const (
	// poll is how often the steps are read while something outside the runner is awaited.
	poll = 5 * time.Second
	// longestSleep bounds a sleep, because a timer stands still while the machine is suspended.
	longestSleep = time.Minute
)

// slot is a kind of work of which only so much runs at once.
type slot int

const (
	agentSlot slot = iota
	verifySlot
	// mergeSlot is also for the moves of the change. There is one.
	mergeSlot
)

// progress is what the scheduler knows of a package, or under "" of the change, beyond the steps.
type progress struct {
	stalls    int
	notBefore time.Time
	// stop is why it is left alone for the rest of the run.
	stop string
	// triedAt is the main checkout's commit when its last verify or merge began.
	triedAt string
	// lastWait is the last that the observer was given, while the package still waits.
	lastWait Event
	// remark is what its last builder asked for, which its reviewer is told.
	remark string
	// noVerdicts counts the reviewers in a row that gave none. assign.FailedReviews goes by the time of the verify,
	// and would count none after a verify on a machine whose clock is ahead.
	noVerdicts int
}

// scheduler starts what is due. One goroutine uses it; workers report through its channels.
type scheduler struct {
	*run
	teamwork
	// busy has the slot of each package with a step under way, and under "" that of the change.
	busy     map[string]slot
	progress map[string]*progress
	outcomes chan outcome
	// sampled is signalled when a lane has a new sample.
	sampled chan struct{}
	// branch is the main checkout's when the run began. switched is set once it has another, which ends the run.
	branch   string
	switched *Need
	// resolving is the package whose conflict is being resolved. Until its merge, no other is merged and no other
	// conflict is taken up, so that it does not spend its attempts on one conflict after another.
	resolving string
	// head is the main checkout's commit at the last reading.
	head string
	// cost is the change's at the last reading. It is read only if there is a budget.
	cost Cost
	// wakeAt is when to read the steps again if nothing ends before. It is zero if there is no such time.
	wakeAt  time.Time
	refused []RefusedCall
}

func newScheduler(ctx context.Context, r *run) (*scheduler, error) {
	head, err := git.In(r.w.Project.Home(r.change)).Head(ctx)
	return &scheduler{
		run: r, busy: map[string]slot{}, progress: map[string]*progress{}, branch: head.Branch,
		outcomes: make(chan outcome), sampled: make(chan struct{}, 1),
	}, err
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
		s.waitsForOthers = false
		tasks, err := s.read(ctx)
		if err != nil {
			return err
		}
		slices.SortStableFunc(tasks, func(a, b dispatch.Task) int { return priority(a) - priority(b) })
		for _, task := range tasks {
			if err := s.start(ctx, task); err != nil {
				return err
			}
		}
		idle := len(s.busy) == 0 && s.wakeAt.IsZero()
		if s.resolving != "" && (idle || s.isStuck(s.resolving, tasks)) {
			s.resolving = ""
			continue
		}
		s.startExchange(ctx, idle)
		if len(s.busy) == 0 && s.wakeAt.IsZero() {
			return nil
		}
		if err := s.await(ctx); err != nil {
			return err
		}
	}
}

// read returns the tasks that may be due. There are none while the user has the main checkout on another branch:
// work would start from that, and be merged into it.
func (s *scheduler) read(ctx context.Context) ([]dispatch.Task, error) {
	if err := s.takeSamples(ctx); err != nil {
		return nil, err
	}
	head, err := git.In(s.w.Project.Home(s.change)).Head(ctx)
	if err != nil {
		return nil, err
	}
	s.head = head.Commit
	s.switched = nil
	if head.Branch != s.branch {
		s.switched = switchedBranch(s.branch)
		return nil, nil
	}
	tasks, err := s.tasks(ctx, s.mayStart)
	if err != nil || s.Budget == nil {
		return tasks, err
	}
	spent, err := readSpending(ctx, s.w.Store, s.change)
	s.cost = spent.total
	return tasks, err
}

// isStuck reports whether the tasks show that the runner cannot move a package.
func (s *scheduler) isStuck(pkg string, tasks []dispatch.Task) bool {
	_, busy := s.busy[pkg]
	needsOthers := func(task dispatch.Task) bool {
		return task.Package == pkg && !task.ByAgent() && task.By != dispatch.Command
	}
	return !busy && (s.of(pkg).stop != "" || slices.ContainsFunc(tasks, needsOthers))
}

// mustYield reports whether another package's conflict comes first.
func (s *scheduler) mustYield(pkg string) bool { return s.resolving != "" && s.resolving != pkg }

// mayStart spares the reading of a package for which there would be no place.
func (s *scheduler) mayStart(pkg store.Package) bool {
	if _, busy := s.busy[pkg.ID]; busy || s.of(pkg.ID).stop != "" {
		return false
	}
	switch {
	case pkg.In(store.StatePlanned, store.StateVerified):
		return s.hasRoom(agentSlot)
	case pkg.In(store.StateApproved):
		return s.hasRoom(mergeSlot) && !s.mustYield(pkg.ID)
	}
	return true
}

// priority puts moves first, and then the agent that is nearest to done, so that few merges conflict.
func priority(task dispatch.Task) int {
	switch {
	case !task.ByAgent():
		return 0
	case task.By == dispatch.Reviewer:
		return 1
	case task.Subject.In(store.StatePlanned):
		return 3
	}
	return 2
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

// start starts a task if it is the runner's to take and there is room.
func (s *scheduler) start(ctx context.Context, task dispatch.Task) error {
	state := s.of(task.Package)
	_, changeBusy := s.busy[""]
	s.waitsForOthers = s.waitsForOthers || task.Elsewhere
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
	if s.startPackageMove(ctx, task) {
		return nil
	}
	if task.Busy {
		s.wakeBy(s.w.Project.Now().Add(poll))
	}
	if task.By != dispatch.Command && !task.Inherited {
		s.tellWait(Event{Package: task.Package, Message: waitReason(task)})
	}
	return nil
}

// tellWait tells why a package waits, unless that is no news.
func (s *scheduler) tellWait(wait Event) {
	wait.Kind = Waiting
	state := s.of(wait.Package)
	if state.lastWait.Message != wait.Message || !state.lastWait.Until.Equal(wait.Until) {
		state.lastWait = wait
		s.observer.tell(wait)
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
func (s *scheduler) startPackageMove(ctx context.Context, task dispatch.Task) (due bool) {
	move := task.Retry
	if task.By == dispatch.Command {
		move = store.Move(task.Kind)
	}
	if (move != store.MoveVerify && move != store.MoveMerge) || !s.takes(steps.Kind(move)) {
		return false
	}
	state := s.of(task.Package)
	if task.Retry != "" && state.triedAt == s.head {
		return false
	}
	kind := verifySlot
	if move == store.MoveMerge {
		kind = mergeSlot
	}
	if s.hasRoom(kind) && (kind != mergeSlot || (!s.mustYield(task.Package) && !s.awaitsRemote())) {
		state.triedAt = s.head
		start := Event{Package: task.Package, Step: string(move)}
		s.launch(start, kind, func() outcome { return s.move(ctx, move, task) })
	}
	return true
}

// startChangeMove waits until nothing else is under way. Half of a move can look like a reason to sync.
func (s *scheduler) startChangeMove(ctx context.Context, task dispatch.Task) {
	if task.Elsewhere {
		s.tellWait(Event{Message: task.Reason})
	}
	if !s.takes(task.Kind) || task.By != dispatch.Command || len(s.busy) > 0 {
		return
	}
	if s.Push && task.Kind != steps.Sync && (s.awaitsRemote() || s.closesElsewhere(ctx)) {
		return
	}
	move := store.Move(task.Kind)
	s.launch(Event{Step: string(move)}, mergeSlot, func() outcome { return s.move(ctx, move, task) })
}

// launch runs a step in a goroutine of its own. start says whose step it is, and which.
func (s *scheduler) launch(start Event, kind slot, work func() outcome) {
	start.Kind = Started
	s.busy[start.Package] = kind
	s.stuck.Store(false)
	s.of(start.Package).lastWait = Event{}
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
	case <-s.sampled:
		return nil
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
