// Package view has the reads of the workflow. Each returns a value that a front end renders as text, JSON or a page.
// The larger reads have packages of their own below this one.
package view

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"dotclaude/internal/spec/workspace"
	"dotclaude/internal/sys/lists"
	"dotclaude/internal/team"
	"dotclaude/internal/text/natural"
	"dotclaude/internal/view/steps"
	"dotclaude/store"
)

// Summary is one package in a list.
type Summary struct {
	ID     string      `json:"id"`
	State  store.State `json:"state"`
	Title  string      `json:"title"`
	Wave   int64       `json:"wave"`
	Agent  string      `json:"agent"`
	Proven bool        `json:"proven"`
}

func summarize(pkg store.Package) Summary {
	return Summary{
		ID: pkg.ID, State: store.State(pkg.State), Proven: pkg.Proven,
		Title: pkg.Title, Wave: pkg.Wave, Agent: pkg.Agent,
	}
}

// IDs returns the ids of the packages, never nil.
func IDs(packages []store.Package) []string {
	return lists.Map(packages, func(pkg store.Package) string { return pkg.ID })
}

// Status is where a change stands, and what to do next.
type Status struct {
	ID     string      `json:"id"`
	Status store.State `json:"status"`
	Done   int         `json:"done"`
	Total  int         `json:"total"`
	States Counts      `json:"states"`
	// Packages are in the order in which work on them began.
	Packages []Summary        `json:"packages"`
	Size     string           `json:"size"`
	Type     store.ChangeType `json:"type"`
	// Ready can all be claimed now. The other three were sent back, are verified, and are approved.
	Ready  []string `json:"ready"`
	Rework []string `json:"rework"`
	Review []string `json:"review"`
	Merge  []string `json:"merge"`
	// Unproven lists the packages, and "change" for the change, whose history skipped a gate.
	Unproven []string `json:"unproven"`
	// Unsynced says that a journal has events which the store lacks.
	Unsynced bool `json:"unsynced"`
	// Problem is a line of its journal that cannot be read.
	Problem string `json:"problem,omitempty"`
	// Reverted says that git has taken it back, so that it delivers nothing.
	Reverted bool `json:"reverted,omitempty"`
	// Absent says that its folder is not in the main checkout.
	Absent bool `json:"absent,omitempty"`
	// Team is set for a project with a team, and has the claims on every change.
	Team *Team `json:"team,omitempty"`
	// Next is the line of the step that helps most. Steps has the change's own, and then one for each open package.
	Next  string       `json:"next"`
	Steps []steps.Step `json:"steps"`
	// NextStep is the step behind Next.
	NextStep steps.Step `json:"-"`
}

func (s Status) with(next steps.Steps) Status {
	s.Steps = next.All
	s.NextStep = next.Next
	s.Next = next.Next.Line()
	return s
}

// Warnings names the packages in Ready, Review and Merge whose move an edit or an unsynced journal would have refused.
// The lists themselves go by the store alone, which scripts rely on. A brief status has all such steps, since none
// comes from a package's work.
func (s Status) Warnings() []string {
	listed := slices.Concat(s.Ready, s.Review, s.Merge)
	var stopped []string
	for _, step := range s.Steps {
		stops := step.Kind == steps.Sync || step.Kind == steps.Specify || step.Kind == steps.Plan
		if stops && slices.Contains(listed, step.Package) {
			stopped = append(stopped, step.Package)
		}
	}
	return cannotMove(s.ID, stopped)
}

// StatusOf returns the status of the change with the name. For "" it is that of the default change, or has no ID if
// none is open, and it also looks for journals of changes that the store has not met.
func StatusOf(ctx context.Context, w *workspace.Workspace, id string) (Status, error) {
	return statusOf(ctx, w, id, steps.Begin)
}

// BriefStatusOf is StatusOf for a caller that shows Next and the warnings, but not Steps, which may lack some.
func BriefStatusOf(ctx context.Context, w *workspace.Workspace, id string) (Status, error) {
	return statusOf(ctx, w, id, steps.BeginForNext)
}

