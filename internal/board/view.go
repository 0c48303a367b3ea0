package board

import (
	"context"
	"net/url"
	"path"
	"path/filepath"
	"strconv"
	"time"

	"dotclaude/internal/flow"
	m "dotclaude/internal/markup"
	"dotclaude/internal/view/report"
	"dotclaude/store"
)

// view renders the pages of one request.
type view struct {
	ctx     context.Context
	f       *flow.Flow
	project string
	now     time.Time
	// exported is set for the single file. It holds the ids of the changes in it, which are all that links can lead to.
	exported map[string]bool
	// depth is added to the level of each heading.
	depth int
}

func newView(ctx context.Context, f *flow.Flow) view {
	return view{ctx: ctx, f: f, project: filepath.Base(f.Project.Main), now: f.Project.Now()}
}

// page is what goes into the frame. tab is the path of the entry in the navigation that it belongs to.
type page struct {
	title, tab, query string
	body              m.HTML
}

func (v view) document(p page) m.HTML {
	tab := func(href, name string) m.HTML {
		if href == p.tab {
			return m.El("a", m.Attrs{"href", href, "aria-current", "page"}, name)
		}
		return m.El("a", m.Attrs{"href", href}, name)
	}
	return v.frame(p,
		m.Join(
			m.El("link", m.Attrs{"rel", "icon", "href", "/icon.svg"}),
			m.El("link", m.Attrs{"rel", "stylesheet", "href", "/board.css"}),
			m.El("script", m.Attrs{"type", "module", "src", "/board.js"})),
		m.Join(
			m.El("nav", m.Attrs{"aria-label", "Board"}, tab("/", "Overview"), tab("/changes", "Changes"), tab("/specs", "Specs")),
			m.El("form", m.Attrs{"action", "/search", "role", "search"},
				m.El("input", m.Attrs{"id", "q", "type", "search", "name", "q", "value", p.query, "dir", "auto",
					"placeholder", "Search", "aria-label", "Search", "aria-keyshortcuts", "/"})),
			m.El("span.link", m.Attrs{"id", "link", "role", "status"})))
}

func (v view) frame(p page, head, bar m.HTML) m.HTML {
	title := p.title
	if v.project != "" {
		title += " · " + v.project
	}
	return "<!doctype html>\n" + m.El("html", m.Attrs{"lang", "en"},
		m.El("head",
			m.El("meta", m.Attrs{"charset", "utf-8"}),
			m.El("meta", m.Attrs{"name", "viewport", "content", "width=device-width, initial-scale=1"}),
			head, m.El("title", title)),
		m.El("body",
			m.El("a.skip", m.Attrs{"href", "#main"}, "Skip to the content"),
			symbols,
			m.El("header.bar", m.El("div", m.El("span.brand", m.El("b", "dotclaude"), m.El("span", v.project)), bar)),
			m.El("main", m.Attrs{"id", "main"}, p.body))) + "\n"
}

func failure(title, message, fix string) page {
	return page{title: title, body: m.El("div.blank", m.El("h1", title), m.El("p", sentence(message)), m.If(fix != "", m.El("p", command(fix))),
		m.El("p", m.El("a", m.Attrs{"href", "/"}, "Back to the overview")))}
}

// slug is a change's name in a URL: that of its folder, so an archived one keeps its date.
func slug(change store.Change) string { return path.Base(change.Folder) }

// anchor is the id of a part of a change. No name holds a colon.
func anchor(change store.Change, part string) string { return slug(change) + ":" + part }

// href leads to a change or, if pkg is not empty, to its package. It is empty where the export lacks the target.
func (v view) href(change store.Change, pkg string) string {
	switch {
	case v.exported == nil:
		return path.Join("/changes", url.PathEscape(slug(change)), url.PathEscape(pkg))
	case v.exported[change.ID]:
		return "#" + anchor(change, pkg)
	}
	return ""
}

func link(href string, content ...any) m.HTML {
	if href == "" {
		return m.El("span", content...)
	}
	return m.El("a", m.Attrs{"href", href}, m.Join(content...))
}

func (v view) heading(level int, content ...any) m.HTML {
	return m.El("h"+strconv.Itoa(level+v.depth)+".h"+strconv.Itoa(level), content...)
}

// section is a titled part of a page. The remark stands beside the title.
func (v view) section(id, title string, remark any, content ...any) m.HTML {
	return m.El("section", m.Attrs{"id", id}, m.El("header", v.heading(2, title), m.El("span.remark", remark)), m.Join(content...))
}

// ago says how long before now a time was. An export is read later, so it names the time.
func (v view) ago(at time.Time) m.HTML {
	since := v.now.Sub(at)
	text := "just now"
	switch {
	case at.Unix() <= 0:
		return ""
	case since >= 30*24*time.Hour || since < -time.Minute:
		text = v.local(at).Format("2 Jan 2006")
	case v.exported != nil:
		text = v.clock(at)
	case since >= time.Minute:
		text = rough(since) + " ago"
	}
	return m.El("time", m.Attrs{"datetime", at.UTC().Format(time.RFC3339), "title", v.local(at).Format("Mon 2 Jan 2006, 15:04:05 MST")}, text)
}

func (v view) local(at time.Time) time.Time { return at.In(v.now.Location()) }

// clock writes a time of day, with its date unless that is today.
func (v view) clock(at time.Time) string {
	if at = v.local(at); v.exported == nil && at.Format(time.DateOnly) == v.now.Format(time.DateOnly) {
		return at.Format("15:04")
	}
	return at.Format("2 Jan 15:04")
}

// rough writes a duration in its largest unit.
func rough(d time.Duration) string {
	for _, unit := range []time.Duration{24 * time.Hour, time.Hour, time.Minute} {
		if d >= unit {
			return report.Duration(d.Truncate(unit).Seconds())
		}
	}
	return "<1m"
}

func parseTime(text string) time.Time { return store.Event{At: text}.Time() }
