package board

import (
	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"dotclaude/internal/agent/runs"
	"dotclaude/internal/proof/check"
	"dotclaude/internal/view"
	"dotclaude/store"
)

// symbols gives each tone a shape of its own, like the one that the command line prints for a state.
const symbols = `<svg class="symbols" aria-hidden="true">` +
	`<symbol id="i-planned" viewBox="0 0 16 16"><circle cx="8" cy="8" r="6"/></symbol>` +
	`<symbol id="i-doing" viewBox="0 0 16 16"><circle cx="8" cy="8" r="6"/>` +
	`<path fill="currentColor" stroke="none" d="M6.3 5l4.7 3-4.7 3z"/></symbol>` +
	`<symbol id="i-verified" viewBox="0 0 16 16"><circle cx="8" cy="8" r="6"/>` +
	`<path fill="currentColor" stroke="none" d="M8 2a6 6 0 0 0 0 12z"/></symbol>` +
	`<symbol id="i-approved" viewBox="0 0 16 16"><circle cx="8" cy="8" r="6"/>` +
	`<circle cx="8" cy="8" r="2.4" fill="currentColor"/></symbol>` +
	`<symbol id="i-done" viewBox="0 0 16 16"><path stroke-width="2" d="M3 8.5l3.4 3.4L13 4.6"/></symbol>` +
	`<symbol id="i-blocked" viewBox="0 0 16 16"><path stroke-width="2" d="M4 4l8 8M12 4l-8 8"/></symbol>` +
	`<symbol id="i-failed" viewBox="0 0 16 16"><path d="M8 2.2l6.3 11.2H1.7zM8 6.6v2.8M8 11.4v.1"/></symbol>` +
	`<symbol id="i-canceled" viewBox="0 0 16 16"><circle cx="8" cy="8" r="6"/><path d="M3.8 12.2l8.4-8.4"/></symbol>` +
	`<symbol id="i-weak" viewBox="0 0 16 16"><path stroke-width="2" d="M2.5 9c2-4 4-3 5.5-1s3.5 3 5.5-1"/></symbol>` +
	`</svg>`

// The labels that only the board has.
const (
	unproven     = "unproven"
	living       = "living"
	undelivered  = "undelivered"
	weak         = "weak"
	weakEvidence = "weak evidence"
	doubted      = "doubted"
	// These are for the claims of other clones.
	claimed       = "claimed"
	lapsed        = "lapsed"
	stuck         = "stuck"
	doneElsewhere = "done there"
)

// tone names the shape and colour of a label: a state, a reason to wait, the outcome of an agent run or the
// status of a requirement. It is both a class in the style sheet and a part of an id in symbols.
func tone(label string) string {
	switch label {
	case runs.Running, view.Revised, claimed:
		return "doing"
	case weak, doubted:
		return "weak"
	case view.ToReview:
		return "verified"
	case view.AgentEnded, stuck:
		return "failed"
	case view.ToMerge:
		return "approved"
	case runs.Completed, living, doneElsewhere, string(check.Holds):
		return "done"
	case view.VerifyFailed, view.MergeFailed, view.Rejected, runs.Failed, runs.TurnLimit, runs.TimedOut,
		view.Missing, unproven, string(check.Broken): // check.Missing is the same word as view.Missing
		return "failed"
	case runs.Killed, runs.Limited, runs.Expired, undelivered, lapsed, string(check.Untested):
		return "canceled"
	}
	return stateTone(store.State(label))
}

func stateTone(state store.State) string {
	switch state {
	case store.StateDoing, store.StateImplementing:
		return "doing"
	case store.StateVerified, store.StateSpecified:
		return "verified"
	case store.StateApproved, store.StateAccepted:
		return "approved"
	case store.StateDone, store.StateArchived:
		return "done"
	case store.StateBlocked:
		return "blocked"
	case store.StateCanceled:
		return "canceled"
	}
	return "planned"
}

func icon(label string) g.Node {
	return h.SVG(h.Class("icon "+tone(label)), decorative(), g.El("use", symbolHref(label)))
}

func symbolHref(label string) g.Node { return h.Href("#i-" + tone(label)) }

// badge shows a label by shape, word and colour.
func badge(label string) g.Node {
	return h.Span(h.Class("badge "+tone(label)), icon(label), g.Text(label))
}

// progress is a bar of the packages by state, with the same counts in words.
func progress(counts view.Counts) g.Node {
	if counts.Total() == 0 {
		return nil
	}
	order := []store.State{
		store.StateDone, store.StateApproved, store.StateVerified,
		store.StateDoing, store.StateBlocked, store.StatePlanned,
	}
	var segments, legend g.Group
	before := 0
	for _, state := range order {
		label := string(state)
		count := counts.Of(state)
		if count == 0 {
			continue
		}
		segments = append(segments, progressSegment(label, before, count, counts.Total()))
		legend = append(legend, h.Span(icon(label), g.Textf("%d %s", count, label)), space())
		before += count
	}
	return h.Div(h.Class("progress"),
		h.SVG(h.Class("meter"), decorative(), segments),
		h.Div(h.Class("tally"), legend),
	)
}

func progressSegment(class string, before, count, total int) g.Node {
	left := percent(float64(before), float64(total))
	width := percent(float64(count), float64(total))
	return g.El("rect", h.Class(class), g.Attr("x", left), h.Width(width), h.Height("100%"))
}

// doneCount says how many of a change's packages are done.
func doneCount(done, total int) g.Node { return g.If(total > 0, g.Textf("%d of %d done", done, total)) }
