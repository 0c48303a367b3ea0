// Package search finds words in a project's requirements, briefs, findings and notes.
//
// Its FTS5 index is a cache beside the store. Each search first brings it up to date.
package search

import (
	"context"
	"slices"
	"strings"

	"dotclaude/internal/project"
	"dotclaude/internal/spec/workspace"
	"dotclaude/internal/sys/textfile"
	"dotclaude/internal/text/input"
	"dotclaude/internal/view/search/db"
)

// File is the index, relative to the main checkout.
const File = project.Dir + "/search.db"

// The kinds of text.
const (
	Requirement = "requirement"
	Brief       = "brief"
	Finding     = "finding"
	Note        = "note"
)

// Kinds lists the kinds of text.
func Kinds() []string { return []string{Requirement, Brief, Finding, Note} }

// Living is the state of a requirement in a living spec.
const Living = "living"

// Query is what to look for. An empty Kind or Change selects all.
type Query struct {
	Text, Kind, Change string
	Limit              int
}

// DefaultLimit is the Limit of a caller that names none.
const DefaultLimit = 10

// Check returns an *input.Error if the query makes no sense.
func (q Query) Check() error {
	if q.Kind != "" && !slices.Contains(Kinds(), q.Kind) {
		return input.Errorf("--kind %s: it must be one of %s", q.Kind, strings.Join(Kinds(), ", "))
	}
	if q.Limit < 1 {
		return input.Errorf("--limit %d: it must be 1 or more", q.Limit)
	}
	return nil
}

// Result is the best hits, best first.
type Result struct {
	Hits []Hit `json:"hits"`
	// Partial says that no text has all the words, so the hits have some of them.
	Partial bool `json:"partial"`
	// More says that the limit cut the list.
	More bool `json:"more"`
	// Skipped says which files could not be read, and why.
	Skipped []string `json:"skipped,omitempty"`
}

// Warnings names what was skipped.
func (r Result) Warnings() []string {
	var warnings []string
	for _, fault := range r.Skipped {
		warnings = append(warnings, "not searched: "+fault)
	}
	return warnings
}

// Hit is one text that matches.
type Hit struct {
	Kind string `json:"kind"`
	// ID is a requirement's id, a package's full name or a change's name.
	ID         string `json:"id"`
	Title      string `json:"title,omitempty"`
	Change     string `json:"change,omitempty"`
	Package    string `json:"package,omitempty"`
	Capability string `json:"capability,omitempty"`
	// State is that of its change, or Living.
	State   string `json:"state"`
	File    string `json:"file,omitempty"`
	Line    int64  `json:"line,omitempty"`
	Snippet string `json:"snippet"`
	// Spans is the snippet, cut at its matches.
	Spans []Span `json:"-"`
}

// Find runs a query. Where the index cannot be written, it is built in memory.
func Find(ctx context.Context, w *workspace.Workspace, query Query) (Result, error) {
	if err := query.Check(); err != nil {
		return Result{}, err
	}
	if query.Change != "" {
		change, err := w.Change(ctx, query.Change)
		if err != nil {
			return Result{}, err
		}
		query.Change = change.ID
	}
	all, err := sources(ctx, w)
	if err != nil {
		return Result{}, err
	}
	var result Result
	run := func(q *db.Queries, skipped []string) (err error) {
		result, err = matchAllOrAny(ctx, q, query)
		result.Skipped = skipped
		return err
	}
	// Without a store, git has not been told to ignore the file.
	if textfile.Exists(w.Project.Path(project.StoreFile)) {
		err := withIndexFile(ctx, w.Project.Path(File), all, run)
		if err == nil || ctx.Err() != nil {
			return result, err
		}
		w.Log.Debug().Err(err).Msg("building the search index in memory")
	}
	err = withIndex(ctx, ":memory:", all, run)
	return result, err
}

// matchAllOrAny returns the texts that have all the words or, if there is none, those that have any.
func matchAllOrAny(ctx context.Context, q *db.Queries, query Query) (Result, error) {
	allWords, anyWord := expressions(query.Text)
	result, err := match(ctx, q, query, allWords)
	if err != nil {
		return Result{}, err
	}
	if len(result.Hits) > 0 || anyWord == allWords {
		return result, nil
	}
	result, err = match(ctx, q, query, anyWord)
	if err != nil {
		return Result{}, err
	}
	result.Partial = len(result.Hits) > 0
	return result, nil
}

func match(ctx context.Context, q *db.Queries, query Query, expression string) (Result, error) {
	result := Result{Hits: []Hit{}}
	if expression == "" {
		return result, nil
	}
	rows, err := q.DocumentsMatching(ctx, db.DocumentsMatchingParams{
		Expression: expression,
		Kind:       query.Kind,
		Change:     query.Change,
		Most:       int64(query.Limit) + 1, // the extra row shows that there are more
	})
	if err != nil {
		return Result{}, err
	}
	result.More = len(rows) > query.Limit
	for _, row := range rows[:min(len(rows), query.Limit)] {
		marked, err := q.WordsMarked(ctx, db.WordsMarkedParams{Expression: expression, Key: row.Key})
		if err != nil {
			return Result{}, err
		}
		result.Hits = append(result.Hits, hitFrom(row, snippet(row.Body, marked)))
	}
	return result, nil
}

func hitFrom(row db.Document, spans []Span) Hit {
	var text strings.Builder
	for _, span := range spans {
		text.WriteString(span.Text)
	}
	return Hit{
		Kind:       row.Kind,
		ID:         row.ID,
		Title:      row.Title,
		Change:     row.Change,
		Package:    row.Package,
		Capability: row.Capability,
		State:      row.State,
		File:       row.File,
		Line:       row.Line,
		Snippet:    text.String(),
		Spans:      spans,
	}
}
