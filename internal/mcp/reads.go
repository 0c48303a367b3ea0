package mcp

import (
	"context"

	"dotclaude/internal/spec/access"
	"dotclaude/internal/spec/workspace"
	"dotclaude/internal/view"
	"dotclaude/internal/view/search"
)

// whole drops the value of a function that failed.
func whole[Value any](value Value, err error) (any, error) {
	if err != nil {
		return nil, err
	}
	return value, nil
}

type statusArguments struct {
	Change string `json:"change,omitempty" jsonschema:"The change's id. Default: the open one that moved last."`
}

func status(ctx context.Context, c *call, a statusArguments) (any, error) {
	return c.with(ctx, access.Read, func(w *workspace.Workspace) (any, error) {
		status, err := view.StatusOf(ctx, w, a.Change)
		c.warn(status.Warnings()...)
		return whole(status, err)
	})
}

type showArguments struct {
	statusArguments
	Package string `json:"package,omitempty" jsonschema:"A package, such as P1 or login/P1. Default: the whole change."`
}

func show(ctx context.Context, c *call, a showArguments) (any, error) {
	first, second := a.Change, a.Package
	if first == "" {
		first, second = second, ""
	}
	return c.with(ctx, access.Read, func(w *workspace.Workspace) (any, error) {
		subject, err := w.Subject(ctx, first, second)
		if err != nil {
			return nil, err
		}
		if subject.ID == "" {
			return whole(view.ShowChange(ctx, w, subject.Change))
		}
		return whole(view.ShowPackage(ctx, w, subject))
	})
}

type searchArguments struct {
	Query  string `json:"query" jsonschema:"Plain words. Double quotes mark a phrase to put first."`
	Kind   string `json:"kind,omitempty" jsonschema:"Only texts of this kind."`
	Change string `json:"change,omitempty" jsonschema:"Only the texts of this change."`
	Limit  *int   `json:"limit,omitempty" jsonschema:"The most hits to return. Default 10."`
}

func find(ctx context.Context, c *call, a searchArguments) (any, error) {
	query := search.Query{Text: a.Query, Kind: a.Kind, Change: a.Change, Limit: search.DefaultLimit}
	if a.Limit != nil {
		query.Limit = *a.Limit
	}
	if err := query.Check(); err != nil {
		return nil, err
	}
	return c.with(ctx, access.Read, func(w *workspace.Workspace) (any, error) {
		result, err := search.Find(ctx, w, query)
		c.warn(result.Warnings()...)
		return whole(result, err)
	})
}

type jobArguments struct {
	Job string `json:"job,omitempty" jsonschema:"The job's id. Default: the latest, as after a call that timed out."`
	waiting
}

func (s *server) job(ctx context.Context, _ *call, a jobArguments) (any, error) {
	j, err := s.jobs.find(a.Job)
	if err != nil {
		return nil, err
	}
	return j.await(ctx, a.waiting), nil
}
