package steps

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"dotclaude/internal/spec/drift"
	"dotclaude/internal/spec/living"
	"dotclaude/internal/spec/revision"
	"dotclaude/internal/spec/specfile"
	"dotclaude/internal/spec/workspace"
	"dotclaude/internal/sys/lists"
	"dotclaude/internal/text/cmdline"
	"dotclaude/internal/text/phrase"
	"dotclaude/store"
)

// planner works out the steps of one change.
type planner struct {
	Facts
	w *workspace.Workspace
	// files is nil if the change's files are surely what its gate passed.
	files *drift.Files
	// noHead has the reason why no work can start in a repository without a commit.
	noHead []store.Refusal
}

// steps returns the change's own step, and then that of each of the packages.
func (p *planner) steps(ctx context.Context, packages []store.Package) ([]Step, error) {
	all, err := p.decide(ctx, packages)
	for i := range all {
		all[i] = fromHere(p.w, p.Change.Home, all[i])
		if i > 0 {
			all[i].Package = packages[i-1].ID
		}
	}
	return all, err
}

func (p *planner) decide(ctx context.Context, packages []store.Package) ([]Step, error) {
	first, found, err := p.beforeAnyMove(ctx)
	switch {
	case err != nil:
		return nil, err
	case found && p.Change.Open():
		return slices.Repeat([]Step{first}, 1+len(packages)), nil
	case found:
		return []Step{first}, nil
	case !p.Change.Open():
		return nil, nil
	case p.Change.In(store.StateDraft, store.StateSpecified):
		step, err := p.firstGate(ctx)
		return slices.Repeat([]Step{step}, 1+len(packages)), err
	}
	// git answers in another process, while this one reads the files.
	inspection := p.inspectWork(ctx, packages)
	own, err := p.changeStep(ctx)
	ofWork, workErr := inspection()
	if err != nil {
		return nil, err
	}
	if workErr != nil {
		return nil, workErr
	}
	all := []Step{own}
	for i, pkg := range packages {
		step, err := p.packageStep(ctx, pkg, ofWork[i], own)
		if err != nil {
			return nil, err
		}
		all = append(all, step)
	}
	return all, nil
}

// beforeAnyMove returns the step for what would refuse every move of the change, or has left one unfinished.
func (p *planner) beforeAnyMove(ctx context.Context) (step Step, found bool, err error) {
	change := p.Change
	switch {
	case len(p.Journal.Faults) > 0:
		reason := p.Journal.Faults[0].Error() + "; mend that line of its journal"
		return Step{Kind: Fix, Reason: reason, Command: cmdline.Sync}, true, nil
	case p.Journal.Ahead != "":
		return syncStep(p.Journal.Ahead), true, nil
	case p.w.HalfArchived(change):
		const reason = "it is recorded as archived, but its folder has not moved"
		return Step{Kind: Archive, Reason: reason, Command: cmdline.Spec("archive", change.ID)}, true, nil
	case !change.Open():
		return Step{}, false, nil
	}
	if reasons, err := reasonsOf(p.w.CheckName(ctx, change)); err != nil || len(reasons) > 0 {
		return cureFirst(reasons, ""), true, err
	}
	if p.w.Project.Present(change) {
		return Step{}, false, nil
	}
	former, err := p.w.HalfRenamed(ctx, change)
	if former != "" {
		return mend("finish its rename, which was cut off", cmdline.Spec("rename", former, change.ID)), true, err
	}
	return Step{Kind: Fix, Reason: "its folder is not checked out; switch to the branch that has it"}, true, err
}

func syncStep(file string) Step {
	return Step{Kind: Sync, Reason: workspace.Unsynced(file).Message, Command: cmdline.Sync}
}

// firstGate is the step of a draft, or of a large change without packages.
func (p *planner) firstGate(ctx context.Context) (Step, error) {
	reason := "its requirements have not passed the gate"
	if p.Change.In(store.StateSpecified) {
		reason = "it has no plan yet"
	}
	step, err := p.gateStep(ctx, reason)
	// Whoever writes a new change knows that the files come first.
	step.line = p.Change.Revise()
	return step, err
}

