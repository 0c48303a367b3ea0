// Package dispatch says who takes each step of a change: a command, an agent or a person.
// Whoever drives a change, be it a model or a program, then has nothing left to work out.
package dispatch

import (
	"context"
	"fmt"
	"slices"

	"dotclaude/internal/agent/assign"
	"dotclaude/internal/checkout"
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
	// Implementer and Debugger are a new agent of that role. For a Decide step, its command comes first.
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
}

// Read returns a task for each step of a change. A package gets at most so many attempts.
func Read(ctx context.Context, w *workspace.Workspace, change store.Change, attempts int) ([]Task, error) {
	reading, err := steps.Begin(ctx, w, change)
	if err != nil {
		return nil, err
	}
	all, err := reading.Steps(ctx)
	if err != nil {
		return nil, err
	}
	runs, err := w.Store.AgentRuns(ctx, store.AgentRunFilter{Change: change})
	if err != nil {
		return nil, err
	}
	tasks := []Task{}
	for _, step := range all.All {
		pkg, found := lists.Find(reading.Progress.Packages, func(p store.Package) bool { return p.ID == step.Package })
		if !found {
			tasks = append(tasks, plainTask(step))
			continue
		}
		own := lists.Filter(runs, func(run store.AgentRun) bool { return run.PackageKey == pkg.Key })
		work := checkout.NewWork(w, pkg, reading.Progress.Events[pkg.ID], own)
		tasks = append(tasks, packageTask(w, step, work, attempts))
	}
	return tasks, nil
}

// plainTask is for a step that no agent takes.
func plainTask(step steps.Step) Task {
	switch {
	case step.Kind == steps.Wait:
		return Task{Step: step, By: Nobody}
	case step.Runnable():
		return Task{Step: step, By: Command}
	case step.Kind == steps.Plan || step.Kind == steps.Specify:
		return Task{Step: step, By: MainSession}
	}
	return Task{Step: step, By: Person}
}

// packageTask takes the work with all runs on the package, those of reviewers too.
func packageTask(w *workspace.Workspace, step steps.Step, work checkout.Work, attempts int) Task {
	switch {
	case step.Kind == steps.Review:
		reviews := func(run store.AgentRun) bool { return !run.Claims && run.Live(w.Project.Now()) }
		if slices.ContainsFunc(work.Runs, reviews) {
			return waiting(step, "a reviewer is at work on it")
		}
		return Task{Step: step, By: Reviewer}
	case step.Kind != steps.Implement && !step.Rework:
		return plainTask(step)
	case work.Package.Agent == specfile.MainSession:
		return Task{Step: step, By: MainSession}
	}
	made := assign.Attempts(work)
	if made >= attempts {
		return outOfAttempts(step, work.Package, made)
	}
	task := Task{Step: step, By: Implementer, Attempt: made + 1}
	if Taker(work.Package.Agent) == Debugger || (made > 0 && task.Attempt == attempts) {
		task.By = Debugger
	}
	return task
}

func waiting(step steps.Step, reason string) Task {
	return Task{Step: steps.Step{Package: step.Package, Kind: steps.Wait, Reason: reason}, By: Nobody}
}

func outOfAttempts(step steps.Step, pkg store.Package, made int) Task {
	again := cmdline.Spec("implement", pkg.Ref(), "--decision", store.FixCode, `--note "<what to try>"`)
	reason := fmt.Sprintf("it is out of attempts after %s: %s", phrase.Count(made, "agent"), step.Reason)
	return Task{
		Step: steps.Step{Package: pkg.ID, Kind: steps.Decide, Reason: reason, Command: again, Worktree: step.Worktree},
		By:   Person,
	}
}
