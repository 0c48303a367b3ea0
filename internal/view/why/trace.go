package why

import (
	"context"
	"path"
	"slices"
	"strings"
	"time"

	"dotclaude/internal/project"
	"dotclaude/internal/spec/journal"
	"dotclaude/internal/spec/workspace"
	"dotclaude/internal/sys/git"
	"dotclaude/internal/sys/lists"
	"dotclaude/store"
)

// How a commit was tied to a package.
const (
	// Recorded is a commit that the package's events cover.
	Recorded = "recorded"
	// Squash is the commit that added the package's end to its journal, where the recorded commits are gone.
	Squash = "squash"
	// Rebase is a commit that was written while the package was in hand, and rewritten since. It is an inference.
	Rebase = "rebase"
)

type tracer struct {
	git   git.Git
	graph *git.Graph
	spans []span
	// gone has the spans whose commits are gone, by their journal's name.
	gone map[string][]span
}

func newTracer(ctx context.Context, repository git.Git, s *store.Store) (*tracer, error) {
	graph, err := repository.Graph(ctx)
	if err != nil {
		return nil, err
	}
	spans, err := readSpans(ctx, s, graph)
	if err != nil {
		return nil, err
	}
	t := &tracer{git: repository, graph: graph, spans: spans, gone: map[string][]span{}}
	for _, s := range lists.Filter(spans, span.gone) {
		t.gone[s.pkg.Change.Journal] = append(t.gone[s.pkg.Change.Journal], s)
	}
	return t, nil
}

// trace returns the packages that a commit's change to a file belongs to, and how that is known.
func (t *tracer) trace(ctx context.Context, b git.Blamed) ([]span, string, error) {
	descendants := t.graph.Descendants(b.Commit)
	if len(t.gone) > 0 {
		// A squash that was merged into someone's branch lies in their span too, so this comes first.
		if found, err := t.squashed(ctx, b); err != nil || len(found) > 0 {
			return found, Squash, err
		}
	}
	if found, ok := t.recorded(b, descendants); ok {
		return []span{found}, Recorded, nil
	}
	found, err := t.rebased(ctx, b, descendants)
	return found, Rebase, err
}

// recorded picks the span that contains the commit most surely and, of equals, the one that was verified first.
func (t *tracer) recorded(b git.Blamed, descendants map[string]bool) (best span, found bool) {
	surest := 0
	for _, s := range t.spans {
		sure := t.certainty(s, b, descendants)
		if sure > surest || (sure > 0 && sure == surest && s.verified.Before(best.verified)) {
			best = s
			surest = sure
		}
	}
	return best, surest > 0
}

// certainty is 0 if the commit is not the span's, and higher the less that could be chance.
func (t *tracer) certainty(s span, b git.Blamed, descendants map[string]bool) int {
	contains := func(commit string) bool {
		_, ok := descendants[commit]
		return ok
	}
	parents := t.graph.Parents[s.merged]
	merge := !s.inPlace && len(parents) == 2 && parents[1] == s.tip
	switch {
	case merge && b.Commit == s.merged:
		// What `generate` wrote.
		return 4
	case !s.mayChange(b.File) || contains(s.start):
		return 0
	case s.tip == "":
		// Its branch was squashed by hand, and `merge` then found the work at HEAD.
		if b.Commit == s.merged || (descendants[s.merged] && s.start != "" && s.pkg.Claims(b.File)) {
			return 1
		}
	case !contains(s.tip):
	case merge:
		if !contains(parents[0]) {
			return 4
		}
	case s.start == "" && b.Commit != s.tip:
		// Without a start, as in the original's logs, only the verified commit is known to be its own.
	case s.pkg.Claims(b.File):
		return 3
	case descendants[s.tip]:
		// A package that owns nothing does not get what was merged into its branch from elsewhere.
		return 2
	}
	return 0
}

// ended returns the gone packages whose `done` is among the lines, by the commit that added each.
func (t *tracer) ended(lines []git.Line) map[string][]span {
	ends := map[string][]span{}
	for _, line := range lines {
		if !line.Added || !strings.Contains(line.Text, store.Done) {
			continue
		}
		event, ok := journal.EventIn(line.Text)
		if !ok || !event.In(store.StateDone) || event.From == store.Done {
			continue
		}
		for _, s := range t.gone[path.Base(line.File)] {
			if strings.EqualFold(s.pkg.ID, event.Package) {
				ends[line.Commit] = append(ends[line.Commit], s)
			}
		}
	}
	return ends
}

func (t *tracer) squashed(ctx context.Context, b git.Blamed) ([]span, error) {
	lines, err := t.git.ChangedLines(ctx, "show", "--diff-merges=off", b.Commit, "--", project.JournalDir)
	return owners(t.ended(lines)[b.Commit], b.File), err
}

// owners returns the spans that own the file or, if none does, those that may change anything.
func owners(spans []span, file string) []span {
	claimed := slices.ContainsFunc(spans, func(s span) bool { return s.pkg.Claims(file) })
	return slices.DeleteFunc(spans, func(s span) bool { return !s.mayChange(file) || claimed != s.pkg.Claims(file) })
}

// rebased relies on a rebase keeping each commit's author and date. The same author must have committed the
// package's end later on, in a commit without code: one with code is a squash, and has all the work itself.
func (t *tracer) rebased(ctx context.Context, b git.Blamed, descendants map[string]bool) ([]span, error) {
	var found []span
	for _, s := range t.spans {
		_, beforeStart := descendants[s.start]
		inHand := !b.Authored.Before(s.claimed.Truncate(time.Second)) && !b.Authored.After(s.verified)
		if !s.gone() || beforeStart || !s.mayChange(b.File) || !inHand {
			continue
		}
		ended, err := t.endedAfter(ctx, s, b, descendants)
		if err != nil {
			return nil, err
		}
		if ended {
			found = append(found, s)
		}
	}
	return owners(found, b.File), nil
}

// endedAfter reports whether the commit's author later committed the package's end, and no code with it.
func (t *tracer) endedAfter(ctx context.Context, s span, b git.Blamed, descendants map[string]bool) (bool, error) {
	lines, err := t.git.ChangedLines(ctx, "log", "--fixed-strings", "--author=<"+b.Email+">",
		"HEAD", "^"+b.Commit, "--", workspace.JournalFile(s.pkg.Change))
	if err != nil {
		return false, err
	}
	for commit, spans := range t.ended(lines) {
		_, later := descendants[commit]
		if !later || !slices.ContainsFunc(spans, func(other span) bool { return other.pkg.ID == s.pkg.ID }) {
			continue
		}
		paths, err := t.git.Changed(ctx, commit+"^", commit)
		if err != nil {
			return false, err
		}
		if !slices.ContainsFunc(paths, func(file string) bool { return !strings.HasPrefix(file, project.Dir+"/") }) {
			return true, nil
		}
	}
	return false, nil
}
