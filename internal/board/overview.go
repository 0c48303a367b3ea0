package board

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"dotclaude/internal/agent/runs"
	"dotclaude/internal/flow"
	m "dotclaude/internal/markup"
	"dotclaude/internal/spec/specfile"
	"dotclaude/internal/text/natural"
	"dotclaude/internal/text/phrase"
	"dotclaude/store"
	"dotclaude/store/db"
)

// shown is how many rows a list on the overview has until the reader asks for all.
const shown = 12

// openChanges returns those whose files are checked out, the one with the newest event first.
func (v view) openChanges() ([]store.Change, error) {
	open, err := v.f.Store.Recent(v.ctx, 1<<30)
	slices.SortFunc(open, newestFirst)
	return open, err
}

func newestFirst(a, b store.Change) int {
	return cmp.Or(cmp.Compare(b.Touched, a.Touched), natural.Compare(a.ID, b.ID))
}

func (v view) overview(all bool) (page, error) {
	open, err := v.openChanges()
	if err != nil {
		return page{}, err
	}
	var live []runs.Live
	var room runs.Room
	var samples []db.UsageSample
	err = v.f.Store.View(v.ctx, func(q *db.Queries) error {
		var liveErr, roomErr, samplesErr error
		live, liveErr = runs.In(q, v.now).Live(v.ctx)
		room, roomErr = runs.In(q, v.now).Room(v.ctx, v.f.Project)
		samples, samplesErr = q.UsageRecent(v.ctx, chartSamples)
		return cmp.Or(liveErr, roomErr, samplesErr)
	})
	waiting, waitingErr := v.f.Waiting(v.ctx, open)
	unknown, unknownErr := v.f.UnknownJournals(v.ctx)
	if err := cmp.Or(err, waitingErr, unknownErr); err != nil {
		return page{}, err
	}

	var work m.HTML
	if len(open) == 0 {
		if work, err = v.idle(); err != nil {
			return page{}, err
		}
	} else {
		needs, needsErr := v.needs(waiting, live, all)
		changes, changesErr := v.openList(open, all)
		if err := cmp.Or(needsErr, changesErr); err != nil {
			return page{}, err
		}
		work = needs + changes
	}
	title := "Overview"
	if len(waiting) > 0 {
		title = fmt.Sprintf("(%d) Overview", len(waiting))
	}
	return page{title: title, tab: "/", body: m.Join(
		m.El("header.head", v.heading(1, "Overview"), m.El("p", facts(
			m.If(len(waiting) > 0, phrase.Count(len(waiting), "package"), " waiting"), m.If(len(open) > 0, phrase.Count(len(open), "open change")),
			m.If(len(live) > 0, phrase.Count(len(live), "agent"), " at work")))),
		m.If(len(unknown) > 0, notice("Journals hold "+phrase.Count(len(unknown), "change")+" that the store lacks.", "dotclaude sync")),
		m.El("div.split", m.El("div", work), m.El("div", v.agents(live, open, room), v.usage(samples, room))),
	)}, nil
}

// idle stands in for the open changes: what to do first or, in a project with a history, what was done last.
func (v view) idle() (m.HTML, error) {
	all, err := v.f.Store.Changes(v.ctx)
	finished := slices.DeleteFunc(all, store.Change.Open)
	if err != nil || len(finished) == 0 {
		return v.welcome(), err
	}
	slices.SortFunc(finished, newestFirst)
	list, err := v.changeList(first(finished, false))
	return v.section("start", "No change is open", nil, nothing(m.El("span", "Start the next with ", command("/dotclaude:specify <id>"), " or ", command("dotclaude spec specify <id>")))) +
		v.section("finished", "Last finished", nil, list), err
}

func (v view) welcome() m.HTML {
	step := func(what string, lines ...string) m.HTML { return m.El("li", m.El("p", what), m.Each(lines, command)) }
	return v.section("start", "No change is open", nil, m.El("div.card.padded",
		m.El("p", "A change takes an idea from requirements to merged code. This page follows it as it moves."),
		m.El("ol.steps",
			step("Start one in Claude Code, or in a terminal.", "/dotclaude:specify login", "dotclaude spec specify login"),
			step("Write its requirements, and answer its open questions. Then set agents to work.", "/dotclaude:implement login"),
			step("Come back here to see what they are doing, and what needs you."))))
}

func first[T any](items []T, all bool) []T {
	if all {
		return items
	}
	return items[:min(len(items), shown)]
}

func more(section string, left int) m.HTML {
	return m.If(left > 0, m.El("li.more", link("/?all#"+section, fmt.Sprintf("Show %d more", left))))
}

