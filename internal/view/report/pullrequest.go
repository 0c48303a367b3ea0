package report

import (
	"cmp"
	"fmt"
	"strings"

	"dotclaude/internal/sys/git"
	"dotclaude/internal/sys/lists"
	"dotclaude/internal/text/markdown"
	"dotclaude/internal/view"
	"dotclaude/store"
)

// PullRequest describes one change: why it is wanted, its requirements, its packages with their evidence, and its cost.
func (r Report) PullRequest(d view.ChangeDetail) string {
	var out strings.Builder
	writeIntroduction(&out, d)
	writeRequirements(&out, d.Requirements)
	writePackages(&out, d)
	writeProof(&out, d)
	writeFindings(&out, d)
	r.writeCost(&out)
	return out.String()
}

func writeIntroduction(out *strings.Builder, d view.ChangeDetail) {
	fmt.Fprintf(out, "# %s\n\n", markdown.Escape(d.Files.Title))
	fmt.Fprintf(out, "The change %s is %s", markdown.Span(d.Change.ID), d.Change.State)
	counts := view.Count(d.Packages)
	if counts.Total() > 0 {
		fmt.Fprintf(out, ", with %d of %d packages done", counts.Done, counts.Total())
	}
	out.WriteString(".")
	if d.Change.Verify != "" {
		fmt.Fprintf(out, " Each merge must pass %s.", markdown.Span(d.Change.Verify))
	}
	out.WriteString("\n")
	why := markdown.Inert(d.Files.Prose("change.md"))
	if why != "" {
		out.WriteString("\n" + why + "\n")
	}
}

func writeRequirements(out *strings.Builder, requirements []view.Covered) {
	if len(requirements) == 0 {
		return
	}
	out.WriteString("\n## Requirements\n")
	for _, requirement := range requirements {
		name := markdown.Escape(requirement.Name) + actionSuffix(requirement)
		fmt.Fprintf(out, "\n### %s: %s\n\n", requirement.ID(), name)
		text := markdown.Inert(requirement.Text)
		if text != "" {
			out.WriteString(text + "\n\n")
		}
		out.WriteString("*" + delivery(requirement) + "*\n")
	}
}

func actionSuffix(requirement view.Covered) string {
	switch requirement.Action() {
	case view.Amend:
		return " (amended)"
	case view.Remove:
		return " (removed)"
	}
	return ""
}

func delivery(requirement view.Covered) string {
	done := lists.Filter(requirement.By, func(pkg store.Package) bool { return pkg.Delivers(requirement.Requirement) })
	open := requirement.Open()
	switch {
	case requirement.Delivered && len(open) > 0:
		return "Partly delivered by " + names(done) + ". The rest is planned for " + names(open) + "."
	case requirement.Delivered:
		return "Delivered by " + names(done) + "."
	case len(open) > 0:
		return "Not delivered. Planned for " + names(open) + "."
	}
	return "Not delivered. No package covers this text."
}

func names(packages []store.Package) string {
	return markdown.Escape(strings.Join(view.IDs(packages), ", "))
}

func writePackages(out *strings.Builder, d view.ChangeDetail) {
	if len(d.Packages) == 0 {
		return
	}
	table := newTable(5, "Package", "Title", "State", "Satisfies", "Evidence")
	for _, pkg := range d.Packages {
		table.addRow(
			markdown.Escape(pkg.ID),
			markdown.Escape(pkg.Title),
			pkg.State,
			markdown.Escape(strings.Join(pkg.Satisfies, ", ")),
			evidence(pkg, d.Events.Of(pkg.ID)),
		)
	}
	out.WriteString("\n## Packages\n" + table.markdown())
}

// evidence returns a table cell that says what stands behind the package's state.
func evidence(pkg store.Package, events []store.Event) string {
	var parts []string
	work := view.WorkOf(pkg, events)
	if run, ok := work.Passed(); ok {
		parts = append(parts, passedAt(run.Command, work.Commit))
	}
	if review, ok := work.Approval(); ok {
		approved := approvedBy(review.Actor)
		if independence := review.Independence(); independence != "" && work.Proof != nil {
			approved += " (" + independence + ")"
		}
		parts = append(parts, approved)
	}
	if work.Merged != "" {
		parts = append(parts, "merged at "+commitSpan(work.Merged))
	}
	if !pkg.Proven {
		parts = append(parts, "**unproven:** its history skipped a gate")
	}
	if pkg.In(store.StateBlocked, store.StateCanceled) {
		givesReason := func(event store.Event) bool { return event.State == pkg.State && event.Note != "" }
		if event, ok := lists.FindLast(events, givesReason); ok {
			parts = append(parts, markdown.Escape(event.Note))
		}
	}
	return cmp.Or(strings.Join(parts, "; "), "none yet")
}

func passedAt(command, sha string) string {
	passed := markdown.SpanInCell(command) + " passed"
	if sha == "" {
		return passed
	}
	return passed + " at " + commitSpan(sha)
}

func approvedBy(actor string) string {
	name := markdown.Escape(actor)
	if name == "" {
		return "approved"
	}
	return "approved by " + name
}

func commitSpan(sha string) string { return markdown.SpanInCell(git.Label(sha)) }

func writeFindings(out *strings.Builder, d view.ChangeDetail) {
	var items strings.Builder
	for _, pkg := range d.Packages {
		for _, event := range d.Events.Of(pkg.ID) {
			outcome := view.Outcome(event)
			for _, finding := range event.Findings {
				fmt.Fprintf(&items, "- %s, %s: %s\n", markdown.Escape(pkg.ID), outcome, markdown.Escape(finding))
			}
		}
	}
	if items.Len() > 0 {
		out.WriteString("\n## Review findings\n\n" + items.String())
	}
}

func (r Report) writeCost(out *strings.Builder) {
	tables := r.markdownTables()
	if tables != "" {
		out.WriteString("\n## Cost\n\n" + markdown.Escape(r.Scope()) + ".\n" + tables)
	}
}
