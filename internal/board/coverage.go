package board

import (
	"cmp"
	"fmt"
	"strconv"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"dotclaude/internal/sys/lists"
	"dotclaude/internal/view"
	"dotclaude/store"
)

// maxUnfolded is the most requirements whose texts start out unfolded, in a change that has no packages yet.
const maxUnfolded = 5

// coverage renders the requirements of one change, each with the packages that satisfy it.
type coverage struct {
	renderer
	data changeData
	// listed has the id of each package that has a row so far.
	listed map[string]bool
}

// coverageSection lists the requirements, and then the packages that satisfy none.
func (r renderer) coverageSection(data changeData) g.Node {
	const title = "Requirements"
	id := partAnchor(slug(data.Change), "requirements")
	if len(data.Requirements) == 0 && len(data.Packages) == 0 {
		return r.section(id, title, "", emptyCard(g.Text("None is on record.")))
	}
	c := coverage{renderer: r, data: data, listed: map[string]bool{}}
	rows := g.Map(data.Requirements, c.requirementRow)
	unlisted := lists.Filter(data.Packages, func(pkg store.Package) bool { return !c.listed[pkg.ID] })
	if len(unlisted) > 0 {
		rows = append(rows, c.unlistedRow(unlisted))
	}
	return r.section(id, title, deliveredCount(data), rowList(rows))
}

func deliveredCount(data changeData) string {
	if len(data.Packages) == 0 || len(data.Requirements) == 0 {
		return strconv.Itoa(len(data.Requirements))
	}
	delivered := lists.Filter(data.Requirements, fullyDelivered)
	return fmt.Sprintf("%d of %d delivered", len(delivered), len(data.Requirements))
}

func fullyDelivered(requirement view.Covered) bool {
	return requirement.Delivered && len(requirement.Open()) == 0
}

func (c coverage) requirementRow(requirement view.Covered) g.Node {
	id := partAnchor(slug(c.data.Change), requirement.ID())
	return h.Li(h.Class("covered"), h.ID(id), c.requirementText(requirement), c.coveredBy(requirement))
}

func (c coverage) requirementText(requirement view.Covered) g.Node {
	unfolded := len(c.data.Packages) == 0 && len(c.data.Requirements) <= maxUnfolded
	hasHistory := !c.isExport() && !c.data.Change.In(store.StateDraft)
	history := link(requirementHref(requirement.ID()), g.Text("History"))
	name := rowName(requirement.ID(), requirement.Name)
	return h.Details(g.If(unfolded, h.Open()),
		h.Summary(name, actionTag(requirement), space(), deliveryTag(requirement)),
		c.prose(cmp.Or(requirement.Text, "*This clone never had its text.*"), 3),
		quietLine(facts(optionalText(requirement.Capability), g.If(hasHistory, history))),
	)
}

func actionTag(requirement view.Covered) g.Node {
	switch requirement.Action() {
	case "amend":
		return g.Group{space(), tag("amended")}
	case "remove":
		return g.Group{space(), tag("removed")}
	}
	return nil
}

func deliveryTag(requirement view.Covered) g.Node {
	switch {
	case fullyDelivered(requirement):
		return h.Span(h.Class("tag done"), g.Text("delivered"))
	case requirement.Delivered:
		return tag("partly delivered")
	}
	return nil
}

func (c coverage) coveredBy(requirement view.Covered) g.Node {
	switch {
	case len(c.data.Packages) == 0:
		return nil
	case len(requirement.By) == 0:
		return quietLine(g.Text("No package covers it."))
	}
	return c.packageList(requirement.By)
}

func (c coverage) unlistedRow(packages []store.Package) g.Node {
	return h.Li(h.Class("covered"), quietLine(g.Text("Packages that cover no requirement")), c.packageList(packages))
}

func (c coverage) packageList(packages []store.Package) g.Node {
	var rows g.Group
	for _, pkg := range packages {
		rows = append(rows, c.packageRow(pkg))
		c.listed[pkg.ID] = true
	}
	return h.Ul(h.Class("covering"), rows)
}

func (c coverage) packageRow(pkg store.Package) g.Node {
	work := view.WorkOf(pkg, c.data.Events.Of(pkg.ID))
	if !c.isExport() {
		return coveringRow(c.href(c.data.Change, pkg.ID), work)
	}
	// An export has no page for a package, so links to it lead to its first row here.
	target := h.Li(h.Class("target"), h.ID(anchor(c.data.Change, pkg.ID)))
	return g.Group{g.If(!c.listed[pkg.ID], target), coveringRow("", work)}
}
