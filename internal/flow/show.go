package flow

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"dotclaude/internal/spec/specfile"
	"dotclaude/internal/sys/lists"
	"dotclaude/store"
)

// ChangeView is one change with its packages, by wave.
type ChangeView struct {
	ID           string            `json:"id"`
	Size         string            `json:"size"`
	Status       string            `json:"status"`
	States       Counts            `json:"states"`
	Packages     []Summary         `json:"packages"`
	Verify       string            `json:"verify"`
	Requirements []RequirementView `json:"requirements"`
}

// RequirementView is a requirement as it passed the gate.
type RequirementView struct {
	ID         string `json:"id"`
	Capability string `json:"capability"`
	Name       string `json:"name"`
	Text       string `json:"text"`
}

func viewRequirements(requirements []store.Requirement) []RequirementView {
	views := make([]RequirementView, len(requirements))
	for i, r := range requirements {
		views[i] = RequirementView{ID: r.ID(), Capability: r.Capability, Name: r.Name, Text: r.Text}
	}
	return views
}

// ShowChange reads one change.
func (f *Flow) ShowChange(ctx context.Context, change store.Change) (ChangeView, error) {
	packages, packagesErr := f.Store.Packages(ctx, change)
	requirements, err := f.Store.Requirements(ctx, change)
	return ChangeView{
		ID: change.ID, Size: change.Size, Status: change.State, States: Count(packages), Packages: summarize(packages),
		Verify: change.Verify, Requirements: viewRequirements(requirements),
	}, cmp.Or(packagesErr, err)
}

// Dep is a package that another waits for. Its state is "missing" if the change has no such package.
type Dep struct {
	ID    string `json:"id"`
	State string `json:"state"`
}

// PackageView is one package, with what its agent or reviewer needs to know.
type PackageView struct {
	Change  string   `json:"change"`
	Package string   `json:"package"`
	State   string   `json:"state"`
	Goal    string   `json:"goal"`
	Deps    []Dep    `json:"deps"`
	Owns    []string `json:"owns"`
	Verify  string   `json:"verify"`
	// Events are its last five.
	Events       []Entry           `json:"events"`
	Title        string            `json:"title"`
	Wave         int64             `json:"wave"`
	Agent        string            `json:"agent"`
	Proven       bool              `json:"proven"`
	Satisfies    []string          `json:"satisfies"`
	Requirements []RequirementView `json:"requirements"`
	Brief        string            `json:"brief"`
	// Start is the commit at which its work began. SHA, Branch and Worktree are those of its newest verify.
	Start    string `json:"start,omitempty"`
	SHA      string `json:"sha,omitempty"`
	Branch   string `json:"branch,omitempty"`
	Worktree string `json:"worktree,omitempty"`
	// Failures counts the verifies that failed since the last one that passed, and Failure is the newest.
	Failures int      `json:"failures"`
	Failure  *Failure `json:"failure,omitempty"`
	// Findings are those of its newest review.
	Findings []string `json:"findings,omitempty"`
}

// Failure is a verify that failed, or a merge that conflicted.
type Failure struct {
	Command string `json:"command,omitempty"`
	Exit    int    `json:"exit,omitempty"`
	Note    string `json:"note,omitempty"`
	// Output is empty if another clone ran it.
	Output string `json:"output,omitempty"`
}

// ShowPackage reads one package.
func (f *Flow) ShowPackage(ctx context.Context, pkg store.Package) (PackageView, error) {
	brief, briefErr := f.Brief(ctx, pkg)
	siblings, siblingsErr := f.Store.Packages(ctx, pkg.Change)
	requirements, requirementsErr := f.Store.Requirements(ctx, pkg.Change)
	events, eventsErr := f.Store.PackageEvents(ctx, pkg)
	if err := cmp.Or(briefErr, siblingsErr, requirementsErr, eventsErr); err != nil {
		return PackageView{}, err
	}
	view := PackageView{
		Change: pkg.Change.ID, Package: pkg.ID, State: pkg.State, Goal: specfile.ParseBrief("", pkg.ID, brief).Goal, Deps: []Dep{},
		Owns: append([]string{}, pkg.Owns...), Verify: pkg.Verify, Events: entries(pkg.Change, events[max(0, len(events)-5):]),
		Title: pkg.Title, Wave: pkg.Wave, Agent: pkg.Agent, Proven: pkg.Proven, Satisfies: append([]string{}, pkg.Satisfies...), Brief: brief,
		Requirements: viewRequirements(lists.Filter(requirements, func(r store.Requirement) bool { return slices.Contains(pkg.Satisfies, r.ID()) })),
	}
	graph := newGraph(siblings)
	for _, id := range pkg.Deps {
		view.Deps = append(view.Deps, Dep{ID: id, State: cmp.Or(graph.find(id).State, "missing")})
	}
	return view, f.addAttempts(ctx, &view, events)
}

func (f *Flow) addAttempts(ctx context.Context, view *PackageView, events []store.Event) error {
	var verified, failed store.Event
	for _, event := range events {
		view.Start = cmp.Or(event.Start, view.Start)
		if event.Move == "verify" {
			verified = event
		}
		switch {
		case event.Failed():
			failed, view.Failures = event, view.Failures+1
		case len(event.Conflicts) > 0:
			failed = event
		case event.Verify != nil:
			failed, view.Failures = store.Event{}, 0
		case event.Verdict != "":
			view.Findings = event.Findings
		}
	}
	ran, ranErr := f.output(ctx, verified)
	view.SHA, view.Branch, view.Worktree = verified.SHA, verified.Branch, ran.Dir
	if failed.ID == "" {
		return ranErr
	}
	output, err := f.output(ctx, failed)
	run := cmp.Or(failed.Verify, &store.Run{})
	view.Failure = &Failure{Command: run.Command, Exit: run.Exit, Note: failed.Note, Output: output.Text}
	return cmp.Or(ranErr, err)
}

// output returns where an event's command ran and what it printed, or nothing if this clone did not run it.
func (f *Flow) output(ctx context.Context, event store.Event) (store.Output, error) {
	output, err := f.Store.Output(ctx, event)
	if errors.Is(err, store.ErrNotFound) {
		return output, nil
	}
	return output, err
}

// Brief returns the package's brief as it passed the gate or, if this clone never had that text, as its file is.
func (f *Flow) Brief(ctx context.Context, pkg store.Package) (string, error) {
	text, err := f.Store.Text(ctx, pkg.Digest)
	if errors.Is(err, store.ErrNotFound) {
		brief, _ := f.files(pkg.Change).ReadBrief(pkg.ID)
		return brief.Text, nil
	}
	return text, err
}

// NextPackage returns the first package that is ready, or is being worked on with all its deps done.
func (f *Flow) NextPackage(ctx context.Context, change store.Change) (store.Package, bool, error) {
	progress, err := f.Store.Progress(ctx, change)
	graph := newGraph(progress.Packages)
	for _, pkg := range progress.Packages {
		waits := slices.ContainsFunc(pkg.Deps, func(id string) bool { return graph.find(id).State != store.Done })
		if change.Open() && !waits && (pkg.State == store.Doing || (pkg.State == store.Planned && len(progress.Obstacles[pkg.ID]) == 0)) {
			return pkg, true, err
		}
	}
	return store.Package{}, false, err
}
