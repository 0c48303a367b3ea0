package store

import (
	"context"
	"fmt"
	"slices"

	"dotclaude/store/db"
)

// Evidence is what a verify or a merge saw.
type Evidence struct {
	// SHA is the package's commit.
	SHA string
	// Run is the command that failed, or the package's own if all passed. It is nil after a merge conflict.
	Run *Run
	// Note says why a run counts as failed, where its exit code does not.
	Note   string
	Detail Detail
	Output Output
}

// Passed reports whether a command ran and exited with 0.
func (e Evidence) Passed() bool { return e.Run != nil && e.Run.Exit == 0 }

// Verify records a verify run. The package is then verified if it passed, and doing if not.
// A pass of another command than the package's is [ErrInvalid].
func (s *Store) Verify(ctx context.Context, pkg Package, evidence Evidence) ([]Event, error) {
	return s.recordEvidence(ctx, pkg, newEvent(MoveVerify, StateVerified), evidence)
}

// Merge records a merge. The package is then done if it passed, and doing if not; see [Event.KeepsApproval].
// A pass of another command than the package's, or of another commit than the approved one, is [ErrInvalid].
func (s *Store) Merge(ctx context.Context, pkg Package, evidence Evidence) ([]Event, error) {
	return s.recordEvidence(ctx, pkg, newEvent(MoveMerge, StateDone), evidence)
}

// CanVerify asks the gate of Verify and records nothing, so that no command runs in vain.
func (s *Store) CanVerify(ctx context.Context, pkg Package, found ...Refusal) error {
	return s.askPackageGate(ctx, pkg, newEvent(MoveVerify, StateVerified), found)
}

// CanMerge asks the gate of Merge and records nothing.
func (s *Store) CanMerge(ctx context.Context, pkg Package, found ...Refusal) error {
	return s.askPackageGate(ctx, pkg, newEvent(MoveMerge, StateDone), found)
}

func (s *Store) askPackageGate(ctx context.Context, pkg Package, event Event, found []Refusal) error {
	return s.ask(ctx, func(t *tx) error {
		_, err := t.gatePackage(ctx, pkg, event, found, nil)
		return err
	})
}

func (s *Store) recordEvidence(ctx context.Context, pkg Package, event Event, evidence Evidence) ([]Event, error) {
	if !evidence.Passed() {
		event.State = Doing
	}
	event.SHA = evidence.SHA
	event.Verify = evidence.Run
	event.Note = evidence.Note
	event.Detail = evidence.Detail
	// Only the gates of specify and plan say what a package is for.
	event.Spec = nil
	event.Brief = nil
	return s.move(ctx, func(t *tx) error {
		// The gate passed before the commands ran, so whatever it would say now happened meanwhile.
		now, err := t.reread(ctx, pkg)
		if err != nil {
			return err
		}
		// A sync can bring another brief and leave the seq as it was.
		if now.Seq != pkg.Seq || !now.sameWork(pkg.Brief) {
			return packageMoved(now, Move(event.Move))
		}
		moving, err := t.gatePackage(ctx, pkg, event, nil, nil)
		if err != nil {
			return err
		}
		if evidence.Passed() {
			if err := checkPass(now, Move(event.Move), evidence, moving.history.last()); err != nil {
				return err
			}
		}
		key, err := t.finishMove(ctx, moving, event)
		if err != nil {
			return err
		}
		// A pass without a proof must also take away the rows of an earlier one.
		if event.In(StateVerified) && (hasProof(event) || slices.ContainsFunc(moving.history.events, hasProof)) {
			if err := t.reprojectProofs(ctx, pkg.Change.Key); err != nil {
				return err
			}
		}
		output := evidence.Output
		return t.OutputInsert(ctx, db.OutputInsertParams{Event: key, Dir: output.Dir, Output: output.Text})
	})
}

// Block sets an open package aside, which frees its paths.
func (s *Store) Block(ctx context.Context, pkg Package, note string) ([]Event, error) {
	return s.setAside(ctx, pkg, newEvent(MoveBlock, StateBlocked), note)
}

// Drop cancels an open package.
func (s *Store) Drop(ctx context.Context, pkg Package, reason string) ([]Event, error) {
	return s.setAside(ctx, pkg, newEvent(MoveDrop, StateCanceled), reason)
}

func (s *Store) setAside(ctx context.Context, pkg Package, event Event, note string) ([]Event, error) {
	event.Note = note
	return s.move(ctx, func(t *tx) error {
		moving, err := t.gatePackage(ctx, pkg, event, nil, nil)
		if err != nil {
			return err
		}
		_, err = t.finishMove(ctx, moving, event)
		return err
	})
}

// ownGate returns the reasons that only one kind of move has.
type ownGate func(packageMove) ([]Refusal, error)

// gatePackage is what all moves of a package share. seen is the package as the caller read it, and found has the
// caller's own reasons. A wrong state is the only reason given, since the others presume the right one.
func (t *tx) gatePackage(
	ctx context.Context, seen Package, event Event, found []Refusal, gate ownGate,
) (packageMove, error) {
	pkg, err := t.reread(ctx, seen)
	if err != nil {
		return packageMove{}, err
	}
	moving, err := t.startMove(ctx, pkg)
	if err != nil {
		return packageMove{}, err
	}
	wrong, err := t.PackageStateRefusals(ctx, db.PackageStateRefusalsParams{
		Package: pkg.Key, Move: event.Move, State: event.State, Again: moving.history.last().KeepsApproval(),
	})
	if err != nil {
		return packageMove{}, err
	}
	if len(wrong) > 0 {
		return packageMove{}, Refuse(pkg.awaited(Code(wrong[0].Code), wrong[0].Message))
	}
	if err := t.checkBrief(ctx, moving); err != nil {
		return packageMove{}, err
	}
	var reasons []Refusal
	if gate != nil {
		reasons, err = gate(moving)
		if err != nil {
			return packageMove{}, fmt.Errorf("check %s: %w", pkg.Ref(), err)
		}
	}
	reasons = append(reasons, found...)
	if len(reasons) == 0 && pkg.Seq != seen.Seq {
		return packageMove{}, packageMoved(pkg, Move(event.Move))
	}
	return moving, Refuse(reasons...)
}

// reread returns the package and its change as they are now.
func (t *tx) reread(ctx context.Context, pkg Package) (Package, error) {
	change, err := t.ChangeByKey(ctx, pkg.Change.Key)
	if err != nil {
		return Package{}, err
	}
	row, err := t.PackageByID(ctx, db.PackageByIDParams{Change: change.Key, ID: pkg.ID})
	return packageFrom(changeFrom(change), row), err
}

func packageMoved(now Package, move Move) error {
	return Refuse(now.awaited(CodeMovedMeanwhile, movedMeanwhile(now.Ref(), now.State, move)))
}
