// Package dispatch says who takes each step of a change: a command, an agent or a person.
// Whoever drives a change, be it a model or a program, then has nothing left to work out.
package dispatch

import (
	"context"
	"fmt"
	"slices"
	"time"

	"dotclaude/internal/agent/assign"
	"dotclaude/internal/checkout"
	"dotclaude/internal/checkout/runtree"
	"dotclaude/internal/spec/specfile"
	"dotclaude/internal/spec/workspace"
	"dotclaude/internal/sys/lists"
	"dotclaude/internal/text/cmdline"
	"dotclaude/internal/text/phrase"
	"dotclaude/internal/view/steps"
	"dotclaude/store"
)

// DefaultAttempts is how many agents work on a package before it waits for a person.
const DefaultAttempts = 3

// Taker is who takes a step.
type Taker string

// The takers.
const (
	// Command is a step whose command can run as it is.
	Command Taker = "command"
	// Implementer and Debugger are a new agent of that role. After a failed command, a decision comes first.
	Implementer Taker = "implementer"
	Debugger    Taker = "debugger"
	// Reviewer is a new reviewer, whose verdict is then recorded.
	Reviewer Taker = "reviewer"
	// MainSession is the conversation with the user: for a plan, or for a brief that asks for it.
	MainSession Taker = "main session"
	// Person is a choice, or a fault, that is not an agent's to settle.
	Person Taker = "person"
	// Nobody is a step that waits.
	Nobody Taker = "nobody"
)

// Task is a step with its taker.
type Task struct {
	steps.Step
	By Taker `json:"by"`
	// Attempt counts from 1, for an implementer or a debugger.
	Attempt int `json:"attempt,omitempty"`
	// Subject is the package as it was read, or the zero Package for the change's own step.
	Subject store.Package `json:"-"`
	// Conflicted says that a conflict with the main checkout is what sent the package back.
	Conflicted bool `json:"-"`
	// Failed says that the package's newest event is a failed command, after which a claim needs a decision.
	Failed bool `json:"-"`
	// Inherited says that a package's step is the change's own, which stands in the way of all.
	Inherited bool `json:"-"`
}

// Rules are those of whoever drives the change.
type Rules struct {
	// Attempts is how many agents a package gets.
	Attempts int
	// Wanted picks among the open packages. If it is nil, all are wanted.
	Wanted func(store.Package) bool
	// Shelves says that the driver takes what is not committed out of a runner's worktree before a verify.
	Shelves bool
}

// Read returns a task for each step of a change.
func Read(ctx context.Context, w *workspace.Workspace, change store.Change, rules Rules) ([]Task, error) {
	wanted := func(pkg store.Package) bool { return pkg.Open() && (rules.Wanted == nil || rules.Wanted(pkg)) }
	reading, err := steps.BeginWith(ctx, w, change, wanted)
	if err != nil {
		return nil, err
	}
	all, err := reading.All(ctx)
	if err != nil {
		return nil, err
	}
	agentRuns, err := w.Store.AgentRuns(ctx, store.AgentRunFilter{Change: change})
	if err != nil {
		return nil, err
	}
	tasks := []Task{}
	for _, step := range all {
		pkg, found := lists.Find(reading.Progress.Packages, func(p store.Package) bool { return p.ID == step.Package })
		if !found {
			tasks = append(tasks, plainTask(step, change))
			continue
		}
		own := lists.Filter(agentRuns, func(run store.AgentRun) bool { return run.PackageKey == pkg.Key })
		work := checkout.NewWork(w, pkg, reading.Progress.Events[pkg.ID], own)
		if rules.Shelves && step.Obstacle == store.CodeDirtyWorktree && runtree.BranchOf(step.Worktree) != "" {
			const reason = "its commits have no verify"
			step = steps.Step{
				Package: pkg.ID, Kind: steps.Verify, Reason: reason,
				Command: checkout.VerifyIn(pkg, step.Worktree), Worktree: step.Worktree,
			}
		}
		task := packageTask(step, work, rules.Attempts, w.Project.Now())
		task, err = unlessObstructed(ctx, w.Store, task, pkg)
		if err != nil {
			return nil, err
		}
		task.Subject = pkg
		sentBack, _, _ := work.SentBack()
		task.Conflicted = len(sentBack.Conflicts) > 0
		task.Failed = reading.Progress.Latest[pkg.ID].Failed()
		task.Inherited = step.Reason == all[0].Reason
		tasks = append(tasks, task)
	}
	return tasks, nil
}

