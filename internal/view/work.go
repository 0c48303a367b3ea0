package view

import (
	"cmp"
	"context"
	"slices"

	"dotclaude/internal/spec/workspace"
	"dotclaude/internal/sys/lists"
	"dotclaude/store"
)

// Work is a package with the evidence behind it.
type Work struct {
	ID     string      `json:"id"`
	Title  string      `json:"title"`
	State  store.State `json:"state"`
	Proven bool        `json:"proven"`
	// Commit is the one that passed Verify, and Merged the one that brought it to the main checkout.
	Commit  string    `json:"commit,omitempty"`
	Merged  string    `json:"merged,omitempty"`
	Verify  *Verified `json:"verify,omitempty"`
	Reviews []Review  `json:"reviews"`
	Evidence
	// Label is as [Label] gives it.
	Label string `json:"-"`
}

// Verified is a verify run that passed.
type Verified struct {
	store.Run
	At    string `json:"at"`
	Actor string `json:"actor,omitempty"`
}

// Review is one verdict.
type Review struct {
	Verdict  string   `json:"verdict"`
	Commit   string   `json:"commit,omitempty"`
	Findings []string `json:"findings,omitempty"`
	At       string   `json:"at"`
	Actor    string   `json:"actor,omitempty"`
	// Reason says why the verify's doubts are in order. Independent and Ground are as in [store.Detail].
	Reason      string       `json:"reason,omitempty"`
	Independent *bool        `json:"independent,omitempty"`
	Ground      store.Ground `json:"ground,omitempty"`
}

// ReadWork is WorkOf for a caller that has only the package's events. It reads the change's own if they matter.
func ReadWork(ctx context.Context, w *workspace.Workspace, pkg store.Package, events []store.Event) (Work, error) {
	if !slices.ContainsFunc(events, func(e store.Event) bool { return e.Proof != nil || e.Failed() }) {
		return WorkOf(pkg, events), nil
	}
	own, err := w.Store.PackageEvents(ctx, store.Package{Change: pkg.Change})
	return WorkOf(pkg, slices.Concat(own, events)), err
}

// WorkOf gathers a package's evidence from the events of its change. Only its lineage counts.
func WorkOf(pkg store.Package, events []store.Event) Work {
	work := Work{ID: pkg.ID, Title: pkg.Title, State: store.State(pkg.State), Proven: pkg.Proven, Reviews: []Review{}}
	work.Evidence = EvidenceOf(pkg, events)
	lineage := store.Lineage(events, pkg.ID)
	work.Label = Label(pkg, lineage)
	for _, e := range lineage {
		switch {
		case e.Is(store.MoveRevise):
			// It only repeats the evidence before it.
		case e.Is(store.MoveReopen):
			work.Commit = ""
			work.Merged = ""
			work.Verify = nil
		case e.Verdict != "":
			review := Review{
				Verdict: e.Verdict, Commit: e.SHA, Findings: e.Findings, At: e.At, Actor: e.Actor,
				Reason: e.Note, Independent: e.Independent, Ground: e.Ground,
			}
			work.Reviews = append(work.Reviews, review)
		case e.In(store.StateVerified) && e.Verify != nil:
			work.Commit = e.SHA
			work.Verify = &Verified{Run: *e.Verify, At: e.At, Actor: e.Actor}
		case e.In(store.StateDone):
			work.Commit = cmp.Or(e.SHA, work.Commit)
			work.Merged = e.Merged
		}
	}
	return work
}

// Independence says in words whether an approval was independent, or is "" where that is not known.
func (r Review) Independence() string {
	switch {
	case r.Independent == nil:
		return ""
	case *r.Independent:
		return "independent: " + string(r.Ground)
	}
	return "not independent"
}

// Approval returns the review that stands behind the package's state, if one does.
func (w Work) Approval() (Review, bool) {
	if w.State != store.StateApproved && w.State != store.StateDone {
		return Review{}, false
	}
	return lists.FindLast(w.Reviews, func(review Review) bool { return review.Verdict == store.Approve })
}

// Passed returns the verify run that stands behind the package's state, if one does.
func (w Work) Passed() (Verified, bool) {
	passed := w.State == store.StateVerified || w.State == store.StateApproved || w.State == store.StateDone
	if w.Verify == nil || !passed {
		return Verified{}, false
	}
	return *w.Verify, true
}
