package why

import (
	"cmp"
	"context"
	"encoding/json"
	"path"
	"slices"
	"strings"
	"time"

	"dotclaude/internal/project"
	"dotclaude/internal/spec/journal"
	"dotclaude/internal/sys/git"
	"dotclaude/store"
	"dotclaude/store/db"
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

// span is the commits that one package's events name. Those that HEAD's history lacks are empty.
type span struct {
	change             int64
	journal, id        string
	brief              store.Brief
	start, tip, merged string
	inPlace, done      bool

	claimed, verified time.Time
}

func (s span) mayChange(file string) bool { return len(s.brief.Owns) == 0 || s.brief.Claims(file) }

// gone reports whether the package is done, and its commits were squashed or rebased away.
func (s span) gone() bool { return s.done && s.tip == "" && s.merged == "" }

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
	var rows []db.PackageCommitsRow
	err = s.View(ctx, func(q *db.Queries) (err error) {
		rows, err = q.PackageCommits(ctx)
		return err
	})
	t := &tracer{git: repository, graph: graph, gone: map[string][]span{}}
	for i, row := range rows {
		at := store.Event{At: row.At}.Time()
		if i == 0 || row.Change != rows[i-1].Change || row.Package != rows[i-1].Package {
			t.spans = append(t.spans, span{change: row.Change, journal: row.Journal, id: row.Package, claimed: at})
			_ = json.Unmarshal([]byte(row.Owns), &t.spans[len(t.spans)-1].brief.Owns) // the store wrote it
		}
		s := &t.spans[len(t.spans)-1]
		if row.Start != "" {
			s.start = graph.Resolve(row.Start)
		}
		switch row.State {
		case store.Verified:
			s.tip, s.inPlace, s.verified = graph.Resolve(row.Sha), row.InPlace, at
		case store.Done:
			s.tip, s.merged, s.done = cmp.Or(graph.Resolve(row.Sha), s.tip), graph.Resolve(row.Merged), true
		}
	}
	for _, s := range t.spans {
		if s.gone() {
			t.gone[s.journal] = append(t.gone[s.journal], s)
		}
	}
	return t, err
}

// trace returns the packages that a commit's change to a file belongs to, and how that is known.
func (t *tracer) trace(ctx context.Context, b git.Blamed) ([]span, string, error) {
	holders := t.graph.Holders(b.Commit)
	if len(t.gone) > 0 {
		// A squash that was merged into someone's branch lies in their span too, so this comes first.
		if found, err := t.squashed(ctx, b); err != nil || len(found) > 0 {
			return found, Squash, err
		}
	}
	if found, ok := t.recorded(b, holders); ok {
		return []span{found}, Recorded, nil
	}
	found, err := t.rebased(ctx, b, holders)
	return found, Rebase, err
}

// recorded picks the span that holds the commit most surely and, of equals, the one that was verified first.
func (t *tracer) recorded(b git.Blamed, holders map[string]bool) (best span, found bool) {
	surest := 0
	for _, s := range t.spans {
		if sure := t.certainty(s, b, holders); sure > surest || (sure > 0 && sure == surest && s.verified.Before(best.verified)) {
			best, surest = s, sure
		}
	}
	return best, surest > 0
}

// certainty is 0 if the commit is not the span's, and higher the less that could be chance.
func (t *tracer) certainty(s span, b git.Blamed, holders map[string]bool) int {
	holds := func(commit string) bool { _, ok := holders[commit]; return ok }
	parents := t.graph.Parents[s.merged]
	merge := !s.inPlace && len(parents) == 2 && parents[1] == s.tip
	switch {
	case merge && b.Commit == s.merged:
		// What `generate` wrote.
		return 4
	case !s.mayChange(b.File) || holds(s.start):
		return 0
	case s.tip == "":
		// Its branch was squashed by hand, and `merge` then found the work at HEAD.
		if b.Commit == s.merged || (holders[s.merged] && s.start != "" && s.brief.Claims(b.File)) {
			return 1
		}
	case !holds(s.tip):
	case merge:
		if !holds(parents[0]) {
			return 4
		}
	case s.start == "" && b.Commit != s.tip:
		// Without a start, as in the original's logs, only the verified commit is known to be its own.
	case s.brief.Claims(b.File):
		return 3
	case holders[s.tip]:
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
		if !ok || event.State != store.Done || event.From == store.Done {
			continue
		}
		for _, s := range t.gone[path.Base(line.File)] {
			if strings.EqualFold(s.id, event.Package) {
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
	claimed := slices.ContainsFunc(spans, func(s span) bool { return s.brief.Claims(file) })
	return slices.DeleteFunc(spans, func(s span) bool { return !s.mayChange(file) || claimed != s.brief.Claims(file) })
}

// rebased relies on a rebase keeping each commit's author and date. The same author must have committed the
// package's end later on, in a commit without code: one with code is a squash, and holds all the work itself.
func (t *tracer) rebased(ctx context.Context, b git.Blamed, holders map[string]bool) ([]span, error) {
	var found []span
	for _, s := range t.spans {
		_, before := holders[s.start]
		if !s.gone() || before || !s.mayChange(b.File) || b.Authored.Before(s.claimed.Truncate(time.Second)) || b.Authored.After(s.verified) {
			continue
		}
		lines, err := t.git.ChangedLines(ctx, "log", "--fixed-strings", "--author=<"+b.Email+">", "HEAD", "^"+b.Commit, "--", project.JournalDir+"/"+s.journal)
		if err != nil {
			return nil, err
		}
		for commit, spans := range t.ended(lines) {
			if _, later := holders[commit]; !later || !slices.ContainsFunc(spans, func(other span) bool { return other.id == s.id }) {
				continue
			}
			paths, err := t.git.Changed(ctx, commit+"^", commit)
			if err != nil {
				return nil, err
			}
			if !slices.ContainsFunc(paths, func(file string) bool { return !strings.HasPrefix(file, project.Dir+"/") }) {
				found = append(found, s)
			}
		}
	}
	return owners(found, b.File), nil
}
