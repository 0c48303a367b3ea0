package board

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	m "dotclaude/internal/markup"
	"dotclaude/internal/text/phrase"
	"dotclaude/store"
)

const changesPerPage = 100

// changes lists every change: the open ones, then the finished, each with the newest event first.
func (v view) changes(number string) (page, error) {
	all, err := v.f.Store.Changes(v.ctx)
	if err != nil {
		return page{}, err
	}
	slices.SortFunc(all, newestFirst)
	open := slices.DeleteFunc(slices.Clone(all), func(c store.Change) bool { return !c.Open() })
	all = append(open, slices.DeleteFunc(all, store.Change.Open)...)
	pages := max(1, (len(all)+changesPerPage-1)/changesPerPage)
	at, err := strconv.Atoi(cmp.Or(number, "1"))
	if err != nil || at < 1 || at > pages {
		return page{}, notFound("the list has " + phrase.Count(pages, "page"))
	}

	list := v.welcome()
	if len(all) > 0 {
		if list, err = v.changeList(all[(at-1)*changesPerPage : min(len(all), at*changesPerPage)]); err != nil {
			return page{}, err
		}
	}
	turn := func(to int, text string) m.HTML {
		return m.El("span", m.If(1 <= to && to <= pages, link(fmt.Sprint("/changes?page=", to), text)))
	}
	return page{title: "Changes", tab: "/changes", body: m.Join(
		m.El("header.head", v.heading(1, "Changes"), m.El("p", facts(fmt.Sprint(len(open), " open"), fmt.Sprint(len(all)-len(open), " finished")))),
		list,
		m.If(pages > 1, m.El("nav.pages", m.Attrs{"aria-label", "Pages"}, turn(at-1, "← Newer"), m.El("span", "Page ", at, " of ", pages), turn(at+1, "Older →"))),
	)}, nil
}

func (v view) changeList(changes []store.Change) (m.HTML, error) {
	counts, err := v.f.Counts(v.ctx)
	return m.El("ul.card.rows", m.Each(changes, func(change store.Change) m.HTML {
		of := counts[change.Key]
		return m.El("li.listed", m.Attrs{"id", change.Origin}, badge(change.State),
			m.El("p.title", link(v.href(change, ""), m.El("b", change.ID))),
			m.El("p.quiet", facts(m.If(change.Open() && !v.f.Project.Present(change), "not checked out"),
				m.If(of.Total() > 0, of.Done, " of ", of.Total(), " done"), change.Size, v.ago(parseTime(change.Touched)))))
	})), err
}
