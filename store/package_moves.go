package store

import (
	"context"
	"fmt"
	"slices"
	"time"

	"dotclaude/internal/sys/lists"
	"dotclaude/store/db"
)

// Claim is the start of work on a package.
type Claim struct {
	Note, Decision string
	// Start is the commit at which the work begins. Empty keeps an earlier claim's.
	Start string
	// Revision, if set, must pass the gate of the package's change first.
	Revision *Revision
	// Reserve, if set, runs in the claim's transaction once the gate has passed, to save the run of the agent that
	// will do the work. Its error undoes the claim.
	Reserve func(*AgentTx) error
	// Also, if set, runs in the claim's transaction once the gate has passed. Its error undoes the claim.
	Also func(q *db.Queries, now time.Time) error
}

// Implement claims a package. Of several callers at once, one succeeds.
func (s *Store) Implement(ctx context.Context, pkg Package, claim Claim, found ...Refusal) ([]Event, error) {
	return s.move(ctx, func(t *tx) error {
		explained := claim.Note != ""
		if claim.Revision != nil {
			if err := t.revise(ctx, pkg.Change, *claim.Revision); err != nil {
				return err
			}
			for _, event := range t.events {
				if event.Package == pkg.ID && event.Seq == pkg.Seq+1 {
					pkg.Seq, explained = event.Seq, true
				}
			}
		}
		err := t.gatePackage(ctx, &pkg, "implement", Doing, found, func() ([]Refusal, error) {
			rows, err := t.ImplementRefusals(ctx, db.ImplementRefusalsParams{Package: pkg.Key, Decision: claim.Decision, Explained: explained})
			if err != nil {
				return nil, err
			}
			obstacles, err := t.obstacles(ctx, pkg.Change, pkg.Key)
			return append(lists.Map(rows, refusalFrom), obstacles[pkg.ID]...), err
		})
		if err != nil {
			return err
		}
		if pkg.Change.State == Planned {
			if err := t.moveChange(ctx, &pkg.Change, Event{Move: "implement", State: Implementing}); err != nil {
				return err
			}
		}
		event := Event{Move: "implement", State: Doing, Note: claim.Note, Decision: claim.Decision, Detail: Detail{Start: claim.Start}}
		if _, err := t.movePackage(ctx, &pkg, event); err != nil {
			return err
		}
		if claim.Reserve != nil {
			if err := claim.Reserve(&AgentTx{t}); err != nil {
				return err
			}
		}
		if claim.Also == nil {
			return nil
		}
		return claim.Also(t.Queries, t.now)
	})
}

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
func (s *Store) Verify(ctx context.Context, pkg Package, evidence Evidence) ([]Event, error) {
	return s.recordRun(ctx, pkg, "verify", Verified, evidence)
}

// Merge records a merge. The package is then done if it passed, and doing if not.
func (s *Store) Merge(ctx context.Context, pkg Package, evidence Evidence) ([]Event, error) {
	return s.recordRun(ctx, pkg, "merge", Done, evidence)
}

// CanVerify asks the gate of Verify and records nothing, so that no command runs in vain.
func (s *Store) CanVerify(ctx context.Context, pkg Package, found ...Refusal) error {
	return s.ask(ctx, func(t *tx) error { return t.gatePackage(ctx, &pkg, "verify", Verified, found, nil) })
}

// CanMerge asks the gate of Merge and records nothing.
func (s *Store) CanMerge(ctx context.Context, pkg Package, found ...Refusal) error {
	return s.ask(ctx, func(t *tx) error { return t.gatePackage(ctx, &pkg, "merge", Done, found, nil) })
}

func (s *Store) recordRun(ctx context.Context, pkg Package, move, state string, evidence Evidence) ([]Event, error) {
	if !evidence.Passed() {
		state = Doing
	}
	return s.move(ctx, func(t *tx) error {
		// The gate passed before the commands ran, so whatever it would say now happened meanwhile.
		if err := t.unmoved(ctx, pkg, move); err != nil {
			return err
		}
		if err := t.gatePackage(ctx, &pkg, move, state, nil, nil); err != nil {
			return err
		}
		key, err := t.movePackage(ctx, &pkg, Event{Move: move, State: state, SHA: evidence.SHA, Verify: evidence.Run, Note: evidence.Note, Detail: evidence.Detail})
		if err != nil {
			return err
		}
		return t.OutputInsert(ctx, db.OutputInsertParams{Event: key, Dir: evidence.Output.Dir, Output: evidence.Output.Text})
	})
}

// Verdict is the outcome of a review.
type Verdict struct {
	Approve bool
	// SHA is the verified commit.
	SHA      string
	Findings []string
	Decision string
}

// Review approves a verified package, or sends a verified or approved one back to doing.
func (s *Store) Review(ctx context.Context, pkg Package, verdict Verdict, found ...Refusal) ([]Event, error) {
	event := Event{Move: "review", State: Approved, Verdict: "approve", SHA: verdict.SHA, Decision: verdict.Decision, Detail: Detail{Findings: verdict.Findings}}
	if !verdict.Approve {
		event.State, event.Verdict = Doing, "reject"
	}
	return s.move(ctx, func(t *tx) error {
		err := t.gatePackage(ctx, &pkg, event.Move, event.State, found, func() ([]Refusal, error) {
			if verdict.Approve {
				return nil, nil
			}
			rows, err := t.RejectRefusals(ctx, db.RejectRefusalsParams{Package: pkg.Key, Findings: int64(len(verdict.Findings)), Decision: verdict.Decision})
			return lists.Map(rows, func(row db.RejectRefusalsRow) Refusal { return refusalFrom(db.ImplementRefusalsRow(row)) }), err
		})
		if err == nil {
			_, err = t.movePackage(ctx, &pkg, event)
		}
		return err
	})
}