func (v view) needs(waiting []flow.Waiting, live []runs.Live, all bool) (m.HTML, error) {
	if len(waiting) == 0 {
		return v.section("needs", "Needs a person", nil, nothing(icon(store.Done), "No package is blocked, sent back, or waiting for a review or a merge.")), nil
	}
	var rows []m.HTML
	for _, one := range first(waiting, all) {
		pkg, err := v.f.Store.Package(v.ctx, one.Change, one.Package)
		events, eventsErr := v.f.Store.PackageEvents(v.ctx, pkg)
		if err := cmp.Or(err, eventsErr); err != nil {
			return "", err
		}
		event := events[slices.IndexFunc(events, func(e store.Event) bool { return e.ID == one.Event })]
		action := command(nextFor(pkg, event))
		if i := slices.IndexFunc(live, func(run runs.Live) bool { return run.Package == pkg.Ref() }); i >= 0 {
			action = m.El("span.quiet", icon(runs.Running), "The ", agentName(live[i].Agent), " is on it")
		}
		rows = append(rows, m.El("li.need", m.Attrs{"id", "need:" + anchor(one.Change, pkg.ID)},
			badge(one.Reason),
			m.El("div",
				m.El("p.title", link(v.href(one.Change, pkg.ID), m.El("b", pkg.Ref()), " ", typed(pkg.Title))),
				m.If(cause(event) != "", m.El("p.cause", cause(event))), m.El("p", action)),
			v.ago(event.Time())))
	}
	return v.section("needs", "Needs a person", len(waiting), m.El("ul.card.rows", rows, more("needs", len(waiting)-len(rows)))), nil
}

// nextFor returns the command that takes the package on from its newest event.
func nextFor(pkg store.Package, latest store.Event) string {
	if pkg.State == store.Doing && latest.Failed() {
		return "dotclaude spec implement " + pkg.Ref() + " --decision " + store.FixCode
	}
	return pkg.Next()
}

// cause says in a line why the event stopped its package.
func cause(event store.Event) m.HTML {
	switch {
	case len(event.Conflicts) > 0:
		return m.Join("Conflicts in ", strings.Join(event.Conflicts, ", "))
	case event.Failed():
		return m.Join(m.El("code", event.Verify.Command), " exited with ", event.Verify.Exit, m.If(event.Note != "", ": ", typed(event.Note)))
	case event.Verdict == "reject" && len(event.Findings) > 0:
		return m.Join(typed(event.Findings[0]), m.If(len(event.Findings) > 1, " (and ", len(event.Findings)-1, " more)"))
	}
	return m.If(event.Note != "", typed(event.Note))
}

func (v view) openList(open []store.Change, all bool) (m.HTML, error) {
	var rows []m.HTML
	for _, change := range first(open, all) {
		status, err := v.f.Status(v.ctx, change)
		if err != nil {
			return "", err
		}
		files := specfile.ReadChange(v.f.Project.Home(change), change.Folder, change.ID)
		// While it has open packages, their own rows say what to run. A draft needs writing, not a command.
		stalled := (status.Done == status.Total && change.State != store.Draft) || status.Unsynced || status.Problem != ""
		rows = append(rows, m.El("li.change", m.Attrs{"id", "open:" + slug(change)},
			m.El("div.line",
				m.El("p.title", link(v.href(change, ""), m.El("b", change.ID), m.If(files.Title != change.ID, m.Join(" ", typed(files.Title))))),
				badge(change.State)),
			m.El("p.quiet", facts(
				m.If(status.Total > 0, status.Done, " of ", status.Total, " done"), change.Size, phrase.Count(len(files.Requirements), "requirement"),
				m.If(len(files.Questions) > 0, m.El("strong", phrase.Count(len(files.Questions), "open question"))),
				m.If(status.Unsynced || status.Problem != "", m.El("strong", "unsynced")),
				m.If(len(status.Unproven) > 0, m.El("strong", "unproven")), v.ago(parseTime(change.Touched)))),
			progress(status.States), m.If(stalled, m.El("p", command(status.Next)))))
	}
	return v.section("open", "Open changes", len(open), m.El("ul.card.rows", rows, more("open", len(open)-len(rows)))), nil
}

func (v view) agents(live []runs.Live, open []store.Change, room runs.Room) m.HTML {
	if len(live) == 0 {
		return v.section("agents", "Agents at work", nil, nothing("No agent is running."))
	}
	return v.section("agents", "Agents at work", fmt.Sprintf("%d, with room for %d more", len(live), room.Free),
		m.El("ul.card.rows", m.Each(live, func(run runs.Live) m.HTML {
			id, pkg, _ := strings.Cut(run.Package, "/")
			href := ""
			if i := slices.IndexFunc(open, func(c store.Change) bool { return c.ID == id }); i >= 0 {
				href = v.href(open[i], pkg)
			}
			return m.El("li.agent", icon(runs.Running),
				m.El("div", m.El("b", agentName(run.Agent)), m.El("p.quiet", link(href, cmp.Or(run.Package, "no package")))),
				m.El("div.quiet", m.El("p", rough(max(time.Duration(0), v.now.Sub(parseTime(run.StartedAt))))), m.El("p", phrase.Count(int(run.Turns), "turn"))))
		})))
}
