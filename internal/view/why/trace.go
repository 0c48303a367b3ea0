package why

import (
	"cmp"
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
	"dotclaude/internal/text/actor"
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

// tracer ties the commits of one file's lines to packages.
type tracer struct {
	git      git.Git
	graph    *git.Graph
	ancestry *git.Ancestry
	// around has the spans that may contain each of the commits, in the order in which they were read.
	around map[string][]*span
	// periods has when each gone span was in hand, in that order too.
	periods []period
	// gone has the spans whose commits are gone, by the id of their merge.
	gone map[string]span
	// squashes has the gone spans that each of the commits ended.
	squashes map[string][]span
	// ends has the commit in which an author ended a gone span, by the id of its merge and the author's address.
	ends map[[2]string]string
}

// period is the time from a span's claim to its verify.
type period struct {
	span     *span
	from, to time.Time
}

// tie is a span that a commit may belong to. end is the commit by which all of its work was there.
type tie struct {
	span
	via, end string
}

func newTracer(ctx context.Context, g git.Git, graph *git.Graph, spans []span, lines []git.Blamed) (*tracer, error) {
	commits := lists.Map(lines, func(b git.Blamed) string { return b.Commit })
	slices.Sort(commits)
	commits = slices.Compact(commits)
	t := &tracer{
		git: g, graph: graph, ancestry: graph.Ancestry(commits), around: map[string][]*span{},
		gone: map[string]span{}, squashes: map[string][]span{}, ends: map[[2]string]string{},
	}
	for i := range spans {
		t.add(&spans[i])
	}
	if len(t.gone) == 0 {
		return t, nil
	}
	const commitsPerCommand = 500
	for some := range slices.Chunk(commits, commitsPerCommand) {
		args := slices.Concat([]string{"--diff-merges=off"}, some, []string{"--", project.JournalDir})
		lines, err := g.ChangedLines(ctx, "show", args...)
		if err != nil {
			return nil, err
		}
		t.addEnded(t.squashes, lines)
	}
	return t, nil
}

// add files a span under the commits for which its certainty can be above 0.
func (t *tracer) add(s *span) {
	commits := t.ancestry.Between(s.start, cmp.Or(s.tip, s.merged))
	if s.merged != "" && !slices.Contains(commits, s.merged) {
		commits = append(commits, s.merged)
	}
	for _, commit := range commits {
		t.around[commit] = append(t.around[commit], s)
	}
	if s.gone() {
		t.gone[s.Merge.ID] = *s
		claimed := s.Claim.Time().Truncate(time.Second)
		t.periods = append(t.periods, period{span: s, from: claimed, to: s.Verified.Time()})
	}
}

// trace returns the packages that a commit's change to a file may belong to.
func (t *tracer) trace(ctx context.Context, b git.Blamed) ([]tie, error) {
	// A squash that was merged into someone's branch lies in their span too, so this comes first.
	squashed := lists.Map(t.squashes[b.Commit], func(s span) tie { return tie{span: s, via: Squash, end: b.Commit} })
	if found := owners(squashed, b); len(found) > 0 {
		return found, nil
	}
	if s, found := t.recorded(b); found {
		if foreign, err := t.bySomeoneElse(ctx, s, b); err != nil || foreign {
			return nil, err
		}
		return []tie{{span: s, via: Recorded, end: s.merged}}, nil
	}
	return t.rebased(ctx, b)
}

// recorded picks the span that contains the commit most surely and, of equals, the one that was verified first.
func (t *tracer) recorded(b git.Blamed) (best span, found bool) {
	surest := 0
	for _, s := range t.around[b.Commit] {
		sure := t.certainty(*s, b)
		if sure > surest || (sure > 0 && sure == surest && s.Verified.Time().Before(best.Verified.Time())) {
			best = *s
			surest = sure
		}
	}
	return best, surest > 0
}

// certainty is 0 if the commit is not the span's, and higher the less that could be chance.
func (t *tracer) certainty(s span, b git.Blamed) int {
	contains := func(commit string) bool { return t.ancestry.Contains(commit, b.Commit) }
	parents := t.graph.Parents[s.merged]
	merge := !s.Verified.InPlace && len(parents) == 2 && parents[1] == s.tip
	switch {
	case b.Commit == s.merged && (merge || s.generated(b.File)):
		// What `generate` wrote.
		return 4
	case contains(s.start) || !s.mayHaveMade(b):
		return 0
	case s.tip == "":
		// Its branch was squashed by hand, and `merge` then found the work at HEAD.
		claimed := s.Package.Claims(b.File) || s.lists(b.File)
		if b.Commit == s.merged || (t.ancestry.LeadsTo(s.merged, b.Commit) && s.start != "" && claimed) {
			return 1
		}
	case !contains(s.tip):
	case merge:
		if !contains(parents[0]) {
			return 4
		}
	case s.start == "" && b.Commit != s.tip:
		// Without a start, as in the original's logs, only the verified commit is known to be its own.
	case s.Package.Claims(b.File):
		return 3
	case t.ancestry.LeadsTo(s.tip, b.Commit):
		// A package that owns nothing does not get what was merged into its branch from elsewhere.
		return 2
	}
	return 0
}

// bySomeoneElse is for the first release, which did not record what a pull brought. Where the implementer's name is
// that of an author of the span's commits, the other authors' are not the package's.
func (t *tracer) bySomeoneElse(ctx context.Context, s span, b git.Blamed) (bool, error) {
	isImplementer := func(name string) bool {
		return actor.SamePerson(name, s.Claim.Actor) || actor.SamePerson(name, s.Verified.Actor)
	}
	if s.Verified.After != "" || !s.Verified.InPlace || s.start == "" || s.tip == "" || isImplementer(b.Author) {
		return false, nil
	}
	authors, err := t.git.Lines(ctx, "rev-list", "--no-commit-header", "--format=%aN", s.tip, "^"+s.start, "--")
	return slices.ContainsFunc(authors, isImplementer), err
}

// addEnded adds the gone spans whose `done` is among the lines, under the commit that added each.
func (t *tracer) addEnded(ends map[string][]span, lines []git.Line) {
	for _, line := range lines {
		if !line.Added || !strings.Contains(line.Text, store.Done) {
			continue
		}
		event, _ := journal.EventIn(line.Text)
		if s, found := t.gone[event.ID]; found && s.Package.Change.Journal == path.Base(line.File) {
			ends[line.Commit] = append(ends[line.Commit], s)
		}
	}
}

// owners returns the ties that edited or own the file or, if none does, those that may change anything.
func owners(ties []tie, b git.Blamed) []tie {
	ties = lists.Filter(ties, func(t tie) bool { return t.mayHaveMade(b) })
	sure := lists.Filter(ties, func(t tie) bool { return t.lists(b.File) || t.Package.Claims(b.File) })
	if len(sure) > 0 {
		return sure
	}
	return ties
}

// rebased relies on a rebase keeping each commit's author and date. The same author must have committed the
// package's end later on.
func (t *tracer) rebased(ctx context.Context, b git.Blamed) ([]tie, error) {
	var found []tie
	for _, p := range t.periods {
		if b.Authored.Before(p.from) || b.Authored.After(p.to) {
			continue
		}
		s := *p.span
		if t.ancestry.Contains(s.start, b.Commit) || !s.mayHaveMade(b) {
			continue
		}
		end, err := t.endBy(ctx, s, b.Email)
		if err != nil {
			return nil, err
		}
		if t.ancestry.Contains(end, b.Commit) {
			found = append(found, tie{span: s, via: Rebase, end: end})
		}
	}
	return owners(found, b), nil
}

// endBy returns the author's commit of the span's end, or "". It must have no code: one with code is a squash, and
// has all the work itself.
func (t *tracer) endBy(ctx context.Context, s span, email string) (string, error) {
	key := [2]string{s.Merge.ID, email}
	if end, known := t.ends[key]; known {
		return end, nil
	}
	t.ends[key] = ""
	lines, err := t.git.ChangedLines(ctx, "log", "--fixed-strings", "--author=<"+email+">",
		s.since("HEAD"), "--", workspace.JournalFile(s.Package.Change))
	if err != nil {
		return "", err
	}
	ends := map[string][]span{}
	t.addEnded(ends, lines)
	for commit, spans := range ends {
		isThis := func(other span) bool { return other.Merge.ID == s.Merge.ID }
		if len(t.graph.Parents[commit]) == 0 || !slices.ContainsFunc(spans, isThis) {
			continue
		}
		paths, err := t.git.Changed(ctx, commit+"^", commit)
		if err != nil {
			return "", err
		}
		if !slices.ContainsFunc(paths, project.IsCode) {
			t.ends[key] = commit
		}
	}
	return t.ends[key], nil
}

// since names the history of a commit, without what was there at the span's start.
func (s span) since(commit string) string {
	if s.start == "" {
		return commit
	}
	return s.start + ".." + commit
}
