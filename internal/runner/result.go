package runner

import (
	"cmp"
	"context"
	"path"
	"slices"

	"dotclaude/internal/agent/dispatch"
	"dotclaude/internal/project"
	"dotclaude/internal/spec/specfile"
	"dotclaude/internal/sys/lists"
	"dotclaude/internal/sys/shell"
	"dotclaude/internal/text/cmdline"
	"dotclaude/internal/view"
	"dotclaude/internal/view/steps"
	"dotclaude/store"
)

// Result is where a run has left its change.
type Result struct {
	Kind   Kind        `json:"event"`
	Change string      `json:"change"`
	State  store.State `json:"state"`
	Until  End         `json:"until"`
	// Reached says that the change is at that end.
	Reached     bool `json:"reached"`
	Interrupted bool `json:"interrupted,omitempty"`
	// Packages counts those that are not canceled, and Done those of them that are merged.
	Packages int `json:"packages"`
	Done     int `json:"done"`
	// Cost is that of all runs on the change.
	Cost
	Needs []Need `json:"needs"`
	// Waiting has the packages that wait for one of those, without a command.
	Waiting []Need        `json:"waiting"`
	Refused []RefusedCall `json:"refused_tool_calls"`
	// Caveats has the packages whose proof has a doubt or weak evidence, each with the command that shows it.
	Caveats []Need `json:"caveats"`
	// Next is the command that goes on from here, if there is one.
	Next string `json:"next,omitempty"`
}

// Need is something that only a person can do.
type Need struct {
	// Package is empty for what is about the whole change.
	Package string `json:"package"`
	Reason  string `json:"reason"`
	// Command comes after whatever the reason says must come first. Choices has it among others, if there are any.
	Command string   `json:"command,omitempty"`
	Choices []string `json:"choices,omitempty"`
	// Worktree has the package's work, and Log what its last agent printed.
	Worktree string `json:"worktree,omitempty"`
	Log      string `json:"log,omitempty"`
}

// RefusedCall is a tool call that a host did not let an agent make.
type RefusedCall struct {
	Package string `json:"package"`
	Role    string `json:"role"`
	Call    string `json:"call"`
}

// result reads the steps a last time. failed says that an error has ended the run.
func (s *scheduler) result(ctx context.Context, interrupted, failed bool) (Result, error) {
	result := Result{
		Kind: Finished, Change: s.change.ID, Until: s.Until, Interrupted: interrupted,
		Needs: []Need{}, Waiting: []Need{}, Refused: append([]RefusedCall{}, s.refused...),
	}
	change, err := s.w.Store.Reread(ctx, s.change)
	if err != nil {
		return result, err
	}
	summary, err := s.w.Store.Summary(ctx, change)
	if err != nil {
		return result, err
	}
	spent, err := readSpending(ctx, s.w.Store, change)
	if err != nil {
		return result, err
	}
	tasks, err := s.tasks(ctx, nil)
	if err != nil {
		return result, err
	}
	result.Caveats, err = s.caveats(ctx, change)
	if err != nil {
		return result, err
	}
	result.State = store.State(change.State)
	result.Packages = summary.Packages
	result.Done = summary.Done
	result.Cost = spent.total
	result.Reached = !failed && s.switched == nil && !change.In(store.StateCanceled) && s.reached(tasks)
	if result.Reached {
		if !s.Push || len(tasks) > 0 {
			result.Next = nextAfter(tasks)
		}
		return result, nil
	}
	if !change.Open() {
		return result, nil
	}
	result.Next = s.Line(change.ID)
	if s.switched != nil {
		result.Needs = append(result.Needs, *s.switched)
		return result, nil // the steps are those of the other branch
	}
	overBudget := s.overBudget(spent.total)
	if overBudget != "" && slices.ContainsFunc(tasks, dispatch.Task.ByAgent) {
		more := s.lineWithoutBudget(change.ID) + " --budget <more>"
		result.Needs = append(result.Needs, Need{Reason: overBudget, Command: more})
	}
	for _, task := range tasks {
		// After a run to its end, a command is left only if the removal of a worktree has changed the step.
		nextRunTakes := task.ByAgent() || (task.By == dispatch.Command && s.takes(task.Kind) && (interrupted || failed))
		if !nextRunTakes || s.of(task.Package).stop != "" {
			s.addTask(&result, task, spent.logs[task.Package])
		}
	}
	return result, nil
}

