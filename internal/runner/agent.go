package runner

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"dotclaude/internal/agent/assign"
	"dotclaude/internal/agent/dispatch"
	"dotclaude/internal/agent/headless"
	"dotclaude/internal/agent/permit"
	"dotclaude/internal/agent/runs"
	"dotclaude/internal/agent/usage"
	"dotclaude/internal/checkout/runtree"
	"dotclaude/internal/spec/workspace"
	"dotclaude/internal/view/steps"
	"dotclaude/plugin"
	"dotclaude/store"
)

// agent is one agent of a run, from its reservation to its record.
type agent struct {
	*run
	headless.Agent
	lane   *lane
	task   dispatch.Task
	tree   runtree.Tree
	record runs.Unattended
	// result is zero until the host has run.
	result headless.Result
}

// newAgent changes nothing.
func (r *run) newAgent(task dispatch.Task) (*agent, error) {
	p, pkg := r.w.Project, task.Subject
	role := headless.Role(task.By)
	a := &agent{run: r, lane: r.laneOf(role), task: task, tree: runtree.ForWork(p, r.change.ID, pkg.ID)}
	if role == headless.Reviewer {
		a.tree = runtree.ForReview(p, r.change.ID, pkg.ID)
	}
	checks, err := permit.Checks(p, pkg)
	if err != nil {
		return nil, err
	}
	instructions, err := plugin.Instructions(string(role))
	if err != nil {
		return nil, err
	}
	id := rand.Text()
	// Logs are sorted by name when the oldest are removed.
	name := []string{p.Now().UTC().Format("20060102-150405.000"), r.change.ID, pkg.ID, string(role)}
	a.Agent = headless.Agent{
		Host: a.lane.host, ID: id, Timeout: r.config.Run.Timeout,
		Log: p.Private("agent-logs/" + strings.Join(name, "-") + ".log"),
		Job: headless.Job{
			Role: role, Package: pkg.Ref(), Worktree: a.tree.Dir, GitPaths: a.tree.GitPaths(),
			Commands: slices.Concat(checks, r.config.Run.Allow), Instructions: instructions,
			Folder: r.jobsFolder() + "/" + pkg.ID,
		},
	}
	a.record = runs.Unattended{ID: id, Bill: store.AgentBill{Host: a.lane.Name}}
	return a, nil
}

// jobsFolder has the folder of each job that is under way.
func (r *run) jobsFolder() string { return r.w.Project.Private("agents/" + r.change.ID) }

// startAgent reserves a run, for a builder with the claim, if there is room and money. The rest is a worker's.
func (s *scheduler) startAgent(ctx context.Context, task dispatch.Task) error {
	if !s.hasRoom(agentSlot) {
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
		select {
		case s.samples <- sampled{lane: lane, sample: sample}:
		case <-ctx.Done():
		}
	}
	start := Event{Package: task.Package, Step: string(task.By), Attempt: task.Attempt, Host: lane.Name, Log: a.Log}
	work, err := a.reserve(ctx)
	if refused, ok := errors.AsType[*store.Refused](err); ok && refused.Reasons[0].Is(store.CodeNoAllowance) {
		s.wakeBy(s.w.Project.Now().Add(poll)) // a session has taken the place since it was counted
		return nil
	}
	if work == nil {
		s.wakeBy(s.w.Project.Now().Add(stallPause))
		return s.take(outcome{pkg: task.Package, end: Event{Step: start.Step}, stalled: err})
	}
	if err != nil {
		s.observer.notices(task.Package, describe(err))
	}
	lane.agents++
	s.launch(start, agentSlot, func() outcome { return a.attend(ctx, work) })
	return nil
}

