package store

import (
	"context"
	"database/sql"
	"errors"
)

// What a clone needs to agree with others before it records a move.

// teamSchema is the first that has the table team_news.
const teamSchema = 10

// TeamNews returns the document behind the view v_claims, or "" if there is none. Its form is dotclaude's own, and
// can change; other programs read the view.
func (s *Store) TeamNews(ctx context.Context) (string, error) {
	if s.schema < teamSchema {
		return "", nil
	}
	news, err := s.queries.TeamNews(ctx)
	if errors.Is(err, sql.ErrNoRows) {
		return "", nil
	}
	return news, s.explain(err)
}

// SaveTeamNews replaces that document. A store that is not upgraded yet keeps none.
func (s *Store) SaveTeamNews(ctx context.Context, news string) error {
	if s.schema < teamSchema {
		return nil
	}
	_, err := s.move(ctx, func(t *tx) error { return t.TeamNewsSave(ctx, news) })
	return err
}

// RecordedHere reports whether a move in this store made the event with the id. It is false for an imported one.
func (s *Store) RecordedHere(ctx context.Context, id string) (bool, error) {
	own, err := s.queries.EventIsOwn(ctx, id)
	return own, s.explain(err)
}

// Rehearsal returns the store as with [Options.DryRun]: its moves pass the gates, return their events, and record
// nothing. It shares the connection, and is not to be closed.
func (s *Store) Rehearsal() *Store {
	rehearsal := *s
	rehearsal.options.DryRun = true
	return &rehearsal
}
