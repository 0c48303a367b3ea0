package store

import (
	"context"
	"slices"
	"strings"

	"dotclaude/internal/sys/lists"
	"dotclaude/internal/text/jsonline"
	"dotclaude/store/db"
)

// Verdict is the outcome of a review.
type Verdict struct {
	Approve bool
	// SHA is the verified commit.
	SHA      string
	Findings []string
	// Decision is empty or a [Decision].
	Decision string
	// Reason says why the verify's doubts are in order. It is recorded as the event's note.
	Reason string
	// ByAgent says that an agent gives the verdict, where [Options.Actor] is a person's name.
	ByAgent bool
	// NeedsIndependence says that the project asks for an independent review now. If the package's [Terms] did, an
	// approval needs one all the same.
	NeedsIndependence bool
}

// Review approves a verified package, or sends a verified or approved one back to doing. An approval records whether
// it was independent; see [Ground]. One of another commit than the verified one is [ErrInvalid].
func (s *Store) Review(ctx context.Context, pkg Package, verdict Verdict, found ...Refusal) ([]Event, error) {
	return s.move(ctx, func(t *tx) error {
		moving, event, err := t.gateReview(ctx, pkg, verdict, found)
		if err != nil {
			return err
		}
		_, err = t.finishMove(ctx, moving, event)
		return err
	})
}

// CanReview asks the gate of Review and records nothing.
func (s *Store) CanReview(ctx context.Context, pkg Package, verdict Verdict, found ...Refusal) error {
	return s.ask(ctx, func(t *tx) error {
		_, _, err := t.gateReview(ctx, pkg, verdict, found)
		return err
	})
}

// gateReview also returns the event that the verdict makes.
func (t *tx) gateReview(
	ctx context.Context, pkg Package, verdict Verdict, found []Refusal,
) (packageMove, Event, error) {
	if err := checkDecision(verdict.Decision); err != nil {
		return packageMove{}, Event{}, err
	}
	event := verdict.event()
	moving, err := t.gatePackage(ctx, pkg, event, found, func(moving packageMove) (_ []Refusal, err error) {
		if !verdict.Approve {
			return t.rejectRefusals(ctx, moving.Package, verdict)
		}
		event.Ground, err = t.groundOf(ctx, moving, verdict.ByAgent)
		if err != nil {
			return nil, err
		}
		event.Independent = new(event.Ground != "")
		refusals, err := t.approveRefusals(ctx, moving, event, verdict.NeedsIndependence)
		adviseClient(refusals, t.options.Actor)
		return refusals, err
	})
	if err != nil {
		return packageMove{}, Event{}, err
	}
	return moving, event, checkVerdict(pkg, verdict, moving.history.last())
}

func (v Verdict) event() Event {
	event := newEvent(MoveReview, StateApproved)
	event.Verdict = Approve
	if !v.Approve {
		event.State = Doing
		event.Verdict = Reject
	}
	event.SHA = v.SHA
	event.Decision = v.Decision
	event.Findings = v.Findings
	event.Note = strings.TrimSpace(v.Reason)
	return event
}

func (t *tx) rejectRefusals(ctx context.Context, pkg Package, verdict Verdict) ([]Refusal, error) {
	rows, err := t.RejectRefusals(ctx, db.RejectRefusalsParams{
		Package: pkg.Key, Findings: int64(len(verdict.Findings)), Decision: verdict.Decision,
	})
	return lists.Map(rows, func(row db.RejectRefusalsRow) Refusal {
		return Code(row.Code).Refusal(row.Message, row.Fix)
	}), err
}

func (t *tx) approveRefusals(
	ctx context.Context, pkg packageMove, approval Event, needsIndependence bool,
) ([]Refusal, error) {
	doubts, err := t.doubtsOf(ctx, pkg)
	if err != nil {
		return nil, err
	}
	askedAtClaim := slices.ContainsFunc(pkg.history.lineage, func(e Event) bool {
		return e.Terms != nil && e.Terms.Review != ""
	})
	rows, err := t.ApproveRefusals(ctx, db.ApproveRefusalsParams{
		Package: pkg.Key, Doubts: jsonline.String(lists.Map(doubts, Doubt.String)), Reason: approval.Note,
		AskedNow: needsIndependence, AskedAtClaim: askedAtClaim, Ground: string(approval.Ground),
		Actor: t.options.Actor,
	})
	return lists.Map(rows, func(row db.ApproveRefusalsRow) Refusal {
		return Code(row.Code).Refusal(row.Message, row.Fix)
	}), err
}

// doubtsOf returns those of the verify behind the package's state, under today's requirement numbers.
func (t *tx) doubtsOf(ctx context.Context, pkg packageMove) ([]Doubt, error) {
	if proof := pkg.history.verify().Proof; proof == nil || len(proof.Doubts) == 0 {
		return nil, nil
	}
	change, err := historyOf(ctx, t.Queries, pkg.Change.Key, "")
	if err != nil {
		return nil, err
	}
	proof, _ := lists.Find(Proofs(slices.Concat(change.events, pkg.history.events)), func(p PackageProof) bool {
		return strings.EqualFold(p.Package, pkg.ID)
	})
	return proof.Doubts, nil
}
