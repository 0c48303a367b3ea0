package board

import (
	"strconv"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"
)

func (r renderer) changesPage(data changesData) page {
	totals := facts(g.Textf("%d open", data.openCount), g.Textf("%d finished", data.finishedCount))
	header := pageHeader(r.heading(1, g.Text("Changes")), h.P(totals))
	list := r.changeList(data.rows)
	if len(data.rows) == 0 {
		list = r.welcomeSection()
	}
	body := g.Group{header, list, changePages(data.pageNumber, data.pageCount)}
	return page{title: "Changes", tab: "/changes", body: body}
}

func (r renderer) changeList(rows []listedChange) g.Node { return rowList(g.Map(rows, r.changeRow)) }

func (r renderer) changeRow(row listedChange) g.Node {
	change := row.change
	details := facts(
		g.If(row.reverted, g.Text("reverted")),
		g.If(row.absent, g.Text("not checked out")),
		doneCount(row.counts.Done, row.counts.Total()),
		optionalText(change.Size),
		r.ago(parseTime(change.Touched)),
	)
	return h.Li(h.Class("listed"), h.ID(change.Origin),
		badge(change.State),
		rowTitle(r.href(change, ""), bold(change.ID)),
		quietLine(details),
		g.If(row.dropReason != "", h.P(h.Class("cause reason"), userText(row.dropReason))),
	)
}

func changePages(current, count int) g.Node {
	return pagination(current, count, pageLink(current-1, "← Newer"), pageLink(current+1, "Older →"))
}

func pageLink(number int, text string) g.Node {
	return link("/changes?page="+strconv.Itoa(number), g.Text(text))
}