// gateStep takes the files through the gate. While the gate would refuse them, it says why and has no command.
func (p *planner) gateStep(ctx context.Context, reason string) (Step, error) {
	step := Step{Kind: Specify, Reason: reason, Command: p.Change.Revise()}
	if p.Change.Size == store.Large && !p.Change.In(store.StateDraft) {
		step.Kind = Plan
	}
	reasons, err := p.gateRefusals(ctx, step.Kind == Plan)
	if err != nil || len(reasons) == 0 {
		return step, err
	}
	step.Command = ""
	step.line = cure(reasons[0], "").line
	step.Reason += ": " + step.line
	if len(reasons) > 1 {
		step.Reason += fmt.Sprintf(" (and %s)", phrase.Count(len(reasons)-1, "other fault"))
	}
	return step, nil
}

func (p *planner) gateRefusals(ctx context.Context, plan bool) ([]store.Refusal, error) {
	in := revision.Input{Change: p.Change, Files: p.w.Files(p.Change), Plan: plan}
	switch files := in.Files; {
	case len(files.Faults) > 0:
		return specfile.BadFiles(files.Faults, p.Change.Revise()), nil
	case len(files.Questions) > 0:
		return specfile.OpenQuestions(files.Questions, p.Change.Revise()), nil
	}
	in.Living = in.Files.Living()
	revised, err := revision.Read(ctx, p.w.Store, in)
	if err != nil || len(revised.Found) > 0 {
		return revised.Found, err
	}
	return p.w.Rehearse(ctx, func(ctx context.Context, s *store.Store) error {
		_, err := s.Revise(ctx, p.Change, revised.Revision)
		return err
	}), nil
}

// changeStep is the own step of a change that has packages.
func (p *planner) changeStep(ctx context.Context) (Step, error) {
	edits, err := p.readEdits(ctx)
	if err != nil {
		return Step{}, err
	}
	if len(edits) > 0 {
		return p.gateStep(ctx, edits[0].Message)
	}
	packages := p.Progress.Packages
	open := lists.Filter(packages, store.Package.Open)
	id := p.Change.ID
	switch {
	case len(open) > 0:
		return Step{Kind: Wait, Reason: "it has " + phrase.Count(len(open), "open package")}, nil
	case p.Change.In(store.StateAccepted):
		return p.archiveStep(ctx)
	case !slices.ContainsFunc(packages, func(pkg store.Package) bool { return pkg.In(store.StateDone) }):
		const reason = "no package is done or open: drop the change, or add a brief"
		return Step{Kind: Decide, Reason: reason, Command: cmdline.Spec("drop", id, `--reason "<why>"`)}, nil
	}
	return Step{Kind: Accept, Reason: "no package is open", Command: cmdline.Spec("accept", id)}, nil
}

func (p *planner) readEdits(ctx context.Context) ([]store.Refusal, error) {
	untouched, err := drift.Untouched(ctx, p.w, p.Change, p.Progress.Packages)
	if err != nil || untouched {
		return nil, err
	}
	files := drift.Read(p.w, p.Change)
	p.files = &files
	return files.All(ctx, p.w.Store, p.Progress.Packages)
}

func (p *planner) archiveStep(ctx context.Context) (Step, error) {
	command := cmdline.Spec("archive", p.Change.ID)
	archival, err := living.ReadArchival(ctx, p.w, p.Change)
	if err != nil {
		return Step{}, err
	}
	reasons := archival.Found
	if len(reasons) == 0 {
		reasons = p.w.Rehearse(ctx, func(ctx context.Context, s *store.Store) error {
			_, err := s.Archive(ctx, p.Change, archival.Folder, archival.Living)
			return err
		})
	}
	if len(reasons) > 0 {
		return cure(reasons[0], command), nil
	}
	return Step{Kind: Archive, Reason: "it is accepted", Command: command}, nil
}

// reasonsOf splits what a check returned into its reasons to refuse, and any other error.
func reasonsOf(err error) ([]store.Refusal, error) {
	if refused, ok := errors.AsType[*store.Refused](err); ok {
		return refused.Reasons, nil
	}
	return nil, err
}

func cureFirst(reasons []store.Refusal, command string) Step {
	if len(reasons) == 0 {
		return Step{}
	}
	return cure(reasons[0], command)
}