// holdBack reports whether the budget or a limit keeps an agent from starting.
func (s *scheduler) holdBack(ctx context.Context, task dispatch.Task, lane *lane) (bool, error) {
	if spent, err := s.overBudget(ctx); err != nil || spent != "" {
		s.tellWait(task.Package, spent)
		return true, err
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
	if state := s.of(task.Package); state.told != reason+pause.until.String() {
		state.told = reason + pause.until.String()
		until := pause.until.UTC().Truncate(time.Millisecond)
		s.observer.tell(Event{Kind: Waiting, Package: task.Package, Host: lane.Name, Message: reason, Until: until})
	}
	return true, nil
}

// overBudget says so if the change has cost all that it may.
func (r *run) overBudget(ctx context.Context) (string, error) {
	if r.Budget == nil {
		return "", nil
	}
	ledger, err := readLedger(ctx, r.w.Store, r.change)
	if err != nil || ledger.total.Dollars < *r.Budget {
		return "", err
	}
	return fmt.Sprintf("the change has cost $%.2f, and the budget is $%g", ledger.total.Dollars, *r.Budget), nil
}

// job is what a worker does with a reserved agent. It sets the record's outcome, and may save it.
type job func(ctx context.Context, w *workspace.Workspace) (outcome, error)

// reserve returns no job if the run could not be reserved. With a job, an error is only a warning.
func (a *agent) reserve(ctx context.Context) (job, error) {
	spawn := runs.Spawn{
		ToolUse: a.ID, Session: runs.RunnerSession, Agent: plugin.Name + ":" + string(a.Job.Role),
		Package: a.task.Subject, Claims: a.Job.Role != headless.Reviewer,
		Capped: a.lane.Account == headless.StoredAccount,
	}
	if !spawn.Claims {
		reserve := func(tx *store.AgentTx) error { return runs.Reserve(ctx, tx, a.w.Project, spawn) }
		if err := a.w.Store.UpdateAgents(ctx, reserve); err != nil {
			return nil, err
		}
		return a.review, nil
	}
	var decision store.Decision
	if a.task.Kind == steps.Decide {
		decision = store.DecisionFixCode // an agent that finds the spec wrong says so
	}
	assignment, err := assign.Claim(ctx, a.w, spawn, decision)
	if !assignment.Claimed {
		return nil, err
	}
	a.observer.notices(a.task.Package, assignment.Warnings...)
	build := func(ctx context.Context, w *workspace.Workspace) (outcome, error) { return a.build(ctx, w, assignment) }
	return build, err
}

// attend does the job, and sees to it that the run has an end on record.
func (a *agent) attend(ctx context.Context, do job) outcome {
	var ended outcome
	lasting := context.WithoutCancel(ctx)
	err := a.withOwnStore(lasting, a.task.Package, func(w *workspace.Workspace) (err error) {
		ended, err = do(ctx, w)
		if a.record.Outcome != "" {
			return err
		}
		return errors.Join(err, a.recordEnd(lasting, w, outcomeOf(a.result.End)))
	})
	ended.stalled = err
	ended.lane = a.lane
	ended.agent = a.result
	ended.end.Host = a.lane.Name
	ended.end.Log = a.record.Bill.Log
	ended.end.Cost = Cost{Tokens: a.result.Tokens, Dollars: a.result.Dollars}
	ended.end.Refused = a.result.Denied
	return ended
}

// whileHeard runs do, and meanwhile keeps the agent's run from expiring.
func (a *agent) whileHeard(ctx context.Context, do func() error) error {
	beating, stop := context.WithCancel(ctx)
	stopped := make(chan struct{})
	record := a.record
	go func() {
		defer close(stopped)
		for {
			select {
			case <-beating.Done():
				return
			case <-time.After(runs.Heartbeat):
				// If it fails, other processes take the run for silent until the next one.
				_ = a.withOwnStore(beating, a.task.Package, func(w *workspace.Workspace) error {
					return record.Save(beating, w.Store)
				})
			}
		}
	}()
	defer func() {
		stop()
		<-stopped
	}()
	return do()
}

// work runs the host with a briefing.
func (a *agent) work(ctx context.Context, w *workspace.Workspace, briefing string) error {
	a.Job.Briefing = briefing
	a.Job.GitPaths = a.tree.GitPaths() // only now is it known what git has named the worktree's folder
	a.record.Bill.Log = a.Log
	if err := a.record.Save(ctx, w.Store); err != nil {
		return err
	}
	return a.whileHeard(ctx, func() (err error) {
		a.result, err = a.Run(ctx)
		return err
	})
}

func (a *agent) recordEnd(ctx context.Context, w *workspace.Workspace, end store.AgentOutcome) error {
	record := a.record
	record.Outcome = end
	record.Model = a.result.Model
	record.Turns = a.result.Turns
	record.Bill.Tokens = a.result.Tokens
	if a.lane.ReportsCost && a.result.Dollars > 0 {
		record.Bill.Dollars = &a.result.Dollars
	}
	if err := record.Save(context.WithoutCancel(ctx), w.Store); err != nil {
		return err
	}
	a.record = record
	return nil
}

func outcomeOf(end headless.End) store.AgentOutcome {
	switch end {
	case headless.Finished:
		return store.AgentCompleted
	case headless.OutOfTurns:
		return store.AgentTurnLimit
	case headless.Crashed:
		return store.AgentFailed
	case headless.TimedOut:
		return store.AgentTimedOut
	case headless.Limited:
		return store.AgentLimited
	case headless.Interrupted:
		return store.AgentKilled
	default:
		return store.AgentNotStarted
	}
}

// hadItsChance reports whether the agent ended by its own doing.
func (a *agent) hadItsChance() bool {
	return !runs.Interrupted(store.AgentRun{Outcome: outcomeOf(a.result.End)})
}

// ending words how the host ended.
func (a *agent) ending() string {
	if a.result.Why == "" {
		return string(a.result.End)
	}
	return fmt.Sprintf("%s (%s)", a.result.End, a.result.Why)
}