// plainTask is for a step that no agent takes.
func plainTask(step steps.Step, change store.Change) Task {
	gate := step.Kind == steps.Plan || step.Kind == steps.Specify
	switch {
	case step.Kind == steps.Wait:
		return Task{Step: step, By: Nobody}
	case gate && !change.In(store.StateDraft, store.StateSpecified):
		// Someone edited the files after the plan. To pass them would change what the work is held to.
		return Task{Step: step, By: Person}
	case step.Runnable():
		return Task{Step: step, By: Command}
	case step.Unbegun:
		step.Reason = "it has no plan yet"
		return Task{Step: step, By: MainSession}
	case gate && change.In(store.StateSpecified):
		step.Reason = "it has no plan yet, which comes first. For now the gate would say: " + step.Reason
		return Task{Step: step, By: MainSession}
	case gate:
		return Task{Step: step, By: MainSession}
	}
	return Task{Step: step, By: Person}
}

// packageTask takes the work with all runs on the package, those of reviewers too.
func packageTask(step steps.Step, work checkout.Work, attempts int, now time.Time) Task {
	made := assign.Attempts(work)
	if reason := tooEarlyToVerify(step, work, made < attempts); reason != "" {
		step.Kind = steps.Fix
		step.Reason = reason
		step.Rework = true
	}
	switch {
	case step.Kind == steps.Review:
		return reviewTask(step, work, attempts, now)
	case step.Kind != steps.Implement && !step.Rework:
		return plainTask(step, work.Package.Change)
	case work.Package.Agent == specfile.MainSession:
		return Task{Step: step, By: MainSession}
	case made >= attempts:
		return outOfAttempts(step, work.Package, made)
	}
	task := Task{Step: step, By: FirstBuilder(work.Package), Attempt: made + 1}
	if made > 0 && task.Attempt == attempts {
		task.By = Debugger
	}
	return task
}

// unlessObstructed leaves work under way to a person while a dep or a held path would have a builder's claim refused.
// It is no wait, since the other package may be waiting for this one's paths.
func unlessObstructed(ctx context.Context, s *store.Store, task Task, pkg store.Package) (Task, error) {
	if task.Attempt == 0 || !pkg.In(store.StateDoing) {
		return task, nil
	}
	obstacles, err := s.Obstacles(ctx, pkg)
	if err != nil || len(obstacles) == 0 {
		return task, err
	}
	task.Reason += "; no agent can take it up, since " + obstacles[0].Message
	return Task{Step: task.Step, By: Person}, nil
}

// FirstBuilder returns the agent that takes each attempt at a package but the last.
func FirstBuilder(pkg store.Package) Taker {
	if Taker(pkg.Agent) == Debugger {
		return Debugger
	}
	return Implementer
}

// ByAgent reports whether a new agent takes the task.
func (t Task) ByAgent() bool { return t.By == Implementer || t.By == Debugger || t.By == Reviewer }

// tooEarlyToVerify says why an agent must come before a verify that the gate would take, or nothing.
func tooEarlyToVerify(step steps.Step, work checkout.Work, hasAttempts bool) string {
	if step.Kind != steps.Verify {
		return ""
	}
	if hasAttempts && assign.CutOff(work) {
		return "its agent was cut off, so the work may be unfinished"
	}
	// With no `owns`, any commit of the user's would pass for the work.
	hadBuilder := slices.ContainsFunc(work.Runs, func(run store.AgentRun) bool { return run.Claims })
	if hadBuilder && step.Worktree == "" && len(work.Package.Owns) == 0 && !work.LastVerify.InPlace {
		return "no agent has left a commit; if those in the main checkout are its work, verify them: " + step.Command
	}
	return ""
}

func reviewTask(step steps.Step, work checkout.Work, attempts int, now time.Time) Task {
	if slices.ContainsFunc(work.Runs, func(run store.AgentRun) bool { return !run.Claims && run.Live(now) }) {
		wait := steps.Step{Package: step.Package, Kind: steps.Wait, Reason: "a reviewer is at work on it", Busy: true}
		return Task{Step: wait, By: Nobody}
	}
	failed := assign.FailedReviews(work)
	if failed < attempts {
		return Task{Step: step, By: Reviewer}
	}
	step.Reason = fmt.Sprintf("%s gave no verdict, and only a new verify brings another; %s",
		phrase.Count(failed, "reviewer"), step.Reason)
	step.Command = cmdline.Spec("verify", work.Package.Ref())
	step.Choices = append(step.Choices, step.Command)
	return Task{Step: step, By: Person}
}

func outOfAttempts(step steps.Step, pkg store.Package, made int) Task {
	again := cmdline.Spec("implement", pkg.Ref(), "--decision", store.FixCode, `--note "<what to try>"`)
	reason := fmt.Sprintf("it is out of attempts after %s: %s", phrase.Count(made, "agent"), step.Reason)
	decide := steps.Step{Package: pkg.ID, Kind: steps.Decide, Reason: reason, Command: again, Worktree: step.Worktree}
	if step.Instead != "" {
		decide.Choices = []string{again, step.Instead}
	}
	return Task{Step: decide, By: Person}
}
