package board

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"dotclaude/internal/sys/shell"
	"dotclaude/internal/text/printable"
	"dotclaude/internal/view"
	"dotclaude/store"
)

// attemptsSection shows the newest attempt first.
func (r renderer) attemptsSection(attempts []attempt, hasTeam bool) g.Node {
	const id, title = "attempts", "Attempts"
	if len(attempts) == 0 && hasTeam {
		return r.section(id, title, "", emptyCard(g.Text("This clone has no record of work on it.")))
	}
	if len(attempts) == 0 {
		return r.section(id, title, "", emptyCard(g.Text("Work on it has not begun.")))
	}
	var cards g.Group
	for i, one := range slices.Backward(attempts) {
		cards = append(cards, r.attemptCard(i+1, one))
	}
	return r.section(id, title, strconv.Itoa(len(attempts)), cards)
}

func (r renderer) attemptCard(number int, events attempt) g.Node {
	name := h.Div(r.heading(3, g.Textf("Attempt %d", number)), space(), commit(events.sha()))
	return h.Article(h.Class("card attempt"), h.ID(fmt.Sprint("attempt-", number)),
		h.Header(h.Class("line"), name, badge(view.Outcome(events.last()))),
		h.Ol(g.Map(events, r.eventRow)),
	)
}

func (r renderer) eventRow(event attemptEvent) g.Node {
	description := h.Div(
		spread(eventTitle(event.Event), r.ago(event.Time())),
		verifyLine(event),
		g.If(event.Note != "", h.P(quoted(event.Note))),
		g.If(len(event.Conflicts) > 0, h.P(conflicts(event.Conflicts))),
		findingList(event.Findings),
		g.If(event.Is(store.MoveVerify), verifyProof(view.Evidence{Proof: event.Proof}, true)),
		outputDetails(event),
	)
	return h.Li(h.ID(event.ID), icon(view.Outcome(event.Event)), description)
}

func eventTitle(event store.Event) g.Node {
	details := facts(
		g.If(event.Actor != "", labeled("by ", userText(event.Actor))),
		optionalText(event.Decision),
		g.If(!event.Proven, g.Text(unproven)),
	)
	return h.P(bold(capitalize(eventName(event))), space(), quietSpan(details))
}

func eventName(event store.Event) string {
	if !event.Proven {
		return "marked " + event.State
	}
	name := view.Outcome(event)
	switch store.State(name) {
	case store.StateDoing:
		return "started"
	case store.StateVerified:
		return "verify passed"
	case store.StateDone:
		return "merged"
	}
	return name
}

// verifyLine says which command the event ran, and how that ended.
func verifyLine(event attemptEvent) g.Node {
	if event.Verify == nil {
		return nil
	}
	took := time.Duration(event.DurationMS) * time.Millisecond
	return quietLine(facts(
		verifyCommand(event.Verify.Command),
		g.Textf("exit %d", event.Verify.Exit),
		g.If(took > 0, g.Text(duration(took))),
		g.If(event.SHA != "", labeled("at ", commit(cmp.Or(event.Merged, event.SHA)))),
		g.If(!event.ranHere, g.Text("its output is in the clone that ran it")),
		g.If(event.ranHere && !event.hasOutput(), g.Text("no output")),
	))
}

func (e attemptEvent) hasOutput() bool { return strings.TrimSpace(e.output) != "" }

// quoted is the attributes and the text of an element that shows a note or a finding.
func quoted(text string) g.Node { return g.Group{h.Class("said"), h.Dir("auto"), g.Text(text)} }

func findingList(findings []string) g.Node {
	if len(findings) == 0 {
		return nil
	}
	items := g.Map(findings, func(finding string) g.Node { return h.Li(quoted(finding)) })
	return h.Ul(h.Class("findings"), items)
}

// outputDetails starts out unfolded if the command failed.
func outputDetails(event attemptEvent) g.Node {
	if !event.hasOutput() {
		return nil
	}
	output := event.output
	var cutNotice g.Node
	if shell.FillsLimit(output) {
		output = withoutPartialLine(output)
		cutNotice = quietLine(g.Textf("Its start is cut off: only the last %d KiB are kept.", shell.OutputLimit>>10))
	}
	return h.Details(g.If(event.In(store.StateDoing), h.Open()),
		h.Summary(h.Class("quiet"), g.Text("Output")),
		cutNotice,
		outputBox(plainOutput(output)),
	)
}

// withoutPartialLine drops the first line of an output that was cut, which may begin inside an escape sequence.
// It keeps a line that is a good part of all there is.
func withoutPartialLine(output string) string {
	const longestDropped = 4 << 10
	first, rest, found := strings.Cut(output, "\n")
	if !found || len(first) > longestDropped {
		return output
	}
	return rest
}

func outputBox(text string) g.Node {
	return h.Div(h.Class("output"), h.TabIndex("0"), h.Pre(g.Text(text)))
}

// plainOutput drops the colours and cursor moves that test runners print.
func plainOutput(output string) string {
	return strings.TrimRight(printable.Text(output), "\n")
}
