package report

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"dotclaude/internal/proof"
	"dotclaude/internal/spec/workspace"
	"dotclaude/internal/sys/lists"
	"dotclaude/internal/text/markdown"
	"dotclaude/internal/view"
	"dotclaude/store"
)

// Proof counts what the verifies behind the packages' states showed.
type Proof struct {
	// Shown counts requirements and fixes by the strongest evidence that a package has for each.
	Shown  map[store.Before]int `json:"shown"`
	Doubts int                  `json:"doubts"`
}

// strongestFirst has the kinds of evidence that a report counts.
func strongestFirst() []store.Before {
	return []store.Before{
		store.BeforeFailed, store.BeforeDidNotBuild, store.BeforeInSource, store.BeforeExitCode,
		store.BeforeAdopted, store.BeforePassed, store.BeforeUntested,
	}
}

func (t *tally) addProofs(events []store.Event) {
	order := strongestFirst()
	best := map[string]int{}
	for _, shown := range store.Proofs(events) {
		if shown.At < t.Since {
			continue
		}
		if t.Proof == nil {
			t.Proof = &Proof{Shown: map[store.Before]int{}}
		}
		t.Proof.Doubts += len(shown.Doubts)
		for _, binding := range shown.Bindings {
			rank := slices.Index(order, binding.Before)
			if known, found := best[binding.Requirement]; rank >= 0 && (!found || rank < known) {
				best[binding.Requirement] = rank
			}
		}
	}
	for _, rank := range best {
		t.Proof.Shown[order[rank]]++
	}
}

// Revised is a verify command of a package that failed and was then replaced.
type Revised struct {
	Package string `json:"package"`
	view.RevisedCommand
}

// revisedCommands returns those of one change. events are all of its own.
func revisedCommands(
	ctx context.Context, w *workspace.Workspace, change store.Change, events []store.Event,
) ([]Revised, error) {
	if !slices.ContainsFunc(events, store.Event.Failed) {
		return nil, nil
	}
	packages, err := w.Store.Packages(ctx, change)
	bySubject := view.GroupEvents(events)
	var revised []Revised
	for _, pkg := range packages {
		for _, command := range view.EvidenceOf(pkg, slices.Concat(bySubject.Of(""), bySubject.Of(pkg.ID))).Revised {
			revised = append(revised, Revised{Package: pkg.Ref(), RevisedCommand: command})
		}
	}
	return revised, err
}

func (r Report) proofTable() Table {
	table := newTable(1, "Proof", "Total")
	if r.Proof == nil {
		return table
	}
	labels := map[store.Before]string{
		store.BeforeFailed:      "shown by a test that failed before",
		store.BeforeDidNotBuild: "shown by a test that did not build before",
		store.BeforeInSource:    "shown by a new test in a source file",
		store.BeforeExitCode:    "shown by exit code alone",
		store.BeforePassed:      "with tests that passed before",
	}
	for _, before := range strongestFirst() {
		if n := r.Proof.Shown[before]; n > 0 {
			table.addRow(cmp.Or(labels[before], string(before)), count(n))
		}
	}
	table.addRow("doubts", count(r.Proof.Doubts))
	return table
}

// writeProof lists, for a pull request, what each package's tests showed and what its reviewer was asked.
func writeProof(out *strings.Builder, d view.ChangeDetail) {
	var items strings.Builder
	for _, pkg := range d.Packages {
		work := d.Work(pkg)
		var lines []string
		if work.Proof != nil {
			lines = lists.Map(proof.Describe(*work.Proof), markdown.Escape)
		}
		for _, command := range work.Revised {
			lines = append(lines, fmt.Sprintf("the verify command %s failed, and was then revised to %s",
				markdown.Span(command.Failed), markdown.Span(command.Now)))
		}
		if review, approved := work.Approval(); approved && review.Reason != "" {
			lines = append(lines, "approved because: "+markdown.Escape(review.Reason))
		}
		for _, line := range lines {
			fmt.Fprintf(&items, "- %s, %s\n", markdown.Escape(pkg.ID), line)
		}
	}
	if items.Len() > 0 {
		out.WriteString("\n## Proof\n\n" + items.String())
	}
}
