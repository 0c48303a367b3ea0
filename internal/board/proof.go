package board

import (
	"cmp"
	"slices"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"dotclaude/internal/project"
	"dotclaude/internal/proof/check"
	"dotclaude/internal/view"
	"dotclaude/store"
)

// verifyProof shows the tests that a verify bound, and its doubts. With namesRequirements, each test says which
// requirement it is for.
func verifyProof(evidence view.Evidence, namesRequirements bool) g.Node {
	var rows g.Group
	for _, test := range evidence.Tests() {
		label := g.If(namesRequirements, g.Group{idLabel(cmp.Or(test.Requirement, "The fix")), space()})
		rows = append(rows, testRow(label, test))
	}
	if evidence.Proof != nil {
		for _, doubt := range evidence.Proof.Doubts {
			rows = append(rows, doubtRow(doubt.String()))
		}
	}
	for _, revised := range evidence.Revised {
		rows = append(rows, doubtRow(revised.Line()))
	}
	return testList(rows)
}

func testList(rows g.Group) g.Node { return g.If(len(rows) > 0, h.Ul(h.Class("tests"), rows)) }

func doubtRow(text string) g.Node {
	return h.Li(icon(doubted), h.Div(bold("Doubt: "), h.Span(quoted(text))))
}

func testRow(label g.Node, test view.Test) g.Node {
	seen := g.Group{quietSpan(g.Text(test.Seen())), g.If(test.Weak(), warningTag(weak))}
	if test.Problem != nil {
		return failingTestRow(*test.Problem, g.If(test.Before != "", quietLine(seen)))
	}
	description := h.Div(
		h.P(label, g.If(test.Test != "", g.Group{code(test.Test), space()}), seen),
		g.If(test.Flaky, quietLine(g.Text("Flaky: it passed in one run of two at the last check."))),
	)
	return h.Li(icon(testLabel(test)), description)
}

// failingTestRow starts with the problem, whose message names the test.
func failingTestRow(problem check.Problem, earlier g.Node) g.Node {
	output := plainOutput(problem.Output)
	message := h.P(h.Class("problem failed"), userText(problem.Message))
	return h.Li(icon(string(check.Broken)), h.Div(message, earlier, g.If(output != "", outputBox(output))))
}

func testLabel(test view.Test) string {
	switch {
	case test.Weak():
		return weak
	case test.Before == store.BeforeFailed:
		return string(check.Holds)
	}
	return string(check.Untested)
}

func warningTag(text string) g.Node {
	return g.Group{space(), h.Span(h.Class("tag doing"), g.Text(text))}
}

// livingProof shows a living requirement's state at the last check, and its tests. It leaves out those that the
// page shows nearby, unless the check has something to say of them.
func (r renderer) livingProof(proved view.Proved, nearby []view.Test) g.Node {
	var rows g.Group
	for _, test := range proved.Tests {
		isNearby := slices.ContainsFunc(nearby, func(other view.Test) bool { return other.Test == test.Test })
		if !isNearby || test.Problem != nil || test.Flaky {
			rows = append(rows, testRow(nil, test))
		}
	}
	return h.Div(h.Class("proof"), r.checkLine(proved), testList(rows))
}

func (r renderer) checkLine(proved view.Proved) g.Node {
	return h.P(h.Class("checked"),
		badge(string(proved.Status)), g.If(view.OnlyWeak(proved.Tests), warningTag(weakEvidence)), space(),
		quietSpan(r.checkFacts(proved.Checked)),
	)
}

func (r renderer) checkFacts(checked view.Checked) g.Node {
	switch {
	case checked.Status == check.Untested && checked.Exempt() != "":
		return labeled("exempt: ", userText(checked.Exempt()))
	case checked.Status == check.Untested:
		return g.Text("no test is named for it")
	case checked.ProofOff:
		return proofOff()
	case checked.Last == nil:
		return g.Group{code("spec check"), g.Text(" has not run its tests in this clone")}
	case checked.OtherSettings:
		return g.Text("the last check ran with other settings than " + project.ConfigFile + " has now")
	case !checked.IsCurrent():
		const changed = "its text or its tests have changed since the last check, which said: "
		return facts(g.Text(changed+string(checked.Last.Status)), r.checkedAt(checked.Last.Stamp))
	}
	return facts(r.checkedAt(checked.Last.Stamp), g.If(checked.HeadMoved, headMoved()), firstBad(checked.Last.Origin))
}

func (r renderer) checkedAt(stamp check.Stamp) g.Node {
	return g.Group{g.Text("checked at "), commit(stamp.Commit), g.Text(", "), r.ago(stamp.At)}
}

func proofOff() g.Node { return g.Group{g.Text("no check can run without "), code("proof.tests")} }

func headMoved() g.Node { return g.Text("HEAD has moved since") }

// firstBad shows what a bisection found.
func firstBad(origin check.Origin) g.Node {
	switch {
	case origin.Since != "":
		note := g.If(origin.Note != "", labeled("; ", userText(origin.Note)))
		by := labeled(", by ", userText(origin.Author))
		return g.Group{g.Text("since "), commit(origin.Since), space(), userText(origin.Subject), by, note}
	case origin.Note != "":
		return labeled("the search for its first bad commit was inconclusive: ", userText(origin.Note))
	}
	return nil
}

// checkNotices says what keeps the statuses on a page from being the whole truth.
func (r renderer) checkNotices(checks view.Checks) g.Node {
	var notices g.Group
	if failure := checks.Failure; failure != nil {
		text := g.Group{
			g.Text("The last "), code("spec check"), g.Text(" (at "), commit(failure.Commit), g.Text(", "),
			r.ago(failure.At), g.Text(") checked no requirement: "), userText(failure.Cause),
		}
		notices = append(notices, h.P(h.Class("notice doing"), icon(unproven), h.Span(text)))
	}
	for _, fault := range checks.Faults {
		notices = append(notices, notice(fault.Error(), ""))
	}
	return notices
}
