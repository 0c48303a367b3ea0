package why

import (
	"cmp"
	"context"
	"time"

	"dotclaude/internal/sys/git"
	"dotclaude/internal/view"
	"dotclaude/store"
)

// span is the commits that one package's lineage names. Those that HEAD's history lacks are empty.
type span struct {
	pkg                store.Package
	start, tip, merged string
	inPlace            bool
	claimed, verified  time.Time
}

func (s span) mayChange(file string) bool { return len(s.pkg.Owns) == 0 || s.pkg.Claims(file) }

// gone reports whether the package is done, and its commits were squashed or rebased away.
func (s span) gone() bool { return s.pkg.In(store.StateDone) && s.tip == "" && s.merged == "" }

// readSpans returns the span of each package that was claimed and is not canceled.
func readSpans(ctx context.Context, s *store.Store, graph *git.Graph) ([]span, error) {
	changes, err := s.Changes(ctx)
	if err != nil {
		return nil, err
	}
	var spans []span
	for _, change := range changes {
		packages, err := s.Packages(ctx, change)
		if err != nil {
			return nil, err
		}
		events, err := s.Events(ctx, change)
		if err != nil {
			return nil, err
		}
		bySubject := view.GroupEvents(events)
		for _, pkg := range packages {
			found := spanOf(pkg, store.Lineage(bySubject.Of(pkg.ID), pkg.ID), graph)
			if !found.claimed.IsZero() && !pkg.In(store.StateCanceled) {
				spans = append(spans, found)
			}
		}
	}
	return spans, nil
}

func spanOf(pkg store.Package, lineage []store.Event, graph *git.Graph) span {
	s := span{pkg: pkg}
	for _, event := range lineage {
		if event.Is(store.MoveReopen) {
			s = span{pkg: pkg}
		} else if !event.Is(store.MoveImplement, store.MoveVerify, store.MoveMerge) {
			continue
		}
		if s.claimed.IsZero() {
			s.claimed = event.Time()
		}
		if event.Start != "" {
			s.start = graph.Resolve(event.Start)
		}
		switch {
		case event.In(store.StateVerified):
			s.tip = graph.Resolve(event.SHA)
			s.inPlace = event.InPlace
			s.verified = event.Time()
		case event.In(store.StateDone):
			s.tip = cmp.Or(graph.Resolve(event.SHA), s.tip)
			s.merged = graph.Resolve(event.Merged)
		}
	}
	return s
}
