package board

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"dotclaude/internal/sys/lists"
	"dotclaude/internal/sys/textfile"
	"dotclaude/internal/text/phrase"
	"dotclaude/internal/view"
	"dotclaude/internal/view/report"
	"dotclaude/store"
)

func (r renderer) changePage(data changeData) page {
	body := g.Group{r.changeHeader(data), r.cancellation(data), changeNotices(data), r.changeSections(data)}
	return page{title: data.Change.ID, tab: "/changes", body: body}
}

func (r renderer) changeHeader(data changeData) g.Node {
	change := data.Change
	details := facts(
		g.If(data.Files.Title != change.ID, g.Text(change.ID)),
		optionalText(change.Size),
		g.If(change.Verify != "", labeled("each merge must pass ", verifyCommand(change.Verify))),
		r.ago(parseTime(change.Touched)),
	)
	return pageHeader(h.ID(anchor(change, "")),
		g.If(!r.isExport(), breadcrumbs(link("/changes", g.Text("Changes")))),
		spread(r.heading(1, userText(data.Files.Title)), badge(change.State)),
		h.P(details),
		g.If(change.Open(), nextLine(data.status.NextStep)),
	)
}

// cancellation says who canceled the change, when and why.
func (r renderer) cancellation(data changeData) g.Node {
	drop, found := view.Cancellation(data.Change, data.Events.Of(""))
	if !found || drop.Note == "" {
		return nil
	}
	by := g.If(drop.Actor != "", quietSpan(labeled(" by ", userText(drop.Actor))))
	title := h.P(icon(drop.State), bold("Canceled"), by)
	return h.Div(h.Class("card padded cancellation"), h.ID(drop.ID),
		spread(title, r.ago(drop.Time())),
		h.P(quoted(drop.Note)),
	)
}

func (r renderer) changeSections(data changeData) g.Node {
	texts := g.Group{
		r.fileSection(data.Change, "change.md", "About", data.about),
		r.fileSection(data.Change, "design.md", "Design", data.design),
		r.changeNotes(data),
	}
	claims := r.claimsSection(partAnchor(slug(data.Change), "team"), data.team)
	hasText := data.about != "" || data.design != ""
	switch {
	case len(data.Packages) > 0:
		return g.Group{
			summary(data.status.States, data.figures),
			claims,
			r.graphSection(data),
			r.coverageSection(data),
			r.timelineSection(data),
			column(texts),
		}
	case hasText && len(data.Requirements) > 0:
		// Until there are packages, what the change is for says the most.
		return g.Group{claims, h.Div(h.Class("split even"), h.Div(texts), r.coverageSection(data))}
	}
	return column(claims, texts, r.coverageSection(data))
}

// changeNotes leaves out the reason of a cancellation, which stands at the top of the page.
func (r renderer) changeNotes(data changeData) g.Node {
	own := data.Events.Of("")
	drop, _ := view.Cancellation(data.Change, own)
	others := lists.Filter(own, func(event store.Event) bool { return event.ID != drop.ID })
	return r.notesSection(partAnchor(slug(data.Change), "notes"), others)
}

// fileSection shows the prose of one of the change's files.
func (r renderer) fileSection(change store.Change, file, title, text string) g.Node {
	if text == "" {
		return nil
	}
	return r.section(partAnchor(slug(change), file), title, file, card(r.prose(text, 3)))
}

func changeNotices(data changeData) g.Node {
	var notices g.Group
	if data.status.Reverted {
		notices = append(notices, notice("It is reverted in git, so it delivers nothing.", ""))
	}
	if data.status.Absent {
		notices = append(notices, notice("Its folder is not in the main checkout. It may be on another branch.", ""))
	}
	if data.status.Problem != "" {
		notices = append(notices, notice("Its journal cannot be read: "+data.status.Problem, ""))
	}
	if data.status.Unsynced {
		notices = append(notices, notice("Its journal holds events that the store lacks.", ""))
	}
	if len(data.status.Unproven) > 0 {
		notices = append(notices, unprovenNotice(data.Change, data.status.Unproven))
	}
	if len(data.deps.Cycles) > 0 {
		notices = append(notices, cycleNotice(data.deps.Cycles))
	}
	if data.Change.Open() {
		for _, question := range data.Files.Questions {
			notices = append(notices, questionNotice(question, data.Files.Dir))
		}
	}
	return notices
}

// unprovenNotice takes the subjects as a status lists them: the change first, if it is one.
func unprovenNotice(change store.Change, subjects []string) g.Node {
	if !change.Proven {
		subjects = append([]string{"this change"}, subjects[1:]...)
	}
	return notice("Unproven: the history of "+strings.Join(subjects, ", ")+" skipped a gate.", "")
}

func cycleNotice(packages []string) g.Node {
	names := strings.Join(packages, ", ")
	return notice(names+" wait for each other. The graph leaves out an arrow of each cycle.", "")
}

func questionNotice(question textfile.Fault, changeDir string) g.Node {
	_, asked, _ := strings.Cut(question.Cause, "CLARIFICATION")
	asked = cmp.Or(strings.Trim(asked, " :]"), question.Cause)
	file := strings.TrimPrefix(question.File, changeDir+"/")
	return notice(fmt.Sprintf("Open question in %s:%d: %s", file, question.Line, asked), "")
}

// summary is the change's progress and the main figures of its report.
func summary(counts view.Counts, figures report.Report) g.Node {
	tiles := g.Group{
		progressTile(counts),
		firstTryTile(figures.FirstTry.Both),
		reworkTile(figures.Rework),
		tokensTile(figures.Agents),
	}
	hasTile := slices.ContainsFunc(tiles, func(tile g.Node) bool { return tile != nil })
	return g.If(hasTile, h.Div(h.Class("card summary"), tiles))
}

// progressTile is left out if all packages are canceled.
func progressTile(counts view.Counts) g.Node {
	if counts.Total() == 0 {
		return nil
	}
	return h.Div(h.Class("wide"),
		quietLine(g.Text("Packages done")),
		bigFigure(g.Textf("%d", counts.Done), h.Small(g.Textf(" of %d", counts.Total()))),
		progress(counts),
	)
}

func firstTryTile(share report.Share) g.Node {
	if share.Of == 0 {
		return nil
	}
	return tile(g.Text("First try"), share.Percent(), fmt.Sprintf("%d of %d passed", share.Passed, share.Of))
}

func reworkTile(rework report.Rework) g.Node {
	if rework.Packages == 0 {
		return nil
	}
	times := rework.FailedVerifies + rework.Rejections + rework.FailedMerges + rework.Revisions
	return tile(g.Text("Sent back"), strconv.Itoa(times), "in "+phrase.Count(rework.Packages, "package"))
}

func tokensTile(agents []report.Agent) g.Node {
	if len(agents) == 0 {
		return nil
	}
	var turns, tokens int64
	for _, agent := range agents {
		turns += agent.Turns
		tokens += agent.Tokens
	}
	return tile(g.Text("Tokens"), compactNumber(tokens), "in "+phrase.Count(int(turns), "turn"))
}

// tile is a figure with its name above it and a remark below.
func tile(name g.Node, figure, remark string) g.Node {
	return h.Div(quietLine(name), bigFigure(g.Text(figure)), quietLine(g.Text(remark)))
}
