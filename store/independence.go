package store

import (
	"cmp"
	"context"
	"database/sql"
	"slices"

	"dotclaude/internal/text/actor"
	"dotclaude/store/db"
)

// Ground says why an approval was independent. It is stable across releases.
//
// A package's implementers are all who claimed or reopened it, and "claude for X" is the same person as X.
type Ground string

// The grounds. An approval records the first that is true of it.
const (
	// GroundOtherPerson: the approver is none of the implementers.
	GroundOtherPerson Ground = "other-person"
	// GroundOwnAgent: the approver is a person, whose every claim was made by or for an agent.
	GroundOwnAgent Ground = "own-agent"
	// GroundReviewerAgent: a reviewer agent began on the package after its commit was verified, and completed.
	GroundReviewerAgent Ground = "reviewer-agent"
)

// groundOf returns the ground on which this store's actor would approve the package, or "" if there is none.
func (t *tx) groundOf(ctx context.Context, pkg packageMove, byAgent bool) (Ground, error) {
	if ground := personalGround(pkg.history.lineage, t.options.Actor, byAgent); ground != "" {
		return ground, nil
	}
	reviewed, err := t.ReviewerCompleted(ctx, db.ReviewerCompletedParams{
		Package: sql.NullInt64{Int64: pkg.Key, Valid: true}, Since: verifiedSince(pkg.history.lineage),
	})
	if err != nil || !reviewed {
		return "", err
	}
	return GroundReviewerAgent, nil
}

// personalGround goes by names alone. Where one is missing, nobody can be told from the implementer.
// Nor can a client of the MCP server: its host may withhold the variables that name the user, who then looks like
// someone else.
func personalGround(lineage []Event, approver string, byAgent bool) Ground {
	if actor.Person(approver) == "" || actor.IsClient(approver) {
		return ""
	}
	var ground Ground
	for i, event := range lineage {
		switch {
		case !event.Is(MoveImplement, MoveReopen):
		case actor.Person(event.Actor) == "":
			return ""
		case actor.IsClient(event.Actor) && (byAgent || actor.IsAgent(approver)):
			return "" // it may be the same agent, which has another name in its shell
		case !actor.SamePerson(event.Actor, approver):
			ground = cmp.Or(ground, GroundOtherPerson)
		case byAgent || actor.IsAgent(approver) || !isAgentsClaim(event, lineage[i+1:]):
			return ""
		default:
			ground = GroundOwnAgent
		}
	}
	return ground
}

// adviseClient replaces the fix of a self-review for a client of the MCP server. No other person counts there, and its
// host may not report a reviewer agent's run.
func adviseClient(refusals []Refusal, approver string) {
	for i, refusal := range refusals {
		if refusal.Is(CodeSelfReview) && actor.IsClient(approver) {
			refusals[i].Fix = "have a person who did not write it approve with `dotclaude spec review` in their own " +
				"terminal, not through MCP; or ask the user to start `dotclaude run`, whose reviewer agent counts"
		}
	}
}

// isAgentsClaim reports whether an agent did the work that followed a claim. No agent can be started on a package that
// failed its verify, is blocked or is done before someone has claimed or reopened it, so that alone is no work.
func isAgentsClaim(claim Event, later []Event) bool {
	if claim.Spawn || actor.IsAgent(claim.Actor) {
		return true
	}
	clearsTheWay := claim.Decision != "" || claim.From == string(StateBlocked) || claim.Is(MoveReopen)
	return clearsTheWay && len(later) > 0 && later[0].Spawn
}

// verifiedSince returns the time from which a verified package has stood at its commit without being sent back.
func verifiedSince(lineage []Event) string {
	last := lineage[len(lineage)-1]
	since := last.At
	for _, event := range slices.Backward(lineage) {
		if !event.In(StateVerified, StateApproved) || event.SHA != last.SHA {
			break
		}
		since = event.At
	}
	return since
}
