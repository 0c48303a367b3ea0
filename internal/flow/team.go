package flow

import (
	"context"
	"slices"

	"dotclaude/internal/refusal"
	"dotclaude/internal/spec/workspace"
	"dotclaude/internal/team"
	"dotclaude/internal/text/cmdline"
	"dotclaude/internal/text/input"
	"dotclaude/store"
)

// This file has what the moves share with a team's other clones.

func (m *move) team() (*team.Team, error) { return team.Of(m.w.Project, m.w.Store) }

// take records an implement or a reopen, once the team has let this clone have the package.
func (m *move) take(ctx context.Context, taking team.Taking) error {
	t, err := m.team()
	if err != nil {
		return err
	}
	var warnings []string
	m.events, warnings, err = t.Take(ctx, taking)
	m.warnings = append(m.warnings, warnings...)
	return err
}

// tellTeam brings the change's claims in line with a move that is on record. The move stands whatever the remote says.
func (m *move) tellTeam(ctx context.Context) {
	t, err := m.team()
	var clashes []store.Refusal
	if err == nil {
		clashes, err = t.Settle(context.WithoutCancel(ctx), m.change)
	}
	if reasons := refusal.Reasons(err); len(reasons) > 0 {
		m.warn("the team does not know of this until you run `%s`: %s", cmdline.Sync, reasons[0].Message)
	} else if err != nil {
		m.warn("the team does not know of this until you run `%s`: %v", cmdline.Sync, err)
	}
	for _, clash := range clashes {
		m.warn("%s; %s", clash.Message, clash.Fix)
	}
}

// tellTeamOfRevision is tellTeam for a revision, which concerns the team if it has touched a package in flight.
func (m *move) tellTeamOfRevision(ctx context.Context) {
	touchesWork := func(e store.Event) bool {
		return e.Package != "" && e.Is(store.MoveRevise) && !e.In(store.StatePlanned, store.StateBlocked)
	}
	if slices.ContainsFunc(m.events, touchesWork) {
		m.tellTeam(ctx)
	}
}

// reserve takes on the team's remote what a move is about to use. It first rehearses the move, so that nothing is
// taken for one that the gate refuses. Without a team, and offline, it does neither.
func (m *move) reserve(record func(*store.Store) ([]store.Event, error), take func(*team.Team) error) error {
	t, err := m.team()
	if err != nil || !t.Online() {
		return err
	}
	if _, err := record(m.w.Store.Rehearsal()); err != nil {
		return err
	}
	return take(t)
}

// reserveNumbers reserves the numbers that a revision adds.
func (m *move) reserveNumbers(ctx context.Context, revision store.Revision) error {
	return m.reserve(
		func(s *store.Store) ([]store.Event, error) { return s.Revise(ctx, m.change, revision) },
		func(t *team.Team) error { return t.Reserve(ctx, m.change, revision.Spec.Requirements) })
}

// ReleaseRequest frees a claim on the team's remote. The note says why.
type ReleaseRequest struct{ Package, Note string }

// Check turns down a request that makes no sense.
func (r ReleaseRequest) Check() error {
	if input.Text(r.Note) == "" {
		return input.Errorf("release needs a --note")
	}
	return nil
}

// Release frees a claim, whoever has it, and returns it as it was. It records no event.
func Release(ctx context.Context, w *workspace.Workspace, request ReleaseRequest) (team.Seen, error) {
	if err := request.Check(); err != nil {
		return team.Seen{}, err
	}
	t, err := team.Of(w.Project, w.Store)
	if err != nil {
		return team.Seen{}, err
	}
	return t.Release(ctx, request.Package, input.Text(request.Note))
}
