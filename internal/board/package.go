package board

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"dotclaude/internal/agent/runs"
	"dotclaude/internal/flow"
	m "dotclaude/internal/markup"
	"dotclaude/internal/spec/specfile"
	"dotclaude/internal/text/phrase"
	"dotclaude/internal/view/report"
	"dotclaude/store"
)

func (v view) pkg(ref string) (page, error) {
	pkg, err := v.f.Package(v.ctx, ref)
	if err != nil {
		return page{}, err
	}
	shown, shownErr := v.f.ShowPackage(v.ctx, pkg)
	events, eventsErr := v.f.Store.PackageEvents(v.ctx, pkg)
	history, historyErr := v.runsOf(pkg.Change)
	tries := flow.Attempts(flow.NewTrails(events).Of(pkg.ID))
	attempts, err := v.attempts(tries)
	if err := cmp.Or(shownErr, eventsErr, historyErr, err); err != nil {
		return page{}, err
	}
	var latest store.Event
	if len(tries) > 0 {
		latest = tries[len(tries)-1][len(tries[len(tries)-1])-1]
	}
	history = slices.DeleteFunc(history, func(run runs.Run) bool { return run.Package != pkg.ID })
	return page{title: pkg.Ref(), tab: "/changes", body: m.Join(
		m.El("header.head",
			crumbs(link("/changes", "Changes"), link(v.href(pkg.Change, ""), pkg.Change.ID)),
			m.El("div.line", v.heading(1, m.El("span.id", pkg.ID), " ", typed(pkg.Title)), badge(pkg.State)),
			m.If(pkg.Open() && pkg.Change.Open(), m.El("p.next", "Next ", command(nextFor(pkg, latest))))),
		m.If(!pkg.Proven, notice("Unproven: the history behind this state skipped a gate.", "")),
		m.El("div.split",
			m.El("div", attempts,
				v.section("brief", "Brief", nil, m.El("div.card.padded", v.prose(cmp.Or(specfile.ProseOf(shown.Brief), "*This clone has no text for it.*"), 3))),
				m.If(len(shown.Requirements) > 0, v.section("requirements", "Requirements", nil, m.El("ul.card.rows",
					m.Each(shown.Requirements, func(r flow.RequirementView) m.HTML {
						return m.El("li", v.heading(3, link("/requirements/"+r.ID, m.El("span.id", r.ID), " ", typed(r.Name))), v.prose(r.Text, 4))
					}))))),
			m.El("div", v.details(pkg, shown), v.packageRuns(history))),
	)}, nil
}

func (v view) details(pkg store.Package, shown flow.PackageView) m.HTML {
	entry := func(name string, value m.HTML) m.HTML { return m.If(value != "", m.El("dt", name), m.El("dd", value)) }
	code := func(text string) m.HTML { return m.If(text != "", m.El("p", m.El("code", text))) }
	return v.section("details", "Details", nil, m.El("dl.card.padded",
		entry("Verify", code(shown.Verify)),
		entry("Owns", cmp.Or(m.Each(shown.Owns, code), "Anything")),
		entry("Waits for", m.Each(shown.Deps, func(dep flow.Dep) m.HTML {
			return m.El("p", link(v.href(pkg.Change, dep.ID), dep.ID), " ", badge(dep.State))
		})),
		entry("Wave", m.Join(shown.Wave)), entry("Agent", m.Text(shown.Agent)),
		entry("Started at", commit(shown.Start)), entry("Branch", code(shown.Branch))))
}

func (v view) packageRuns(history []runs.Run) m.HTML {
	return m.If(len(history) > 0, v.section("runs", "Agent runs", len(history), m.El("ul.card.rows", m.Each(history, func(run runs.Run) m.HTML {
		return m.El("li", m.El("div.line", m.El("b", agentName(run.Agent)), badge(run.Outcome)),
			m.El("p.quiet", facts(run.Model, phrase.Count(int(run.Turns), "turn"), m.If(run.Tokens > 0, compact(run.Tokens), " tokens"),
				report.Duration(max(0, run.End.Sub(run.Start).Seconds())))))
	}))))
}

// attempts shows the newest first.
func (v view) attempts(tries [][]store.Event) (m.HTML, error) {
	if len(tries) == 0 {
		return v.section("attempts", "Attempts", nil, nothing("Work on it has not begun.")), nil
	}
	var cards []m.HTML
	for i, events := range slices.Backward(tries) {
		var steps []m.HTML
		sha, last := "", events[len(events)-1]
		for _, event := range events {
			output, err := v.f.Store.Output(v.ctx, event)
			if err != nil && !errors.Is(err, store.ErrNotFound) {
				return "", err
			}
			sha, steps = cmp.Or(event.SHA, sha), append(steps, v.step(event, output.Text, err == nil))
		}
		cards = append(cards, m.El("article.card.attempt", m.Attrs{"id", fmt.Sprint("attempt-", i+1)},
			m.El("header.line", m.El("div", v.heading(3, "Attempt ", i+1), " ", commit(sha)), badge(cmp.Or(flow.Setback(last), last.State))),
			m.El("ol", steps)))
	}
	return v.section("attempts", "Attempts", len(tries), cards), nil
}

// step is one event. ranHere says that this clone has its command's output.
func (v view) step(event store.Event, output string, ranHere bool) m.HTML {
	outcome := cmp.Or(flow.Setback(event), event.State)
	name := map[string]string{store.Doing: "started", store.Verified: "verify passed", store.Done: "merged"}[outcome]
	if !event.Proven {
		name = "marked " + event.State
	}
	var ran m.HTML
	if event.Verify != nil {
		ran = m.El("p.quiet", facts(m.El("code", event.Verify.Command), fmt.Sprint("exit ", event.Verify.Exit),
			m.If(event.DurationMS > 0, report.Duration(float64(event.DurationMS)/1000)), m.If(event.SHA != "", "at ", commit(cmp.Or(event.Merged, event.SHA))),
			m.If(!ranHere, "its output is in the clone that ran it"), m.If(ranHere && strings.TrimSpace(output) == "", "no output")))
	}
	return m.El("li", m.Attrs{"id", event.ID}, icon(outcome), m.El("div",
		m.El("div.line",
			m.El("p", m.El("b", strings.TrimSuffix(sentence(cmp.Or(name, outcome)), ".")), " ",
				m.El("span.quiet", facts(m.If(event.Actor != "", "by ", typed(event.Actor)), event.Decision, m.If(!event.Proven, "unproven")))),
			v.ago(event.Time())),
		ran,
		m.If(event.Note != "", m.El("p.said", m.Attrs{"dir", "auto"}, event.Note)),
		m.If(len(event.Conflicts) > 0, m.El("p", cause(event))),
		findings(event.Findings),
		m.If(strings.TrimSpace(output) != "", m.El("details", unfolded(event.State == store.Doing), m.El("summary.quiet", "Output"),
			m.El("div.output", m.Attrs{"tabindex", 0}, m.El("pre", plainOutput(output)))))))
}

// plainOutput drops the colours and cursor moves that test runners print.
func plainOutput(output string) string {
	return strings.TrimRight(regexp.MustCompile("\x1b\\[[0-?]*[ -/]*[@-~]").ReplaceAllString(output, ""), "\n")
}

func findings(list []string) m.HTML {
	return m.If(len(list) > 0, m.El("ul.findings", m.Each(list, func(finding string) m.HTML { return m.El("li.said", m.Attrs{"dir", "auto"}, finding) })))
}
