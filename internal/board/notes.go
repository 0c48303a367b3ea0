package board

import (
	"slices"
	"strconv"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"dotclaude/store"
)

// notesSection shows what was said at events that have no other place on a page, newest first. A search hit leads to
// the event's id.
func (r renderer) notesSection(id string, events []store.Event) g.Node {
	var rows g.Group
	for _, event := range slices.Backward(events) {
		if event.Note != "" || len(event.Findings) > 0 {
			rows = append(rows, r.noteRow(event))
		}
	}
	if len(rows) == 0 {
		return nil
	}
	return r.section(id, "Notes", strconv.Itoa(len(rows)), rowList(rows))
}

func (r renderer) noteRow(event store.Event) g.Node {
	by := g.If(event.Actor != "", quietSpan(labeled(" by ", userText(event.Actor))))
	return h.Li(h.ID(event.ID),
		spread(h.P(bold(capitalize(event.Move)), by), r.ago(event.Time())),
		g.If(event.Note != "", h.P(quoted(event.Note))),
		findingList(event.Findings),
	)
}
