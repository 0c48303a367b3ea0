package why

import (
	"context"
	"fmt"
	"slices"

	"dotclaude/internal/spec/workspace"
	"dotclaude/internal/sys/git"
	"dotclaude/internal/sys/lists"
	"dotclaude/store"
)

// credit is a package that a line came from, or may have.
type credit struct {
	tie
	verdict verdict
}

// addCredit names a package once, with the surest of its rounds. They come oldest first, and of two that are as
// sure, the first wrote the line.
func addCredit(credits []credit, added credit) []credit {
	at := slices.IndexFunc(credits, func(c credit) bool { return c.Package.Key == added.Package.Key })
	if at < 0 {
		return append(credits, added)
	}
	if added.verdict > credits[at].verdict {
		credits[at] = added
	}
	return credits
}

// originsOf groups the lines. Those with the same credits share an origin.
func originsOf(
	ctx context.Context, w *workspace.Workspace, repository git.Git, file string, lines []git.Blamed,
) ([]*Origin, error) {
	credits, err := creditsOf(ctx, repository, w.Store, file, lines)
	if err != nil {
		return nil, err
	}
	var origins []*Origin
	byKey := map[string]*Origin{}
	for _, b := range lines {
		key := fmt.Sprintln(b.Commit != "")
		for _, c := range credits[b.Line] {
			key += fmt.Sprintln(c.Package.Key, c.via, c.verdict)
			if c.verdict == yes { // only evidence tells a package's rounds apart
				key += fmt.Sprintln(c.ReopenedAt)
			}
		}
		if byKey[key] == nil {
			byKey[key], err = newOrigin(ctx, w, credits[b.Line])
			if err != nil {
				return nil, err
			}
			origins = append(origins, byKey[key])
		}
		byKey[key].addLine(b.Line)
		byKey[key].addCommit(b)
	}
	return origins, nil
}

// creditsOf returns the credits of each line, by its number.
func creditsOf(
	ctx context.Context, repository git.Git, s *store.Store, file string, lines []git.Blamed,
) (map[int][]credit, error) {
	lines = lists.Filter(lines, func(b git.Blamed) bool { return b.Commit != "" })
	credits := map[int][]credit{}
	if len(lines) == 0 {
		return credits, nil
	}
	commits := lists.Map(lines, func(b git.Blamed) string { return b.Commit })
	slices.Sort(commits)
	tracer, err := newTracer(ctx, repository, s, file, slices.Compact(commits))
	if err != nil {
		return nil, err
	}
	confirmer := newConfirmer(repository)
	traced := map[[2]string][]tie{}
	for _, b := range lines {
		source := [2]string{b.Commit, b.File}
		if _, known := traced[source]; !known {
			traced[source], err = tracer.trace(ctx, b)
			if err != nil {
				return nil, err
			}
		}
		for _, t := range traced[source] {
			made, err := confirmer.confirm(ctx, t, traced[source], b)
			if err != nil {
				return nil, err
			}
			if made != no {
				credits[b.Line] = addCredit(credits[b.Line], credit{tie: t, verdict: made})
			}
		}
	}
	return credits, nil
}

func newOrigin(ctx context.Context, w *workspace.Workspace, credits []credit) (*Origin, error) {
	origin := &Origin{Commits: []Commit{}, Packages: []Package{}}
	for _, c := range credits {
		pkg, err := describe(ctx, w, c)
		if err != nil {
			return nil, err
		}
		origin.Via = c.via
		origin.Packages = append(origin.Packages, pkg)
	}
	return origin, nil
}

func (o *Origin) addCommit(b git.Blamed) {
	if b.Commit == "" || slices.ContainsFunc(o.Commits, func(c Commit) bool { return c.ID == b.Commit }) {
		return
	}
	commit := Commit{ID: b.Commit, Author: b.Author, At: b.Authored.Format(store.TimeFormat), Summary: b.Summary}
	o.Commits = append(o.Commits, commit)
}
