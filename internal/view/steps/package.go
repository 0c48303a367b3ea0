package steps

import (
	"context"
	"slices"

	"dotclaude/internal/text/cmdline"
	"dotclaude/store"
)

// packageStep decides between what a package's files, its place in the plan and its work ask for.
// own is the change's step.
func (r *Reading) packageStep(ctx context.Context, pkg store.Package, work inspected, own Step) (Step, error) {
	var edits, questions []store.Refusal
	if r.files != nil {
		edits, questions = r.files.OfPackage(pkg)
	}
	step := work.steps[pkg.ID]
	obstacle, isElsewhere := r.Elsewhere(pkg)
	switch {
	case len(edits) > 0:
		return own, nil
	case isElsewhere:
		return elsewhereStep(obstacle.Claim, obstacle.Message), nil
	case pkg.In(store.StateBlocked):
		return r.blockedStep(ctx, pkg)
	case pkg.In(store.StatePlanned):
		step = r.plannedStep(pkg, work.noHead)
	}
	if step.Kind == Implement && len(questions) > 0 {
		step = cure(questions[0], "")
		step.Kind = Decide
	}
	return step, nil
}

func (r *Reading) plannedStep(pkg store.Package, noHead []store.Refusal) Step {
	claim := cmdline.Spec("implement", pkg.Ref())
	if obstacles := r.Progress.Obstacles[pkg.ID]; len(obstacles) > 0 {
		return obstructed(obstacles, claim)
	}
	if !slices.ContainsFunc(r.Progress.Ready, func(ready store.Package) bool { return ready.ID == pkg.ID }) {
		return Step{Kind: Wait, Reason: "a package that is ready owns some of its paths, and goes first"}
	}
	if len(noHead) > 0 {
		return cure(noHead[0], claim)
	}
	return Step{Kind: Implement, Reason: "its deps are done and its paths are free", Command: claim}
}

// obstructed is the step of a package that cannot be claimed. A dep that will never be done needs an edit.
func obstructed(obstacles []store.Refusal, claim string) Step {
	for _, obstacle := range obstacles {
		if obstacle.Awaits == "" {
			return cure(obstacle, claim)
		}
	}
	return Step{Kind: Wait, Reason: obstacles[0].Message, awaits: obstacles[0].Awaits}
}

func (r *Reading) blockedStep(ctx context.Context, pkg store.Package) (Step, error) {
	reason := "it is blocked"
	if note := r.Progress.Latest[pkg.ID].Note; note != "" {
		reason += ": " + note
	}
	resume := cmdline.Spec("implement", pkg.Ref(), `--note "<what changed>"`)
	obstacles, err := r.w.Store.Obstacles(ctx, pkg)
	if err != nil {
		return Step{}, err
	}
	if len(obstacles) > 0 {
		step := obstructed(obstacles, resume)
		step.Reason = reason + "; " + step.Reason
		return step, nil
	}
	drop := cmdline.Spec("drop", pkg.Ref(), `--reason "<why>"`)
	return Step{Kind: Decide, Reason: reason, Command: resume, Choices: []string{resume, drop}}, nil
}
