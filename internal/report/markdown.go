package report

import (
	"cmp"
	"fmt"
	"strings"

	"dotclaude/internal/flow"
	"dotclaude/internal/markdown"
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
		fmt.Fprintf(&out, "\n### %s: %s\n\n", requirement.ID(), markdown.Escape(requirement.Name))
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
	by, done := requirement.By, []store.Package{}
	for _, pkg := range by {
		if pkg.State == store.Done && pkg.Covers[requirement.ID()] == requirement.Digest {
			done = append(done, pkg)
		}
	}
	switch {
	case requirement.Delivered:
		return "Delivered by " + markdown.Escape(strings.Join(flow.IDs(done), ", ")) + "."
	case len(by) > 0:
		return "Not delivered. Planned for " + markdown.Escape(strings.Join(flow.IDs(by), ", ")) + "."
	}
	return "Not delivered. No package covers it."
}

func evidence(pkg store.Package, trail []store.Event) string {
	var steps []string
	commit := func(sha string) string { return markdown.SpanInCell(fmt.Sprintf("%.7s", sha)) }
	proof := flow.ProofOf(pkg, trail)
	if proof.Verify != nil {
		steps = append(steps, markdown.SpanInCell(proof.Verify.Verify.Command)+" passed at "+commit(proof.Verify.SHA))
	}
	if proof.Review != nil {
		steps = append(steps, strings.TrimSuffix("approved by "+markdown.Escape(proof.Review.Actor), " by "))
	}
	if proof.Merge != nil {
		steps = append(steps, strings.TrimSuffix("merged at "+commit(cmp.Or(proof.Merge.Merged, proof.Merge.SHA)), " at "))
	}
	if !pkg.Proven {
		steps = append(steps, "**unproven:** its history skipped a gate")
	}
	if (pkg.State == store.Blocked || pkg.State == store.Canceled) && len(trail) > 0 {
		steps = append(steps, markdown.Escape(trail[len(trail)-1].Note))
	}
	return cmp.Or(strings.Join(steps, "; "), "none yet")
}
