// Package why finds the change, the package and the evidence behind lines of code, from git's blame and
// the commits that the store recorded.
package why

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"dotclaude/internal/flow"
	"dotclaude/internal/sys/git"
	"dotclaude/store"
)

// Question is a file, relative to the checkout, and the lines from First to Last. With no First it is all of them.
type Question struct {
	File        string
	First, Last int
}

// Answer groups the lines by where they came from, in the order of each group's first line.
type Answer struct {
	File     string    `json:"file"`
	Origins  []*Origin `json:"origins"`
	Warnings []string  `json:"warnings,omitempty"`
}

// Origin is lines that came from the same work. Without Packages they came from no change, and without
// Commits they are not committed.
type Origin struct {
	// Lines are ranges, each a first and a last line.
	Lines   [][2]int `json:"lines"`
	Commits []Commit `json:"commits"`
	// Via is Recorded, Squash or Rebase.
	Via string `json:"via,omitempty"`
	// Packages has more than one where a squash hides which of them wrote the lines.
	Packages []Package `json:"packages"`
}

// Commit is one that blame names.
type Commit struct {
	ID      string `json:"id"`
	Author  string `json:"author"`
	At      string `json:"at"`
	Summary string `json:"summary"`
}

// Package is a package with its change, its evidence and the requirements that it satisfies.
type Package struct {
	Change      string `json:"change"`
	ChangeState string `json:"change_state"`
	flow.Work
	Requirements []Requirement `json:"requirements"`
}

// Requirement has the text that the package was planned for.
type Requirement struct {
	flow.RequirementView
	Action string `json:"action"`
	// Since names the archived changes that have amended or removed it after this one.
	Since []string `json:"since,omitempty"`
}

// Ask answers the question about the checkout that the command runs in.
func Ask(ctx context.Context, f *flow.Flow, q Question) (Answer, error) {
	repository := git.In(f.Project.Here.Root)
	answer := Answer{File: q.File, Origins: []*Origin{}}
	lines, err := blame(ctx, repository, q)
	if err != nil || len(lines) == 0 {
		return answer, err
	}
	var t *tracer
	if slices.ContainsFunc(lines, func(b git.Blamed) bool { return b.Commit != "" }) {
		if t, err = newTracer(ctx, repository, f.Store); err != nil {
			return answer, err
		}
	}
	byCommit, byWork := map[string]*Origin{"": {Commits: []Commit{}, Packages: []Package{}}}, map[string]*Origin{}
	for _, b := range lines {
		if byCommit[b.Commit] == nil {
			if byCommit[b.Commit], err = originOf(ctx, f, t, b, byWork); err != nil {
				return answer, err
			}
		}
		origin := byCommit[b.Commit]
		switch n := len(origin.Lines); {
		case n > 0 && origin.Lines[n-1][1] == b.Line-1:
			origin.Lines[n-1][1] = b.Line
		case n == 0:
			answer.Origins = append(answer.Origins, origin)
			fallthrough
		default:
			origin.Lines = append(origin.Lines, [2]int{b.Line, b.Line})
		}
	}
	answer.Warnings, err = doubts(ctx, f, repository, byWork[""] != nil)
	return answer, err
}

func blame(ctx context.Context, repository git.Git, q Question) ([]git.Blamed, error) {
	data, err := os.ReadFile(filepath.Join(repository.Dir, q.File))
	if err != nil {
		return nil, fmt.Errorf("name a file of this checkout: %w", err)
	}
	count := len(slices.Collect(strings.Lines(string(data))))
	if q.First > count {
		return nil, fmt.Errorf("%s has no line %d: its last is %d", q.File, q.First, count)
	}
	head, err := repository.Commit(ctx, "HEAD")
	if err != nil {
		return nil, err
	}
	known, err := repository.Paths(ctx, "ls-files", "-z", "--", q.File)
	if err != nil {
		return nil, err
	}
	if head != "" && len(known) > 0 {
		return repository.Blame(ctx, q.File, q.First, min(q.Last, count))
	}
	var lines []git.Blamed
	for line := max(q.First, 1); line <= min(cmp.Or(q.Last, count), count); line++ {
		lines = append(lines, git.Blamed{Line: line})
	}
	return lines, nil
}

// originOf returns the origin of a commit. Commits of the same packages share one.
func originOf(ctx context.Context, f *flow.Flow, t *tracer, b git.Blamed, byWork map[string]*Origin) (*Origin, error) {
	spans, via, err := t.trace(ctx, b)
	if err != nil {
		return nil, err
	}
	key := ""
	for _, s := range spans {
		key += s.journal + "/" + s.id + " " + via + " "
	}
	if byWork[key] == nil {
		byWork[key] = &Origin{Packages: []Package{}}
		for _, s := range spans {
			pkg, err := describe(ctx, f, s)
			if err != nil {
				return nil, err
			}
			byWork[key].Via, byWork[key].Packages = via, append(byWork[key].Packages, pkg)
		}
	}
	byWork[key].Commits = append(byWork[key].Commits, Commit{ID: b.Commit, Author: b.Author, At: b.Authored.Format(store.TimeFormat), Summary: b.Summary})
	return byWork[key], nil
}

func describe(ctx context.Context, f *flow.Flow, s span) (Package, error) {
	change, err := f.Store.Reread(ctx, store.Change{Key: s.change})
	if err != nil {
		return Package{}, err
	}
	pkg, pkgErr := f.Store.Package(ctx, change, s.id)
	events, eventsErr := f.Store.PackageEvents(ctx, pkg)
	requirements, err := f.Store.Requirements(ctx, change)
	if err := cmp.Or(pkgErr, eventsErr, err); err != nil {
		return Package{}, err
	}
	described := Package{Change: change.ID, ChangeState: change.State, Work: flow.WorkOf(pkg, events), Requirements: []Requirement{}}
	for _, r := range requirements {
		if !slices.Contains(pkg.Satisfies, r.ID()) {
			continue
		}
		view := Requirement{RequirementView: flow.RequirementView{ID: r.ID(), Capability: r.Capability, Name: r.Name, Text: r.Text}, Action: r.Action()}
		if view.Since, err = f.AmendedSince(ctx, change, r.Number); err != nil {
			return described, err
		}
		// The change may have reworded it after this package was done.
		if text, err := f.Store.Text(ctx, pkg.Covers[r.ID()]); err == nil {
			view.Text = text
		}
		described.Requirements = append(described.Requirements, view)
	}
	return described, nil
}

// doubts names what could make the answer wrong. A store that lags only matters for lines that seem to come from no change.
func doubts(ctx context.Context, f *flow.Flow, repository git.Git, unexplained bool) (warnings []string, err error) {
	if shallow, _ := repository.Run(ctx, "rev-parse", "--is-shallow-repository"); shallow == "true" {
		warnings = append(warnings, "this clone is shallow, so blame gives all older lines to its first commit; run: git fetch --unshallow")
	}
	if !unexplained {
		return warnings, nil
	}
	unknown, err := f.UnknownJournals(ctx)
	if err != nil {
		return nil, err
	}
	changes, err := f.Store.Changes(ctx)
	behind := len(unknown) > 0 || slices.ContainsFunc(changes, func(change store.Change) bool {
		if !change.Open() {
			return false
		}
		state, _ := f.JournalState(ctx, change) // only a hint depends on it
		return state.Ahead != ""
	})
	if behind {
		warnings = append(warnings, "the journals hold events that the store lacks; run `dotclaude sync`, and ask again")
	}
	return warnings, err
}
