package why

import (
	"cmp"
	"context"
	"slices"

	"dotclaude/internal/spec/provenance"
	"dotclaude/internal/sys/git"
	"dotclaude/store"
)

// span is one round of a package's work, with the commits that it names. Those that HEAD's history lacks are empty.
type span struct {
	provenance.Round
	start, tip, merged string
	// file is the one in question, by its present name.
	file string
	// events are all of its package's.
	events []store.Event
}

// mayHaveMade reports whether the events allow that the commit's edit of the file is the package's work.
func (s span) mayHaveMade(b git.Blamed) bool {
	if slices.Contains(s.Verified.Foreign, b.Commit) {
		return false
	}
	unlisted := !s.Verified.ListsAllEdits() && len(s.EditsOf(b.File)) == 0
	return s.lists(b.File) || s.lists(s.file) || (unlisted && s.MayChange(b.File))
}

// lists reports whether the round recorded an edit of the file that is not all someone else's.
func (s span) lists(file string) bool {
	foreign := s.ForeignEditsOf(file)
	return slices.ContainsFunc(s.EditsOf(file), func(edit git.Edit) bool { return !slices.Contains(foreign, edit) })
}

// generated reports whether the merge's commands wrote the file.
func (s span) generated(file string) bool { return slices.Contains(s.Merge.Generated, file) }

// gone reports whether the round is done, and its commits were squashed or rebased away.
func (s span) gone() bool { return s.Done() && s.tip == "" && s.merged == "" }

// readSpans returns those that may have made one of the lines. Their packages were claimed and are not canceled.
//
// A span gets a commit only if it may have made the edit, or if that is its merge commit. So no others are read.
func readSpans(ctx context.Context, s *store.Store, graph *git.Graph, file string, lines []git.Blamed) ([]span, error) {
	names := []string{file}
	var merges []string
	for _, b := range lines {
		if !slices.Contains(names, b.File) {
			names = append(names, b.File)
		}
		if len(graph.Parents[b.Commit]) > 1 {
			merges = append(merges, b.Commit)
		}
	}
	packages, err := s.PackagesConcerning(ctx, names, merges)
	if err != nil {
		return nil, err
	}
	var spans []span
	for _, pkg := range packages {
		if pkg.In(store.StateCanceled) {
			continue
		}
		events, err := s.PackageEvents(ctx, pkg)
		if err != nil {
			return nil, err
		}
		for _, round := range provenance.Rounds(pkg, events) {
			spans = append(spans, span{
				Round:  round,
				start:  graph.Resolve(round.Start),
				tip:    cmp.Or(graph.Resolve(round.Merge.SHA), graph.Resolve(round.Verified.SHA)),
				merged: graph.Resolve(round.Merge.Merged),
				file:   file,
				events: events,
			})
		}
	}
	return spans, nil
}