// beginFunc starts to read the steps of a change.
type beginFunc func(context.Context, *workspace.Workspace, store.Change) (*steps.Reading, error)

func statusOf(ctx context.Context, w *workspace.Workspace, id string, begin beginFunc) (Status, error) {
	status, next, err := statusByName(ctx, w, id, begin)
	if err != nil {
		return Status{}, err
	}
	if id == "" {
		unknown, err := w.NewJournals(ctx)
		if err != nil {
			return Status{}, err
		}
		if len(unknown) > 0 {
			status.Unsynced = true
			next, err = next.Unsynced(ctx, w, unknown[0])
			if err != nil {
				return Status{}, err
			}
		}
	}
	return status.with(next), nil
}

func statusByName(
	ctx context.Context, w *workspace.Workspace, id string, begin beginFunc,
) (Status, steps.Steps, error) {
	change, err := w.Change(ctx, id)
	if errors.Is(err, workspace.ErrNoChange) {
		news, err := team.ReadNews(ctx, w.Project, w.Store)
		return storedStatus(w, steps.Facts{Change: store.Change{Proven: true}, News: news}), steps.Start(), err
	}
	if err != nil {
		return Status{}, steps.Steps{}, err
	}
	return readStatus(ctx, w, change, begin)
}

// ReadStatus returns the status of one change.
func ReadStatus(ctx context.Context, w *workspace.Workspace, change store.Change) (Status, error) {
	status, next, err := readStatus(ctx, w, change, steps.Begin)
	return status.with(next), err
}

func readStatus(
	ctx context.Context, w *workspace.Workspace, change store.Change, begin beginFunc,
) (Status, steps.Steps, error) {
	reading, err := begin(ctx, w, change)
	if err != nil {
		return Status{}, steps.Steps{}, err
	}
	next, err := reading.Steps(ctx)
	if err != nil {
		return Status{}, next, err
	}
	status := storedStatus(w, reading.Facts)
	status.Type, err = reading.Type(ctx)
	started := reading.Journal.Stored.StartTime
	slices.SortFunc(status.Packages, func(a, b Summary) int {
		const never = "~" // after every time
		first := cmp.Compare(cmp.Or(started(a.ID), never), cmp.Or(started(b.ID), never))
		return cmp.Or(first, natural.Compare(a.ID, b.ID))
	})
	return status, next, err
}

// storedStatus is the part of a status that needs neither the spec files nor git: all but Next and Steps.
// Its packages are by wave.
func storedStatus(w *workspace.Workspace, facts steps.Facts) Status {
	change := facts.Change
	packages := facts.Progress.Packages
	counts := Count(packages)
	where := func(matches func(store.Package) bool) []string { return IDs(lists.Filter(packages, matches)) }
	status := Status{
		ID: change.ID, Status: store.State(change.State), Size: change.Size,
		Done: counts.Done, Total: counts.Total(), States: counts, Packages: lists.Map(packages, summarize),
		Ready:    IDs(facts.Progress.Ready),
		Rework:   where(func(p store.Package) bool { return facts.Progress.Latest[p.ID].SendsBack() }),
		Review:   where(func(p store.Package) bool { return p.In(store.StateVerified) }),
		Merge:    where(func(p store.Package) bool { return p.In(store.StateApproved) }),
		Unproven: Unproven(change, packages),
		Unsynced: facts.Journal.Ahead != "",
		Absent:   change.ID != "" && change.Open() && !facts.Reverted && !w.Project.Present(change),
		Reverted: facts.Reverted,
	}
	if facts.News.Remote != "" {
		status.Team = new(teamOf(facts.News, w.Project.Now()))
	}
	if len(facts.Journal.Faults) > 0 {
		status.Problem = facts.Journal.Faults[0].Error()
	}
	return status
}

// Unproven lists the packages, and first "change" for the change, whose history skipped a gate.
func Unproven(change store.Change, packages []store.Package) []string {
	ids := IDs(lists.Filter(packages, func(p store.Package) bool { return !p.Proven }))
	if !change.Proven {
		return append([]string{"change"}, ids...)
	}
	return ids
}
