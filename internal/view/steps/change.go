package steps

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"dotclaude/internal/checkout"
	"dotclaude/internal/refusal"
	"dotclaude/internal/spec/drift"
	"dotclaude/internal/spec/living"
	"dotclaude/internal/spec/revision"
	"dotclaude/internal/spec/specfile"
	"dotclaude/internal/sys/git"
	"dotclaude/internal/sys/lists"
	"dotclaude/internal/text/cmdline"
	"dotclaude/internal/text/phrase"
	"dotclaude/store"
)

func (r *Reading) decide(ctx context.Context) ([]Step, error) {
	packages := r.packages
	first, found, err := r.beforeAnyMove(ctx)
	switch {
	case err != nil:
		return nil, err
	case found && r.Change.Open():
		return slices.Repeat([]Step{first}, 1+len(packages)), nil
	case found:
		return []Step{first}, nil
	case !r.Change.Open():
		return nil, nil
	case r.Change.In(store.StateDraft, store.StateSpecified):
		step, err := r.firstGate(ctx)
		return slices.Repeat([]Step{step}, 1+len(packages)), err
	}
	own, err := r.changeStep(ctx)
	if err != nil {
		return nil, err
	}
	work, err := r.inspection()
	if err != nil {
		return nil, err
	}
	all := []Step{own}
	for _, pkg := range packages {
		step, err := r.packageStep(ctx, pkg, work, own)
		if err != nil {
			return nil, err
		}
		all = append(all, step)
	}
	return all, nil
}

// beforeAnyMove returns the step for what would refuse every move of the change, or has left one unfinished.
func (r *Reading) beforeAnyMove(ctx context.Context) (step Step, found bool, err error) {
	change := r.Change
	if reasons, err := refusal.Split(r.w.CheckReverted(ctx, change, r.Journal)); err != nil || len(reasons) > 0 {
		r.Reverted = true
		return cureFirst(reasons, ""), true, err
	}
	switch {
	case len(r.Journal.Faults) > 0:
		reason := r.Journal.Faults[0].Error() + "; mend that line of its journal"
		return Step{Kind: Fix, Reason: reason, Command: cmdline.Sync}, true, nil
	case r.Journal.Ahead != "":
		step, err := syncStep(ctx, r.w, r.Journal.Ahead)
		return step, true, err
	}
	lacking, err := refusal.Split(r.w.CheckReopen(ctx, change, r.Journal))
	switch {
	case err != nil:
		return Step{}, false, err
	case len(lacking) > 0:
		// Only a person can choose among the cures, so the step has no command.
		return Step{Kind: Decide, Reason: lacking[0].Message + "; " + lacking[0].Fix}, true, nil
	case r.w.HalfArchived(change):
		elsewhere, err := r.w.GoesOnElsewhere(ctx, change)
		if err != nil || elsewhere {
			return Step{}, false, err
		}
		const reason = "it is recorded as archived, but its folder has not moved"
		return Step{Kind: Archive, Reason: reason, Command: cmdline.Spec("archive", change.ID)}, true, nil
	case !change.Open():
		return Step{}, false, nil
	}
	if reasons, err := refusal.Split(r.w.CheckName(ctx, change)); err != nil || len(reasons) > 0 {
		return cureFirst(reasons, ""), true, err
	}
	if r.w.Project.Present(change) {
		if !r.Journal.Stored.Forked {
			return Step{}, false, nil
		}
		stale, err := refusal.Split(r.w.Store.CheckWording(ctx, change))
		if len(stale) == 0 {
			return Step{}, false, err
		}
		return Step{Kind: Sync, Reason: stale[0].Message, Command: cmdline.Sync}, true, nil
	}
	if left, err := r.w.HalfReopened(ctx, change); err != nil || left != "" {
		const reason = "it is recorded as reopened, but its folder is still in the archive"
		return mend(reason, cmdline.Spec("reopen", change.ID, `--reason "<why>"`)), true, err
	}
	former, err := r.w.HalfRenamed(ctx, change)
	if former != "" {
		return mend("finish its rename, which was cut off", cmdline.Spec("rename", former, change.ID)), true, err
	}
	return Step{Kind: Fix, Reason: "its folder is not checked out; switch to the branch that has it"}, true, err
}

// firstGate is the step of a draft, or of a large change without packages.
func (r *Reading) firstGate(ctx context.Context) (Step, error) {
	reason := "its requirements have not passed the gate"
	if r.Change.In(store.StateSpecified) {
		reason = "it has no plan yet"
	}
	step, err := r.gateStep(ctx, reason)
	// The line stays the bare command, which scripts read.
	step.line = r.Change.Revise()
	if step.Command == "" {
		step.first = strings.TrimSuffix(step.Reason, thenRun+step.line)
	}
	return step, err
}

// gateStep takes the files through the gate. While the gate would refuse them, it says why and has no command.
func (r *Reading) gateStep(ctx context.Context, reason string) (Step, error) {
	step := Step{Kind: Specify, Reason: reason, Command: r.Change.Revise()}
	if r.Change.Size == store.Large && !r.Change.In(store.StateDraft) {
		step.Kind = Plan
	}
	reasons, asked, err := r.gateRefusals(ctx, step.Kind == Plan)
	switch {
	case err != nil:
		return step, err
	case !asked:
		return step.withoutGate(), nil
	case len(reasons) == 0:
		return step, nil
	}
	fault := reasons[0]
	if len(reasons) > 1 {
		fault.Message += fmt.Sprintf(" (and %s)", phrase.Count(len(reasons)-1, "other fault"))
	}
	step.gate, step.Command = step.Command, ""
	step.Unbegun = r.lacksOnlyBriefs(reasons)
	step.Reason = cure(fault, "").Reason
	step.line = step.Reason
	return step, nil
}

