package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"dotclaude/internal/flow"
	"dotclaude/internal/sys/git"
	"dotclaude/internal/text/markdown"
	"dotclaude/store"
)

// Markdown writes the report as tables.
func (r Report) Markdown() string {
	return "# Report: " + markdown.Escape(r.Scope()) + "\n" + r.markdownTables()
}

func (r Report) markdownTables() string {
	var out strings.Builder
	for _, table := range r.Tables() {
		for _, row := range table.Rows {
			for i, cell := range row {
				row[i] = markdown.Escape(cell)
			}
		}
		out.WriteString(table.markdown())
	}
	return out.String()
}

// markdown writes a table whose cells are Markdown already.
func (t Table) markdown() string {
	var out strings.Builder
	for i, row := range t.Rows {
		if out.WriteString("\n| " + strings.Join(row, " | ") + " |"); i == 0 {
			out.WriteString("\n|" + strings.Repeat("---|", t.Labels) + strings.Repeat("--:|", len(row)-t.Labels))
		}
	}
	return out.String() + "\n"
}

// PullRequest describes one change: why it is wanted, its requirements, its packages with their evidence, and its cost.
func (r Report) PullRequest(d flow.Dossier) string {
	var out strings.Builder
	counts := flow.Count(d.Packages)
	fmt.Fprintf(&out, "# %s\n\nThe change %s is %s", markdown.Escape(d.Files.Title), markdown.Span(d.Change.ID), d.Change.State)
	if counts.Total() > 0 {
		fmt.Fprintf(&out, ", with %d of %d packages done", counts.Done, counts.Total())
	}
	if out.WriteString("."); d.Change.Verify != "" {
		fmt.Fprintf(&out, " Each merge must pass %s.", markdown.Span(d.Change.Verify))
	}
	out.WriteString("\n")
	if why := markdown.Inert(d.Files.Prose("change.md")); why != "" {
		out.WriteString("\n" + why + "\n")
	}

	if len(d.Requirements) > 0 {
		out.WriteString("\n## Requirements\n")
	}
	for _, requirement := range d.Requirements {
		fmt.Fprintf(&out, "\n### %s: %s%s\n\n", requirement.ID(), markdown.Escape(requirement.Name),
			map[string]string{"amend": " (amended)", "remove": " (removed)"}[requirement.Action()])
		if text := markdown.Inert(requirement.Text); text != "" {
			out.WriteString(text + "\n\n")
		}
		out.WriteString("*" + delivery(requirement) + "*\n")
	}

	packages := Table{Labels: 5, Rows: [][]string{{"Package", "Title", "State", "Satisfies", "Evidence"}}}
	var findings strings.Builder
	for _, pkg := range d.Packages {
		trail := d.Trails.Of(pkg.ID)
		packages.Rows = append(packages.Rows, []string{
			markdown.Escape(pkg.ID), markdown.Escape(pkg.Title), pkg.State, markdown.Escape(strings.Join(pkg.Satisfies, ", ")), evidence(pkg, trail),
		})
		for _, event := range trail {
			for _, finding := range event.Findings {
				fmt.Fprintf(&findings, "- %s, %s: %s\n", markdown.Escape(pkg.ID), cmp.Or(flow.Setback(event), event.State), markdown.Escape(finding))
			}
		}
	}
	if len(d.Packages) > 0 {
		out.WriteString("\n## Packages\n" + packages.markdown())
	}
	if findings.Len() > 0 {
		out.WriteString("\n## Review findings\n\n" + findings.String())
	}
	if tables := r.markdownTables(); tables != "" {
		out.WriteString("\n## Cost\n\n" + markdown.Escape(r.Scope()) + ".\n" + tables)
	}
	return out.String()
}

func delivery(requirement flow.Covered) string {
	names := func(packages []store.Package) string { return markdown.Escape(strings.Join(flow.IDs(packages), ", ")) }
	done := slices.DeleteFunc(slices.Clone(requirement.By), func(pkg store.Package) bool {
		return pkg.State != store.Done || pkg.Covers[requirement.ID()] != requirement.Digest
	})
	switch open := requirement.Open(); {
	case requirement.Delivered && len(open) > 0:
		return "Partly delivered by " + names(done) + ". The rest is planned for " + names(open) + "."
	case requirement.Delivered:
		return "Delivered by " + names(done) + "."
	case len(open) > 0:
		return "Not delivered. Planned for " + names(open) + "."
	}
	return "Not delivered. No package covers this text."
}

func evidence(pkg store.Package, trail []store.Event) string {
	var steps []string
	commit := func(sha string) string { return markdown.SpanInCell(git.Label(sha)) }
	work := flow.WorkOf(pkg, trail)
	if run, ok := work.Passed(); ok {
		steps = append(steps, strings.TrimSuffix(markdown.SpanInCell(run.Command)+" passed at "+commit(work.Commit), " at "))
	}
	if review, ok := work.Approval(); ok {
		steps = append(steps, strings.TrimSuffix("approved by "+markdown.Escape(review.Actor), " by "))
	}
	if work.Merged != "" {
		steps = append(steps, "merged at "+commit(work.Merged))
	}
	if !pkg.Proven {
		steps = append(steps, "**unproven:** its history skipped a gate")
	}
	for _, event := range slices.Backward(trail) {
		if (pkg.State == store.Blocked || pkg.State == store.Canceled) && event.State == pkg.State && event.Note != "" {
			steps = append(steps, markdown.Escape(event.Note))
			break
		}
	}
	return cmp.Or(strings.Join(steps, "; "), "none yet")
}
