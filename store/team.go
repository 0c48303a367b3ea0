package store

import (
	"context"
	"database/sql"
	"errors"
)

// What a clone needs to agree with others before it records a move.

// TeamNews returns the JSON that [Store.SaveTeamNews] saved last, or "". dotclaude keeps in it the claims that it last
// fetched from the team's remote. Its form can change, so other programs read the view v_claims instead.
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

// SaveTeamNews replaces what [Store.TeamNews] returns. With a store of an older schema, it does nothing.
func (s *Store) SaveTeamNews(ctx context.Context, news string) error {
	if s.schema < teamSchema {
		return nil
	}
	_, err := s.move(ctx, func(t *tx) error { return t.TeamNewsSave(ctx, news) })
	return err
}

// RecordedHere reports whether a move in this store made the event with the id. It is false for an event that came
// by [Store.Import], and for an unknown id.
func (s *Store) RecordedHere(ctx context.Context, id string) (bool, error) {
	own, err := s.queries.EventIsOwn(ctx, id)
	return own, s.explain(err)
}