// lacksOnlyBriefs reports whether a specified change has no brief, and each reason of the gate comes from that.
func (r *Reading) lacksOnlyBriefs(reasons []store.Refusal) bool {
	isOtherFault := func(reason store.Refusal) bool {
		return !reason.Is(store.CodeUncoveredRequirement) && !reason.Is(store.CodeNoPackages)
	}
	if !r.Change.In(store.StateSpecified) || slices.ContainsFunc(reasons, isOtherFault) {
		return false
	}
	return len(r.w.Files(r.Change).BriefIDs()) == 0
}

func (r *Reading) gateRefusals(ctx context.Context, plan bool) (reasons []store.Refusal, asked bool, err error) {
	in := revision.Input{Change: r.Change, Files: r.w.Files(r.Change), Plan: plan}
	switch files := in.Files; {
	case len(files.Faults) > 0:
		return specfile.BadFiles(files.Faults, r.Change.Revise()), true, nil
	case len(files.Questions) > 0:
		return specfile.OpenQuestions(files.Questions, r.Change.Revise()), true, nil
	}
	in.Living = in.Files.Living()
	revised, err := revision.Read(ctx, r.w.Store, in)
	if err != nil || len(revised.Found) > 0 {
		return revised.Found, true, err
	}
	reasons, asked = r.w.Rehearse(ctx, func(ctx context.Context, s *store.Store) error {
		_, err := s.Revise(ctx, r.Change, revised.Revision)
		return err
	})
	return reasons, asked, nil
}

// changeStep is the own step of a change that has packages.
func (r *Reading) changeStep(ctx context.Context) (Step, error) {
	edits, err := r.readEdits(ctx)
	if err != nil {
		return Step{}, err
	}
	if len(edits) > 0 {
		return r.gateStep(ctx, edits[0].Message)
	}
	packages := r.Progress.Packages
	open := lists.Filter(packages, store.Package.Open)
	id := r.Change.ID
	if len(open) > 0 {
		return Step{Kind: Wait, Reason: "it has " + phrase.Count(len(open), "open package")}, nil
	}
	if claim, found := r.News.Unfinished(r.Change, packages); found {
		return elsewhereStep(claim, claim.Ref()+" is "+claim.Standing()), nil
	}
	missing, err := checkout.FindMissing(ctx, r.w, r.Change)
	switch {
	case git.Failed(err), errors.As(err, new(*store.Refused)):
		return Step{Kind: Fix, Reason: "git cannot read its work: " + err.Error()}, nil
	case err != nil:
		return Step{}, err
	case len(missing) > 0:
		step := cure(missing[0].Refusal, checkout.ReopenCommand(missing[0].Package))
		step.Kind = Decide
		return step, nil
	case r.Change.In(store.StateAccepted):
		return r.archiveStep(ctx)
	case !slices.ContainsFunc(packages, func(pkg store.Package) bool { return pkg.In(store.StateDone) }):
		const reason = "no package is done or open: drop the change, or add a brief"
		return Step{Kind: Decide, Reason: reason, Command: cmdline.Spec("drop", id, `--reason "<why>"`)}, nil
	}
	unshown, err := r.w.Store.Unshown(ctx, r.Change)
	if err != nil || len(unshown) > 0 {
		return cureFirst(unshown, r.Change.Revise()), err
	}
	return Step{Kind: Accept, Reason: "no package is open", Command: cmdline.Spec("accept", id)}, nil
}

func (r *Reading) readEdits(ctx context.Context) ([]store.Refusal, error) {
	spec, err := r.w.Store.Spec(ctx, r.Change)
	if err != nil {
		return nil, err
	}
	if drift.Untouched(r.w, r.Change, spec, r.Progress.Packages) {
		r.changeType = spec.Type.OrDefault()
		return nil, nil
	}
	files, err := drift.Read(ctx, r.w, r.Change)
	if err != nil {
		return nil, err
	}
	r.files = &files
	return files.All(ctx, r.w.Store, r.Progress.Packages)
}

func (r *Reading) archiveStep(ctx context.Context) (Step, error) {
	command := cmdline.Spec("archive", r.Change.ID)
	archival, err := living.ReadArchival(ctx, r.w, r.Change)
	if err != nil {
		return Step{}, err
	}
	reasons, asked := archival.Found, true
	if len(reasons) == 0 {
		reasons, asked = r.w.Rehearse(ctx, func(ctx context.Context, s *store.Store) error {
			_, err := s.Archive(ctx, r.Change, archival.Folder, archival.Living)
			return err
		})
	}
	if len(reasons) > 0 {
		return cure(reasons[0], command), nil
	}
	step := Step{Kind: Archive, Reason: "it is accepted", Command: command}
	if !asked {
		return step.withoutGate(), nil
	}
	return step, nil
}

func cureFirst(reasons []store.Refusal, command string) Step {
	if len(reasons) == 0 {
		return Step{}
	}
	return cure(reasons[0], command)
}