func (s *scheduler) caveats(ctx context.Context, change store.Change) ([]Need, error) {
	events, err := s.w.Store.Events(ctx, change)
	caveats := []Need{}
	for _, shown := range store.Proofs(events) {
		if caveat := view.Caveat(shown.Proof); caveat != "" {
			show := cmdline.Spec("show", change.ID+"/"+shown.Package)
			caveats = append(caveats, Need{Package: shown.Package, Reason: caveat, Command: show})
		}
	}
	return caveats, err
}

// reached reports whether all that is left lies beyond the run's end.
func (s *scheduler) reached(tasks []dispatch.Task) bool {
	return !slices.ContainsFunc(tasks, func(task dispatch.Task) bool { return !s.isBeyondEnd(task) })
}

func (s *scheduler) isBeyondEnd(task dispatch.Task) bool {
	if task.Package != "" {
		return s.Until == UntilApprove && task.Subject.In(store.StateApproved) &&
			(task.Kind == steps.Merge || task.Obstacle != "")
	}
	closes := task.Kind == steps.Accept || task.Kind == steps.Archive
	return (task.Kind == steps.Wait && task.Obstacle == "") || (closes && !s.takes(task.Kind))
}

// nextAfter returns the first command beyond the end. An archive leaves records to be committed.
func nextAfter(tasks []dispatch.Task) string {
	if len(tasks) == 0 {
		return cmdline.Commit
	}
	task, _ := lists.Find(tasks, func(task dispatch.Task) bool { return task.Command != "" })
	return task.Command
}

// addTask adds a task to what needs a person, or to what waits.
func (s *scheduler) addTask(result *Result, task dispatch.Task, log string) {
	need := needOf(task)
	need.Log = log
	if s.Push && task.Retry == store.MoveMerge {
		need.Command = result.Next // `spec merge` would push nothing
	}
	stop := s.of(task.Package).stop
	switch {
	case task.Inherited:
	case stop != "":
		need.Reason = stop
		need.Command = result.Next
		need.Choices = nil
		result.Needs = append(result.Needs, need)
	case task.By == dispatch.Nobody:
		if task.Package != "" || task.Obstacle != "" {
			result.Waiting = append(result.Waiting, Need{Package: task.Package, Reason: task.Reason})
		}
	case task.Kind == steps.Plan || task.Kind == steps.Specify:
		if task.Unbegun {
			need.Reason += "; first write its briefs, in " + path.Join(project.ChangesDir, s.change.Folder, "packages")
		}
		need.Command = cmp.Or(need.Command, s.change.Revise())
		result.Needs = append(result.Needs, need)
	default:
		need.Command = cmp.Or(need.Command, result.Next)
		result.Needs = append(result.Needs, need)
	}
}

func switchedBranch(began string) *Need {
	if began == "" {
		return &Need{Reason: "the run began on a detached HEAD, and the main checkout is on a branch now"}
	}
	return &Need{
		Reason:  "the run began on the branch " + began + ", and the main checkout has left it",
		Command: "git switch " + shell.Quote(began),
	}
}

func needOf(task dispatch.Task) Need {
	need := Need{
		Package: task.Package, Reason: task.Reason, Command: task.Command, Choices: task.Choices,
		Worktree: task.Worktree,
	}
	if task.Subject.Agent == specfile.MainSession && task.By == dispatch.MainSession {
		need.Reason = "its brief says `agent: " + specfile.MainSession + "`, so no agent is started; " + need.Reason
	}
	return need
}
