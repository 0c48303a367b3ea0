package board

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"dotclaude/internal/agent/runs"
	"dotclaude/internal/flow"
	m "dotclaude/internal/markup"
	"dotclaude/internal/sys/textfile"
	"dotclaude/internal/text/phrase"
	"dotclaude/internal/view/report"
	"dotclaude/store"
	"dotclaude/store/db"
)

func (v view) changeNamed(id string) (page, error) {
	change, err := v.f.Change(v.ctx, id)
	if err != nil {
		return page{}, err
	}
	body, err := v.change(change)
	return page{title: change.ID, tab: "/changes", body: body}, err
}

func (v view) runsOf(change store.Change) (history []runs.Run, err error) {
	err = v.f.Store.View(v.ctx, func(q *db.Queries) error {
		history, err = runs.In(q, v.now).History(v.ctx, change, time.Time{})
		return err
	})
	return history, err
}

func (v view) change(change store.Change) (m.HTML, error) {
	d, dossierErr := v.f.Dossier(v.ctx, change)
	status, statusErr := v.f.Status(v.ctx, change)
	deps, depsErr := v.f.Deps(v.ctx, change)
	history, historyErr := v.runsOf(change)
	figures, err := report.Read(v.ctx, v.f, change, time.Time{})
	if err := cmp.Or(dossierErr, statusErr, depsErr, historyErr, err); err != nil {
		return "", err
	}
	text := func(name, title string) m.HTML {
		prose := d.Files.Prose(name)
		return m.If(prose != "", v.section(anchor(change, ":"+name), title, name, m.El("div.card.padded", v.prose(prose, 3))))
	}
	texts := text("change.md", "About") + text("design.md", "Design")
	var body m.HTML
	switch {
	case len(d.Packages) > 0:
		body = summary(status.States, figures) + v.graph(d, deps) + v.coverage(d) + v.timeline(d, history) + m.El("div.column", texts)
	case texts != "" && len(d.Requirements) > 0:
		// Until there are packages, what the change is for says the most.
		body = m.El("div.split.even", m.El("div", texts), v.coverage(d))
	default:
		body = m.El("div.column", texts, v.coverage(d))
	}
	return m.Join(
		m.El("header.head", m.Attrs{"id", anchor(change, "")},
			m.If(v.exported == nil, crumbs(link("/changes", "Changes"))),
			m.El("div.line", v.heading(1, typed(d.Files.Title)), badge(change.State)),
			m.El("p", facts(m.If(d.Files.Title != change.ID, change.ID), change.Size,
				m.If(change.Verify != "", "each merge must pass ", m.El("code", change.Verify)), v.ago(parseTime(change.Touched)))),
			m.If(change.Open(), m.El("p.next", "Next ", command(status.Next)))),
		warnings(d, status, deps), body,
	), nil
}

func crumbs(links ...m.HTML) m.HTML {
	return m.El("nav.crumbs", m.Attrs{"aria-label", "Path"}, m.Each(links, func(one m.HTML) m.HTML { return m.El("span", one) }))
}

func warnings(d flow.Dossier, status flow.Status, deps flow.Deps) m.HTML {
	unproven := slices.Clone(status.Unproven)
	if !d.Change.Proven {
		unproven[0] = "this change"
	}
	return m.Join(
		m.If(status.Absent, notice("Its folder is not in the main checkout. It may be on another branch.", "")),
		m.If(status.Problem != "", notice("Its journal cannot be read: "+status.Problem, "")),
		m.If(status.Unsynced, notice("Its journal holds events that the store lacks.", "dotclaude sync")),
		m.If(len(status.Unproven) > 0, notice("Unproven: the history of "+strings.Join(unproven, ", ")+" skipped a gate.", "")),
		m.If(len(deps.Cycles) > 0, notice(strings.Join(deps.Cycles, ", ")+" wait for each other. The graph leaves out an arrow of each cycle.", "")),
		m.If(d.Change.Open(), m.Each(d.Files.Questions, func(question textfile.Fault) m.HTML {
			_, asked, _ := strings.Cut(question.Cause, "CLARIFICATION")
			asked = cmp.Or(strings.Trim(asked, " :]"), question.Cause)
			return notice(fmt.Sprintf("Open question in %s:%d: %s", strings.TrimPrefix(question.File, d.Files.Dir+"/"), question.Line, asked), "")
		})))
}

