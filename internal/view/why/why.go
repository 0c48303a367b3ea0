// Package why finds the change, the package and the evidence behind lines of code, from git's blame and
// the commits that the store recorded.
package why

import (
	"context"
	"path"
	"slices"

	"dotclaude/internal/project"
	"dotclaude/internal/spec/workspace"
	"dotclaude/internal/sys/git"
	"dotclaude/internal/sys/lists"
	"dotclaude/internal/text/cmdline"
	"dotclaude/internal/view"
	"dotclaude/store"
)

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
	view.Work
	// Unconfirmed says that its verified commit is not known to have had the lines. Work then has no evidence.
	Unconfirmed bool `json:"unconfirmed,omitempty"`
	// Generated says why it is unconfirmed: its merge wrote the lines, by `generate` or by rebuilding a shared path.
	Generated    bool          `json:"generated,omitempty"`
	Requirements []Requirement `json:"requirements"`
}

// Requirement has the text that the package was planned for.
type Requirement struct {
	view.Requirement
	Action string `json:"action"`
	// Since names the archived changes that have amended or removed it after this one.
	Since []string `json:"since,omitempty"`
}

// Ask answers the question about the checkout that the command runs in.
func Ask(ctx context.Context, w *workspace.Workspace, q Question) (Answer, error) {
	repository := git.In(w.Project.Here.Root)
	file, err := relativeFile(repository.Dir, q.File)
	if err != nil {
		return Answer{}, err
	}
	answer := Answer{File: file, Origins: []*Origin{}}
	found, err := blame(ctx, repository, file, q.First, q.Last)
	if err != nil || len(found.lines) == 0 {
		return answer, err
	}
	answer.Origins, err = originsOf(ctx, w, repository, file, found)
	if err != nil {
		return answer, err
	}
	answer.Warnings, err = warnings(ctx, w, repository)
	if path.Dir(file) == project.SpecsDir {
		answer.Warnings = append(answer.Warnings, "an archive writes the living specs, and no package does; "+
			"for the changes behind a requirement, run: "+cmdline.Spec("history", "<REQ-n>"))
	}
	return answer, err
}

func (o *Origin) addLine(line int) {
	if last := len(o.Lines) - 1; last >= 0 && o.Lines[last][1] == line-1 {
		o.Lines[last][1] = line
		return
	}
	o.Lines = append(o.Lines, [2]int{line, line})
}

// describe shows a package with the evidence of the credited round, or with none if that is not confirmed.
// requirements are those of its change.
func describe(
	ctx context.Context, w *workspace.Workspace, credited credit, requirements []store.Requirement,
) (Package, error) {
	pkg := credited.Package
	change := pkg.Change
	events := credited.events
	if credited.ReopenedAt > 0 {
		events = lists.Filter(events, func(e store.Event) bool { return e.Seq < credited.ReopenedAt })
	}
	work, err := view.ReadWork(ctx, w, pkg, events)
	if err != nil {
		return Package{}, err
	}
	// The reviews from before a reopen did not see this round's lines.
	earlier := lists.Filter(events, func(e store.Event) bool { return e.Seq < credited.Claim.Seq })
	work.Reviews = lists.Filter(work.Reviews, func(r view.Review) bool {
		return !slices.ContainsFunc(earlier, func(e store.Event) bool {
			return e.Verdict == r.Verdict && e.At == r.At && e.SHA == r.Commit
		})
	})
	described := Package{Change: change.ID, ChangeState: change.State, Work: work, Requirements: []Requirement{}}
	if credited.verdict != yes {
		described.Generated = credited.verdict == generated
		described.Unconfirmed = true
		described.Work = view.WorkOf(pkg, nil)
	}
	for _, r := range requirements {
		if !slices.Contains(pkg.Satisfies, r.ID()) {
			continue
		}
		since, err := view.AmendedSince(ctx, w, change, r.Number)
		if err != nil {
			return Package{}, err
		}
		// The change may have reworded it after this package was done.
		if text, err := w.Store.Text(ctx, pkg.Covers[r.ID()]); err == nil {
			r.Text = text
		}
		requirement := Requirement{Requirement: view.RequirementOf(r), Action: r.Action(), Since: since}
		described.Requirements = append(described.Requirements, requirement)
	}
	return described, nil
}

// warnings names what could make the answer wrong.
func warnings(ctx context.Context, w *workspace.Workspace, repository git.Git) ([]string, error) {
	var found []string
	if repository.IsShallow(ctx) {
		found = append(found,
			"this clone is shallow, so blame gives all older lines to its first commit; run: git fetch --unshallow")
	}
	lags, err := w.Lags(ctx)
	if lags {
		found = append(found, "the journals hold events that the store lacks; run `dotclaude sync`, and ask again")
	}
	return found, err
}
