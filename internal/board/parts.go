package board

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"dotclaude/internal/agent/runs"
	"dotclaude/internal/flow"
	m "dotclaude/internal/markup"
	"dotclaude/internal/sys/git"
	"dotclaude/internal/text/markdown"
	"dotclaude/internal/view/diagram"
	"dotclaude/store"
)

// symbols gives each state a shape of its own, like the one that the command line prints.
const symbols m.HTML = `<svg class="symbols" aria-hidden="true">` +
	`<symbol id="i-planned" viewBox="0 0 16 16"><circle cx="8" cy="8" r="6"/></symbol>` +
	`<symbol id="i-doing" viewBox="0 0 16 16"><circle cx="8" cy="8" r="6"/><path fill="currentColor" stroke="none" d="M6.3 5l4.7 3-4.7 3z"/></symbol>` +
	`<symbol id="i-verified" viewBox="0 0 16 16"><circle cx="8" cy="8" r="6"/><path fill="currentColor" stroke="none" d="M8 2a6 6 0 0 0 0 12z"/></symbol>` +
	`<symbol id="i-approved" viewBox="0 0 16 16"><circle cx="8" cy="8" r="6"/><circle cx="8" cy="8" r="2.4" fill="currentColor"/></symbol>` +
	`<symbol id="i-done" viewBox="0 0 16 16"><path stroke-width="2" d="M3 8.5l3.4 3.4L13 4.6"/></symbol>` +
	`<symbol id="i-blocked" viewBox="0 0 16 16"><path stroke-width="2" d="M4 4l8 8M12 4l-8 8"/></symbol>` +
	`<symbol id="i-failed" viewBox="0 0 16 16"><path d="M8 2.2l6.3 11.2H1.7zM8 6.6v2.8M8 11.4v.1"/></symbol>` +
	`<symbol id="i-canceled" viewBox="0 0 16 16"><circle cx="8" cy="8" r="6"/><path d="M3.8 12.2l8.4-8.4"/></symbol></svg>`

// tone names the shape and colour of a state, a reason to wait or an outcome.
func tone(state string) string {
	switch state {
	case store.Doing, store.Implementing, runs.Running, flow.Revised:
		return "doing"
	case store.Verified, store.Specified, flow.ToReview:
		return "verified"
	case store.Approved, store.Accepted, flow.ToMerge:
		return "approved"
	case store.Done, store.Archived, runs.Completed, "delivered", "living":
		return "done"
	case store.Blocked:
		return "blocked"
	case flow.VerifyFailed, flow.MergeFailed, flow.Rejected, runs.Failed, runs.TurnLimit, diagram.Missing, "unproven":
		return "failed"
	case store.Canceled, runs.Killed, runs.Expired:
		return "canceled"
	}
	return "planned"
}

func icon(state string) m.HTML {
	return m.El("svg.icon."+tone(state), m.Attrs{"aria-hidden", "true"}, m.El("use", m.Attrs{"href", "#i-" + tone(state)}))
}

// badge shows a state by shape, word and colour.
func badge(state string) m.HTML { return m.El("span.badge."+tone(state), icon(state), state) }

// typed is a line of the user's text, which may run right to left.
func typed(text string) m.HTML { return m.El("bdi", text) }

// command is a line to copy. Each word is an element, so that the line breaks between words and not at a dash.
func command(line string) m.HTML {
	words := m.Each(strings.Fields(line), func(word string) m.HTML { return " " + m.El("span", word) })
	return m.El("code.command", m.HTML(strings.TrimPrefix(string(words), " ")))
}

func commit(sha string) m.HTML {
	return m.If(sha != "", m.El("code", m.Attrs{"title", sha}, git.Label(sha)))
}

// prose renders Markdown whose headings start at the level top.
func (v view) prose(text string, top int) m.HTML {
	return m.El("div.prose", markdown.HTML(text, top+v.depth))
}

// unfolded says how details start out.
func unfolded(open bool) m.Attrs {
	if open {
		return m.Attrs{"open", ""}
	}
	return nil
}

func nothing(content ...any) m.HTML { return m.El("p.card.nothing", content...) }

func notice(text, fix string) m.HTML {
	return m.El("p.notice.doing", icon("unproven"), m.El("span", text, m.If(fix != "", " ", command(fix))))
}

// facts writes the parts that are not empty, with dots between them.
func facts(parts ...any) m.HTML {
	return m.El("span.facts", m.Each(parts, func(part any) m.HTML { return m.If(m.Join(part) != "", m.El("span", part), " ") }))
}

func sentence(text string) string {
	first, size := utf8.DecodeRuneInString(text)
	return string(unicode.ToUpper(first)) + strings.TrimSuffix(text[size:], ".") + "."
}

func percent(part, whole float64) string { return fmt.Sprintf("%.2f%%", 100*part/whole) }

// agentName drops the plugin's prefix from the names of its own agents.
func agentName(agent string) string { return strings.TrimPrefix(agent, "dotclaude:") }

// progress is a bar of the packages by state, with the same counts in words.
func progress(counts flow.Counts) m.HTML {
	if counts.Total() == 0 {
		return ""
	}
	var bars, words []m.HTML
	before, total := 0, float64(counts.Total())
	for _, state := range []string{store.Done, store.Approved, store.Verified, store.Doing, store.Blocked, store.Planned} {
		if n := *counts.Of(state); n > 0 {
			bars = append(bars, m.El("rect."+state, m.Attrs{"x", percent(float64(before), total), "width", percent(float64(n), total), "height", "100%"}))
			words, before = append(words, m.El("span", icon(state), n, " ", state), " "), before+n
		}
	}
	return m.El("div.progress", m.El("svg.meter", m.Attrs{"aria-hidden", "true"}, bars), m.El("div.tally", words))
}

// evidence lists the steps that stand behind a package's state.
func evidence(work flow.Work) m.HTML {
	run, passed := work.Passed()
	review, approved := work.Approval()
	return m.El("span.evidence", facts(
		m.If(!work.Proven, badge("unproven")),
		m.If(passed, m.El("code", run.Command), " passed", m.If(work.Commit != "", " at ", commit(work.Commit))),
		m.If(approved, "approved", m.If(review.Actor != "", " by ", typed(review.Actor))),
		m.If(work.Merged != "", "merged at ", commit(work.Merged)),
		m.If(!passed && work.Proven && work.State != store.Canceled, "no evidence yet")))
}

// covering is a package's line below a requirement.
func covering(href string, work flow.Work) m.HTML {
	return m.El("li", badge(work.State), m.El("div", link(href, m.El("b", work.ID), " ", typed(work.Title)), evidence(work)))
}
