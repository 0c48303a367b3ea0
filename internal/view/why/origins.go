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
	ctx context.Context, w *workspace.Workspace, repository git.Git, file string, found blamed,
) ([]*Origin, error) {
	credits, err := creditsOf(ctx, repository, w.Store, file, found)
	if err != nil {
		return nil, err
	}
	var origins []*Origin
	byKey := map[string]*Origin{}
	requirements := map[int64][]store.Requirement{}
	listed := map[[2]string]bool{}
	for _, b := range found.lines {
		key := fmt.Sprintln(b.Commit != "")
		for _, c := range credits[b.Line] {
			key += fmt.Sprintln(c.Package.Key, c.via, c.verdict)
			if c.verdict == yes { // only evidence tells a package's rounds apart
				key += fmt.Sprintln(c.ReopenedAt)
			}
		}
		if byKey[key] == nil {
			byKey[key], err = newOrigin(ctx, w, credits[b.Line], requirements)
			if err != nil {
				return nil, err
			}
			origins = append(origins, byKey[key])
		}
		byKey[key].addLine(b.Line)
		if commit := [2]string{key, b.Commit}; b.Commit != "" && !listed[commit] {
			listed[commit] = true
			byKey[key].addCommit(b)
		}
	}
	return origins, nil
}

// creditsOf returns the credits of each line, by its number.
func creditsOf(
	ctx context.Context, repository git.Git, s *store.Store, file string, found blamed,
) (map[int][]credit, error) {
	lines := lists.Filter(found.lines, func(b git.Blamed) bool { return b.Commit != "" })
	credits := map[int][]credit{}
	if len(lines) == 0 {
		return credits, nil
	}
	spans, err := readSpans(ctx, s, found.graph, file, lines)
	if err != nil || len(spans) == 0 {
		return credits, err
	}
	tracer, err := newTracer(ctx, repository, found.graph, spans, lines)
	if err != nil {
		return nil, err
	}
	traced := map[[2]string][]tie{}
	for _, b := range lines {
		source := [2]string{b.Commit, b.File}
		if _, known := traced[source]; !known {
			traced[source], err = tracer.trace(ctx, b)
			if err != nil {
				return nil, err
			}
		}
	}
	tiesOf := func(b git.Blamed) []tie { return traced[[2]string{b.Commit, b.File}] }
	confirmer := newConfirmer(repository)
	if err := confirmer.readAhead(ctx, lines, tiesOf); err != nil {
		return nil, err
	}
	for _, b := range lines {
		for _, t := range tiesOf(b) {
			made, err := confirmer.confirm(ctx, t, tiesOf(b), b)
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

// newOrigin describes the credits. requirements keeps those of each change that was read, by its key.
func newOrigin(
	ctx context.Context, w *workspace.Workspace, credits []credit, requirements map[int64][]store.Requirement,
) (*Origin, error) {
	origin := &Origin{Commits: []Commit{}, Packages: []Package{}}
	for _, c := range credits {
		change := c.Package.Change
		if _, known := requirements[change.Key]; !known {
			read, err := w.Store.Requirements(ctx, change)
			if err != nil {
				return nil, err
			}
			requirements[change.Key] = read
		}
		pkg, err := describe(ctx, w, c, requirements[change.Key])
		if err != nil {
			return nil, err
		}
		origin.Via = c.via
		origin.Packages = append(origin.Packages, pkg)
	}
	return origin, nil
}

func (o *Origin) addCommit(b git.Blamed) {
	commit := Commit{ID: b.Commit, Author: b.Author, At: b.Authored.Format(store.TimeFormat), Summary: b.Summary}
	o.Commits = append(o.Commits, commit)
}
