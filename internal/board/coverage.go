package board

import (
	"cmp"
	"fmt"
	"slices"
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
	// work has the evidence of each package, by its id.
	work map[string]view.Work
}

// coverageSection lists the requirements, and then the packages that satisfy none.
func (r renderer) coverageSection(data changeData) g.Node {
	const title = "Requirements"
	id := partAnchor(slug(data.Change), "requirements")
	if len(data.Requirements) == 0 && len(data.Packages) == 0 {
		return r.section(id, title, "", emptyCard(g.Text("None is on record.")))
	}
	c := coverage{renderer: r, data: data, listed: map[string]bool{}, work: map[string]view.Work{}}
	for _, pkg := range data.Packages {
		c.work[pkg.ID] = data.Work(pkg)
	}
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
	packages, proof := c.coveredBy(requirement), c.lastCheck(requirement)
	if packages == nil {
		return h.Li(h.Class("covered"), h.ID(id), h.Div(c.requirementText(requirement), proof))
	}
	return h.Li(h.Class("covered"), h.ID(id), c.requirementText(requirement), h.Div(packages, proof))
}

// lastCheck shows the state of the requirement in the living specs, which are all that a check looks at.
func (c coverage) lastCheck(requirement view.Covered) g.Node {
	now, lives := c.data.living[requirement.Number]
	if !lives || len(now.Tests) == 0 {
		return nil
	}
	isThisText := now.Digest == requirement.Digest && c.data.Change.In(store.StateArchived)
	if !isThisText {
		return h.Div(h.Class("proof"), quietLine(g.Text("Its living text:")), c.checkLine(now))
	}
	var ofPackages []view.Test
	for _, pkg := range requirement.By {
		ofPackages = append(ofPackages, c.work[pkg.ID].AboutWording(requirement.Requirement).Tests()...)
	}
	return c.livingProof(now, ofPackages)
}

func (c coverage) requirementText(requirement view.Covered) g.Node {
	unfolded := len(c.data.Packages) == 0 && len(c.data.Requirements) <= maxUnfolded
	hasHistory := !c.isExport() && !c.data.Change.In(store.StateDraft)
	history := link(requirementHref(requirement.ID()), g.Text("History"))
	awaitsCheck := c.data.Change.Open() && requirement.Delivered && !requirement.Removes
	later := g.Group{code("spec check"), g.Text(" covers only living texts")}
	name := rowName(requirement.ID(), requirement.Name)
	return h.Details(g.If(unfolded, h.Open()),
		h.Summary(name, actionTag(requirement), space(), deliveryTag(requirement)),
		c.prose(cmp.Or(requirement.Text, "*This clone never had its text.*"), 3),
		quietLine(facts(optionalText(requirement.Capability), g.If(awaitsCheck, later), g.If(hasHistory, history))),
	)
}

func actionTag(requirement view.Covered) g.Node {
	amended, removed := "amended", "removed"
	if requirement.Undelivered {
		amended, removed = "amendment", "removal"
	}
	switch requirement.Action() {
	case view.Amend:
		return g.Group{space(), tag(amended)}
	case view.Remove:
		return g.Group{space(), tag(removed)}
	}
	return nil
}

func deliveryTag(requirement view.Covered) g.Node {
	switch {
	case fullyDelivered(requirement):
		return h.Span(h.Class("tag done"), g.Text("delivered"))
	case requirement.Delivered:
		return tag("partly delivered")
	case requirement.Undelivered:
		return h.Span(h.Class("tag doing"), g.Text(undelivered))
	}
	return nil
}

func (c coverage) coveredBy(requirement view.Covered) g.Node {
	switch {
	case len(c.data.Packages) == 0:
		return nil
	case len(requirement.By) == 0 && !c.data.Change.Open():
		return quietLine(g.Text("No package delivered it."))
	case len(requirement.By) == 0:
		return quietLine(g.Text("No package covers it."))
	}
	return c.packageList(requirement.By, func(work view.Work) g.Node {
		return verifyProof(work.AboutWording(requirement.Requirement), false)
	})
}

func (c coverage) unlistedRow(packages []store.Package) g.Node {
	title := "Packages that cover no requirement"
	if !slices.ContainsFunc(packages, func(pkg store.Package) bool { return !pkg.In(store.StateCanceled) }) {
		title = "Canceled packages"
	}
	list := c.packageList(packages, func(work view.Work) g.Node { return verifyProof(work.Evidence, true) })
	return h.Li(h.Class("covered"), quietLine(g.Text(title)), list)
}

// packageList shows below each package the part of its proof that proofOf picks.
func (c coverage) packageList(packages []store.Package, proofOf func(view.Work) g.Node) g.Node {
	var rows g.Group
	for _, pkg := range packages {
		work := c.work[pkg.ID]
		rows = append(rows, c.packageRow(work, proofOf(work)))
		c.listed[pkg.ID] = true
	}
	return h.Ul(h.Class("covering"), rows)
}

func (c coverage) packageRow(work view.Work, proof g.Node) g.Node {
	if !c.isExport() {
		return coveringRow(c.href(c.data.Change, work.ID), work, proof)
	}
	// An export has no page for a package, so links to it lead to its first row here.
	target := h.Li(h.Class("target"), h.ID(anchor(c.data.Change, work.ID)))
	return g.Group{g.If(!c.listed[work.ID], target), coveringRow("", work, proof)}
}