// Block sets an open package aside, which frees its paths.
func (s *Store) Block(ctx context.Context, pkg Package, note string) ([]Event, error) {
	return s.setAside(ctx, pkg, Event{Move: "block", State: Blocked, Note: note})
}

// Drop cancels an open package.
func (s *Store) Drop(ctx context.Context, pkg Package, reason string) ([]Event, error) {
	return s.setAside(ctx, pkg, Event{Move: "drop", State: Canceled, Note: reason})
}

func (s *Store) setAside(ctx context.Context, pkg Package, event Event) ([]Event, error) {
	return s.move(ctx, func(t *tx) error {
		err := t.gatePackage(ctx, &pkg, event.Move, event.State, nil, nil)
		if err == nil {
			_, err = t.movePackage(ctx, &pkg, event)
		}
		return err
	})
}

// gatePackage is what all moves of a package share. A wrong state is the only reason given, since the
// others presume the right one. The package's state and its change are brought up to date.
func (t *tx) gatePackage(ctx context.Context, pkg *Package, move, state string, found []Refusal, gate func() ([]Refusal, error)) error {
	change, err := t.ChangeByKey(ctx, pkg.Change.Key)
	if err != nil {
		return err
	}
	row, err := t.PackageByID(ctx, db.PackageByIDParams{Change: change.Key, ID: pkg.ID})
	if err != nil {
		return err
	}
	pkg.Change, pkg.State = changeFrom(change), row.State
	wrong, err := t.PackageStateRefusals(ctx, db.PackageStateRefusalsParams{Package: pkg.Key, Move: move, State: state})
	if err != nil {
		return err
	}
	if len(wrong) > 0 {
		return Refuse(Refusal{Code: wrong[0].Code, Message: wrong[0].Message, Fix: pkg.Next()})
	}
	var reasons []Refusal
	if gate != nil {
		if reasons, err = gate(); err != nil {
			return fmt.Errorf("check %s: %w", pkg.Ref(), err)
		}
	}
	if reasons = append(reasons, found...); len(reasons) == 0 && row.Seq != pkg.Seq {
		return movedMeanwhile(pkg.Ref(), row.State, move, pkg.Next())
	}
	return Refuse(reasons...)
}

func (t *tx) unmoved(ctx context.Context, pkg Package, move string) error {
	row, err := t.PackageByID(ctx, db.PackageByIDParams{Change: pkg.Change.Key, ID: pkg.ID})
	if err != nil || row.Seq == pkg.Seq {
		return err
	}
	return movedMeanwhile(pkg.Ref(), row.State, move, packageFrom(pkg.Change, row).Next())
}

func movedMeanwhile(subject, state, move, fix string) error {
	return Refuse(Refusal{Code: "moved-meanwhile", Message: fmt.Sprintf("%s moved while `%s` ran, and is now %s", subject, move, state), Fix: fix})
}

// obstacles returns what keeps one package, or for 0 each planned one, from being claimed.
func (t *tx) obstacles(ctx context.Context, change Change, pkg int64) (map[string][]Refusal, error) {
	rows, err := t.ClaimObstacles(ctx, db.ClaimObstaclesParams{Change: change.Key, Package: pkg})
	if err != nil {
		return nil, err
	}
	reasons := map[string][]Refusal{}
	changes := map[int64]Change{change.Key: change}
	for _, row := range rows {
		if _, ok := changes[row.OtherChange]; !ok {
			other, err := t.ChangeByKey(ctx, row.OtherChange)
			if err != nil {
				return nil, err
			}
			changes[other.Key] = changeFrom(other)
		}
		other := Package{Change: changes[row.OtherChange], ID: row.Other, State: row.OtherState}
		reason := Refusal{Code: row.Code, Fix: other.Next()}
		switch {
		case row.Code == "owns-busy" && !t.options.Present(other.Change):
			continue
		case row.Code == "owns-busy":
			reason.Message = fmt.Sprintf("%s is held by %s, which is %s", row.Path, other.Ref(), other.State)
		case other.State == "" || other.State == Canceled:
			reason.Message = fmt.Sprintf("%s/%s waits for %s, which is missing or canceled", change.ID, row.Package, other.ID)
			reason.Fix = fmt.Sprintf("take %s out of `deps`, then run: %s", other.ID, change.Revise())
		default:
			reason.Message = fmt.Sprintf("%s/%s waits for %s, which is %s", change.ID, row.Package, other.ID, other.State)
		}
		if !slices.Contains(reasons[row.Package], reason) {
			reasons[row.Package] = append(reasons[row.Package], reason)
		}
	}
	return reasons, nil
}

func refusalFrom(row db.ImplementRefusalsRow) Refusal {
	return Refusal{Code: row.Code, Message: row.Message, Fix: row.Fix}
}
