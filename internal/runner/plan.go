package runner

import (
	"context"
	"slices"
	"strings"

	"dotclaude/internal/agent/dispatch"
	"dotclaude/internal/spec/specfile"
	"dotclaude/internal/spec/workspace"
	"dotclaude/internal/sys/lists"
	"dotclaude/internal/sys/lock"
	"dotclaude/internal/text/cmdline"
	"dotclaude/internal/view/steps"
	"dotclaude/plugin"
	"dotclaude/store"
)

// Plan is what a run would do if each step passed at the first try.
type Plan struct {
	Change string `json:"change"`
	DryRun bool   `json:"dry_run"`
	Until  End    `json:"until"`
	Jobs   int    `json:"jobs"`
	// Packages are the open ones, each after those that it needs.
	Packages []PlannedPackage `json:"packages"`
	// Closing are the change's own commands, after the last merge.
	Closing []string `json:"closing"`
	// Needs has what stands in the way of the whole change.
	Needs    []Need   `json:"needs"`
	Warnings []string `json:"warnings,omitempty"`
}

// PlannedPackage is the way of one package.
type PlannedPackage struct {
	Package string `json:"package"`
	// Round is 1 if it needs no open package, and else one more than the highest of those that it needs.
	Round int `json:"round"`
	// Waits says why it would not start at once.
	Waits string `json:"waits,omitempty"`
	// Need is set in place of Steps if it would wait for a person.
	Need  *Need         `json:"need,omitempty"`
	Steps []PlannedStep `json:"steps"`
}

// PlannedStep is an agent with the command line that starts it, or a move with the command that does the same.
type PlannedStep struct {
	Step    string `json:"step"`
	Command string `json:"command"`
}

// DryRun returns the plan, and changes nothing.
func DryRun(ctx context.Context, w *workspace.Workspace, request Request) (Plan, error) {
	r, err := newRun(ctx, w, request, func(Event) {})
	if err != nil {
		return Plan{}, err
	}
	plan := Plan{
		Change: r.change.ID, DryRun: true, Until: r.Until, Jobs: r.Jobs,
		Packages: []PlannedPackage{}, Closing: []string{}, Needs: []Need{},
	}
	for _, lane := range r.lanes() {
		notices, err := lane.host.Check(ctx)
		if err != nil {
			notices = append(notices, "a run would stop at once: "+err.Error())
		}
		plan.Warnings = append(plan.Warnings, notices...)
	}
	tasks, err := r.tasks(ctx, nil)
	if err != nil || len(tasks) == 0 {
		return plan, err
	}
	if own := tasks[0]; !slices.Contains([]steps.Kind{steps.Wait, steps.Accept, steps.Archive}, own.Kind) {
		plan.Needs = append(plan.Needs, needOf(own))
	}
	round := rounds(tasks[1:])
	orphans, err := r.orphans(ctx)
	if err != nil {
		return Plan{}, err
	}
	for _, task := range tasks[1:] {
		if orphan, found := lists.Find(orphans, isOn(task.Subject)); found && task.Busy && !lock.Held(r.lockFile()) {
			// Its runner was killed. A run would end it, and start another.
			task.By = dispatch.Taker(strings.TrimPrefix(orphan.Agent, plugin.Name+":"))
		}
		planned, err := r.planPackage(task)
		if err != nil {
			return Plan{}, err
		}
		planned.Round = round[task.Package]
		plan.Packages = append(plan.Packages, planned)
	}
	slices.SortStableFunc(plan.Packages, func(a, b PlannedPackage) int { return a.Round - b.Round })
	if r.Until == UntilArchive {
		if !r.change.In(store.StateAccepted) {
			plan.Closing = append(plan.Closing, cmdline.Spec("accept", r.change.ID))
		}
		plan.Closing = append(plan.Closing, cmdline.Spec("archive", r.change.ID))
	}
	return plan, nil
}

func isOn(pkg store.Package) func(store.AgentRun) bool {
	return func(run store.AgentRun) bool { return run.PackageKey == pkg.Key }
}

// rounds returns the Round of each package. No chain is longer than the list, so a cycle ends too.
func rounds(tasks []dispatch.Task) map[string]int {
	round := map[string]int{}
	for range tasks {
		for _, task := range tasks {
			own := 1
			for _, dep := range task.Subject.Deps {
				own = max(own, round[dep]+1)
			}
			round[task.Package] = own
		}
	}
	return round
}

func (r *run) planPackage(task dispatch.Task) (PlannedPackage, error) {
	pkg := task.Subject
	planned := PlannedPackage{Package: pkg.ID, Steps: []PlannedStep{}}
	if task.By == dispatch.Nobody {
		planned.Waits = task.Reason
	}
	left := stepsLeft(task)
	if len(left) == 0 {
		need := needOf(task)
		planned.Need = &need
	}
	for _, name := range left {
		if name == string(steps.Merge) && !r.takes(steps.Merge) {
			continue
		}
		step := PlannedStep{Step: name, Command: cmdline.Spec(name, pkg.Ref())}
		task.By = dispatch.Taker(name)
		if task.ByAgent() {
			agent, err := r.newAgent(task)
			if err != nil {
				return planned, err
			}
			step.Command, err = agent.CommandLine()
			if err != nil {
				return planned, err
			}
		}
		planned.Steps = append(planned.Steps, step)
	}
	return planned, nil
}

// stepsLeft names the steps that a package has left, or none if it needs a person.
func stepsLeft(task dispatch.Task) []string {
	verify, review, merge := string(store.MoveVerify), string(dispatch.Reviewer), string(store.MoveMerge)
	pkg := task.Subject
	waits := task.By == dispatch.Nobody
	switch {
	case task.By == dispatch.Implementer, task.By == dispatch.Debugger:
		return []string{string(task.By), verify, review, merge}
	case task.By == dispatch.Reviewer, waits && pkg.In(store.StateVerified):
		return []string{review, merge}
	case task.Kind == steps.Merge, task.Retry == store.MoveMerge, waits && pkg.In(store.StateApproved):
		return []string{merge}
	case task.Kind == steps.Verify, task.Retry == store.MoveVerify, waits && pkg.In(store.StateDoing):
		return []string{verify, review, merge}
	case waits && pkg.In(store.StatePlanned) && pkg.Agent != specfile.MainSession:
		return []string{string(dispatch.FirstBuilder(pkg)), verify, review, merge}
	}
	return nil
}
