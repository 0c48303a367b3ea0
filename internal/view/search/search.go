// Package search finds words in a project's specs, requirements, briefs, findings and notes.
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
	"dotclaude/internal/text/phrase"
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
	// Spec is a living spec's name, and its prose outside the requirements.
	Spec = "spec"
)

// Kinds lists the kinds of text.
func Kinds() []string { return []string{Requirement, Brief, Finding, Note, Spec} }

// Living is the state of a living spec, and of its requirements.
const Living = "living"

// Query is what to look for. An empty Kind or Change selects all.
type Query struct {
	Text, Kind, Change string
	// Limit is the most hits on a page.
	Limit int
	// Page counts from 1. Zero is the first page too.
	Page int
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

// Result is one page of the hits, best first.
type Result struct {
	Hits []Hit `json:"hits"`
	// Partial says that no text of any kind has all the words, so the hits have some of them.
	Partial bool `json:"partial"`
	// More says that there is a next page.
	More bool `json:"more"`
	// Total counts the hits on all pages.
	Total int `json:"total"`
	// Page is the number of this page, and Pages that of the last one with hits.
	Page  int `json:"page"`
	Pages int `json:"pages"`
	// Counts has the number of hits of each kind, whichever kind was asked for.
	Counts map[string]int `json:"counts"`
	// Skipped says which files could not be read, and why.
	Skipped []string `json:"skipped,omitempty"`
}

// CountsInWords names the kinds that have hits, as in "2 requirements, 1 note".
func (r Result) CountsInWords() string {
	var counts []string
	for _, kind := range Kinds() {
		if r.Counts[kind] > 0 {
			counts = append(counts, phrase.Count(r.Counts[kind], kind))
		}
	}
	return phrase.List(counts)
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
	// ID is a requirement's id, a package's full name, or the name of a change or a spec.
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
	// IDSpans and TitleSpans are the id and the title, cut likewise.
	IDSpans    []Span `json:"-"`
	TitleSpans []Span `json:"-"`
	// Folder is that of its change, and Event the id of the event that has the finding or the note.
	Folder string `json:"-"`
	Event  string `json:"-"`
	// Matches are the different pieces of the whole text that match, as they are written there.
	Matches []string `json:"-"`
	// Context is the few words around the best match, which tell it from the others.
	Context string `json:"-"`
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
		result, err = answer(ctx, q, query)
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

// answer runs the query on an index that is up to date.
func answer(ctx context.Context, q *db.Queries, query Query) (Result, error) {
	wanted, err := parse(ctx, q, query.Text)
	if err != nil {
		return Result{}, err
	}
	found, partial, err := rank(ctx, q, wanted, query.Change)
	if err != nil {
		return Result{}, err
	}
	result := Result{Hits: []Hit{}, Partial: partial, Page: max(query.Page, 1), Counts: countKinds(found)}
	if query.Kind != "" {
		found = slices.DeleteFunc(found, func(c candidate) bool { return c.Kind != query.Kind })
	}
	pages := slices.Collect(slices.Chunk(found, query.Limit))
	result.Total = len(found)
	result.Pages = len(pages)
	result.More = result.Page < result.Pages
	if result.Page > result.Pages {
		return result, nil
	}
	for _, c := range pages[result.Page-1] {
		hit, err := readHit(ctx, q, c, marking(wanted, c, partial))
		if err != nil {
			return Result{}, err
		}
		result.Hits = append(result.Hits, hit)
	}
	return result, nil
}

func countKinds(found []candidate) map[string]int {
	counts := map[string]int{}
	for _, kind := range Kinds() {
		counts[kind] = 0
	}
	for _, c := range found {
		counts[c.Kind]++
	}
	return counts
}
