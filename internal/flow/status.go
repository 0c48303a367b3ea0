package flow

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"dotclaude/internal/sys/lists"
	"dotclaude/internal/text/natural"
	"dotclaude/store"
	"dotclaude/store/db"
)

// Counts is how many packages are in each state.
type Counts struct {
	Planned  int `json:"planned,omitempty"`
	Doing    int `json:"doing,omitempty"`
	Verified int `json:"verified,omitempty"`
	Approved int `json:"approved,omitempty"`
	Done     int `json:"done,omitempty"`
	Blocked  int `json:"blocked,omitempty"`
	Canceled int `json:"canceled,omitempty"`
}

// PackageStates lists the states of a package, in the order in which they are shown.
func PackageStates() []string {
	return []string{store.Planned, store.Doing, store.Verified, store.Approved, store.Done, store.Blocked, store.Canceled}
}

// Of returns the count of one of PackageStates.
func (c *Counts) Of(state string) *int {
	return []*int{&c.Planned, &c.Doing, &c.Verified, &c.Approved, &c.Done, &c.Blocked, &c.Canceled}[slices.Index(PackageStates(), state)]
}

// Total leaves out the canceled packages.
func (c Counts) Total() int {
	return c.Planned + c.Doing + c.Verified + c.Approved + c.Done + c.Blocked
}

// Count counts packages by state.
func Count(packages []store.Package) (counts Counts) {
	for _, pkg := range packages {
		*counts.Of(pkg.State)++
	}
	return counts
}

// Summary is one package in a list.
type Summary struct {
	ID     string `json:"id"`
	State  string `json:"state"`
	Title  string `json:"title"`
	Wave   int64  `json:"wave"`
	Agent  string `json:"agent"`
	Proven bool   `json:"proven"`
}

func summarize(packages []store.Package) []Summary {
	summaries := make([]Summary, len(packages))
	for i, pkg := range packages {
		summaries[i] = Summary{ID: pkg.ID, State: pkg.State, Title: pkg.Title, Wave: pkg.Wave, Agent: pkg.Agent, Proven: pkg.Proven}
	}
	return summaries
}

// IDs returns the ids of the packages, never nil.
func IDs(packages []store.Package) []string {
	ids := make([]string, len(packages))
	for i, pkg := range packages {
		ids[i] = pkg.ID
	}
	return ids
}

// Status is where a change stands, and what to do next.
type Status struct {
	ID     string `json:"id"`
	Status string `json:"status"`
	Done   int    `json:"done"`
	Total  int    `json:"total"`
	States Counts `json:"states"`
	// Packages are in the order in which work on them began.
	Packages []Summary `json:"packages"`
	Size     string    `json:"size"`
	// Ready can all be claimed now. The other three wait for rework, review and merge.
	Ready  []string `json:"ready"`
	Rework []string `json:"rework"`
	Review []string `json:"review"`
	Merge  []string `json:"merge"`
	// Unproven lists the packages, and "change" for the change, whose history skipped a gate.
	Unproven []string `json:"unproven"`
	// Unsynced says that a journal holds events which the store lacks.
	Unsynced bool `json:"unsynced"`
	// Problem is a line of its journal that cannot be read.
	Problem string `json:"problem,omitempty"`
	// Absent says that its folder is not in the main checkout.
	Absent bool   `json:"absent,omitempty"`
	Next   string `json:"next"`
}

// NeedsRework reports whether an event sent its package back: a failed verify, a reject or a merge conflict.
func NeedsRework(event store.Event) bool {
	return event.State == store.Doing && event.From != "" && event.Move != "implement"
}

// StatusOf is Status for a change's name. For "" it is that of the default change, or has no ID if none is
// open, and it also looks for journals of changes that the store has not met.
func (f *Flow) StatusOf(ctx context.Context, id string) (Status, error) {
	none := []string{}
	status := Status{Packages: []Summary{}, Ready: none, Rework: none, Review: none, Merge: none, Unproven: none, Next: cli + "specify <id>"}
	change, err := f.Change(ctx, id)
	if err == nil {
		status, err = f.Status(ctx, change)
	}
	if id != "" || (err != nil && !errors.Is(err, ErrNoChange)) {
		return status, err
	}
	unknown, err := f.hasUnknownJournals(ctx)
	if unknown {
		status.Unsynced, status.Next = true, "dotclaude sync"
	}
	return status, err
}

// Status reads where the change stands. It looks at that change's journal and no other file.
func (f *Flow) Status(ctx context.Context, change store.Change) (Status, error) {
	logs, err := f.JournalState(ctx, change)
	if err != nil {
		return Status{}, err
	}
	progress, err := f.Store.Progress(ctx, change)
	if err != nil {
		return Status{}, err
	}
	packages, counts := progress.Packages, Count(progress.Packages)
	in := func(state string) []store.Package {
		return lists.Filter(packages, func(p store.Package) bool { return p.State == state })
	}
	status := Status{
		ID: change.ID, Status: change.State, Size: change.Size, Done: counts.Done, Total: counts.Total(), States: counts,
		Ready: IDs(progress.Ready), Review: IDs(in(store.Verified)), Merge: IDs(in(store.Approved)),
		Rework:   IDs(lists.Filter(in(store.Doing), func(p store.Package) bool { return NeedsRework(progress.Latest[p.ID]) })),
		Unproven: unproven(change, packages), Unsynced: logs.Ahead != "", Absent: change.Open() && !f.Project.Present(change),
		Next: next(change, progress),
	}
	if len(logs.Faults) > 0 {
		status.Problem = logs.Faults[0].Error()
	}
	if status.Unsynced || status.Problem != "" {
		status.Next = "dotclaude sync"
	} else if f.HalfArchived(change) {
		status.Next = cli + "archive " + change.ID
	}

	started, err := ask(ctx, f, func(q *db.Queries) ([]string, error) { return q.PackagesStarted(ctx, change.Key) })
	order := map[string]int{}
	for i, id := range started {
		order[id] = i - len(started)
	}
	status.Packages = summarize(packages)
	slices.SortFunc(status.Packages, func(a, b Summary) int {
		return cmp.Or(cmp.Compare(order[a.ID], order[b.ID]), natural.Compare(a.ID, b.ID))
	})
	return status, err
}

func unproven(change store.Change, packages []store.Package) []string {
	ids := IDs(lists.Filter(packages, func(p store.Package) bool { return !p.Proven }))
	if !change.Proven {
		return append([]string{"change"}, ids...)
	}
	return ids
}

// next picks the one command that helps most: what is nearest to done comes first.
func next(change store.Change, progress store.Progress) string {
	open := lists.Filter(progress.Packages, store.Package.Open)
	if !change.Open() || (change.State != store.Planned && change.State != store.Implementing && len(open) == 0) {
		return change.Next()
	}
	for _, state := range []string{store.Approved, store.Verified, "failed", "ready", store.Doing, store.Blocked, store.Planned} {
		if state == "ready" && len(progress.Ready) > 0 {
			return progress.Ready[0].Next()
		}
		for _, pkg := range open {
			switch {
			case state == "failed" && pkg.State == store.Doing && progress.Latest[pkg.ID].Failed():
				return cli + "implement " + pkg.Ref() + " --decision fix-code"
			case state == pkg.State && state == store.Planned && len(progress.Obstacles[pkg.ID]) > 0:
				return progress.Obstacles[pkg.ID][0].Fix
			case state == pkg.State:
				return pkg.Next()
			}
		}
	}
	if Count(progress.Packages).Done == 0 {
		return cli + "drop " + change.ID + ` --reason "<why>"`
	}
	return cli + "accept " + change.ID
}