// summary is the change's progress and the main figures of its report.
func summary(counts flow.Counts, figures report.Report) m.HTML {
	var turns, tokens int64
	for _, agent := range figures.Agents {
		turns, tokens = turns+agent.Turns, tokens+agent.Tokens
	}
	figure := func(name string, value any, remark string) m.HTML {
		return m.El("div", m.El("p.quiet", name), m.El("p.figure", value), m.El("p.quiet", remark))
	}
	both, rework := figures.FirstTry.Both, figures.Rework
	return m.El("div.card.summary",
		m.El("div.wide", m.El("p.quiet", "Packages done"), m.El("p.figure", counts.Done, m.El("small", " of ", counts.Total())), progress(counts)),
		m.If(both.Of > 0, figure("First try", both.Percent(), fmt.Sprintf("%d of %d passed", both.Passed, both.Of))),
		m.If(rework.Packages > 0,
			figure("Sent back", rework.FailedVerifies+rework.Rejections+rework.FailedMerges+rework.Revisions, "in "+phrase.Count(rework.Packages, "package"))),
		m.If(len(figures.Agents) > 0, figure("Tokens", compact(tokens), "in "+phrase.Count(int(turns), "turn"))))
}

func compact(n int64) string {
	switch {
	case n >= 999_500:
		return fmt.Sprintf("%.1fM", float64(n)/1e6)
	case n >= 10_000:
		return fmt.Sprintf("%.0fk", float64(n)/1e3)
	}
	return report.Number(n)
}

// coverage lists each requirement with the packages that satisfy it, and then the packages that satisfy none.
func (v view) coverage(d flow.Dossier) m.HTML {
	id := anchor(d.Change, ":requirements")
	listed, delivered := map[string]bool{}, 0
	packages := func(list []store.Package) m.HTML {
		return m.El("ul.covering", m.Each(list, func(pkg store.Package) m.HTML {
			href, target := v.href(d.Change, pkg.ID), m.HTML("")
			if v.exported != nil {
				// In an export, a package's first line here is where links to it lead.
				href, target = "", m.If(!listed[pkg.ID], m.El("li.target", m.Attrs{"id", anchor(d.Change, pkg.ID)}))
			}
			listed[pkg.ID] = true
			return target + covering(href, flow.WorkOf(pkg, d.Trails.Of(pkg.ID)))
		}))
	}
	rows := m.Each(d.Requirements, func(r flow.Covered) m.HTML {
		var tag m.HTML
		if r.Delivered && len(r.Open()) > 0 {
			tag = m.El("span.tag", "partly delivered")
		} else if r.Delivered {
			tag, delivered = m.El("span.tag.done", "delivered"), delivered+1
		}
		by := packages(r.By)
		if len(r.By) == 0 {
			by = m.El("p.quiet", "No package covers it.")
		}
		action := map[string]string{"amend": "amended", "remove": "removed"}[r.Action()]
		return m.El("li.covered", m.Attrs{"id", anchor(d.Change, ":"+r.ID())},
			m.El("details", unfolded(len(d.Packages) == 0 && len(d.Requirements) <= 5),
				m.El("summary", m.El("b", r.ID()), " ", typed(r.Name), m.If(action != "", " ", m.El("span.tag", action)), " ", tag),
				v.prose(cmp.Or(r.Text, "*This clone never had its text.*"), 3),
				m.El("p.quiet", facts(r.Capability, m.If(v.exported == nil && d.Change.State != store.Draft, link("/requirements/"+r.ID(), "History"))))),
			m.If(len(d.Packages) > 0, by))
	})
	var rest []store.Package
	for _, pkg := range d.Packages {
		if !listed[pkg.ID] {
			rest = append(rest, pkg)
		}
	}
	if len(rest) > 0 {
		rows += m.El("li.covered", m.El("p.quiet", "Packages that cover no requirement"), packages(rest))
	}
	if rows == "" {
		return v.section(id, "Requirements", nil, nothing("None is on record."))
	}
	remark := fmt.Sprintf("%d of %d delivered", delivered, len(d.Requirements))
	if len(d.Packages) == 0 || len(d.Requirements) == 0 {
		remark = fmt.Sprint(len(d.Requirements))
	}
	return v.section(id, "Requirements", remark, m.El("ul.card.rows", rows))
}
