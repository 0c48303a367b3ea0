package board

import (
	"cmp"
	"fmt"
	"net/url"
	"slices"

	"dotclaude/internal/flow"
	m "dotclaude/internal/markup"
	"dotclaude/internal/spec/specfile"
	"dotclaude/internal/sys/textfile"
	"dotclaude/internal/text/phrase"
	"dotclaude/store"
)

func specHref(capability string) string { return "/specs/" + url.PathEscape(capability) }

func (v view) specs() page {
	living := specfile.ReadLiving(v.f.Project.Main)
	counts := map[string]int{}
	for _, requirement := range living.Requirements {
		counts[requirement.Capability]++
	}
	list := nothing(m.El("span", "There is no living spec yet. When a change is accepted, ", m.El("code", "dotclaude spec archive"), " writes its requirements here."))
	if len(living.Capabilities) > 0 {
		list = m.El("ul.tiles", m.Each(living.Capabilities, func(capability string) m.HTML {
			return m.El("li", m.Attrs{"id", "spec:" + capability},
				m.El("a.card", m.Attrs{"href", specHref(capability)}, m.El("b", capability), m.El("span.quiet", phrase.Count(counts[capability], "requirement"))))
		}))
	}
	return page{title: "Living specs", tab: "/specs", body: m.Join(
		m.El("header.head", v.heading(1, "Living specs"), m.El("p", facts(phrase.Count(len(living.Capabilities), "spec"), phrase.Count(len(living.Requirements), "requirement")))),
		list)}
}

func (v view) spec(capability string) (page, error) {
	spec := specfile.ReadSpec(v.f.Project.Main, capability)
	if !spec.Found && len(spec.Faults) == 0 {
		return page{}, notFound(fmt.Sprintf("no living spec is named %q", capability))
	}
	intro := specfile.ProseOf(spec.Text)
	return page{title: capability, tab: "/specs", body: m.Join(
		m.El("header.head", crumbs(link("/specs", "Specs")), v.heading(1, capability),
			m.El("p", facts(phrase.Count(len(spec.Requirements), "requirement"), m.El("code", specfile.LivingFile(capability))))),
		m.Each(spec.Faults, func(fault textfile.Fault) m.HTML { return notice(fault.Error(), "") }),
		m.El("div.split.reading",
			m.El("div",
				m.If(intro != "", m.El("div.card.padded", v.prose(intro, 2))),
				m.Each(spec.Requirements, func(r store.Requirement) m.HTML {
					return m.El("article.card.padded", m.Attrs{"id", r.ID()},
						m.El("header.line", m.El("h2.h3", m.El("span.id", r.ID()), " ", typed(r.Name)),
							m.El("a.quiet", m.Attrs{"href", "/requirements/" + r.ID(), "aria-label", "History of " + r.ID()}, "History")),
						v.prose(r.Text, 3))
				})),
			m.El("nav.contents", m.Attrs{"aria-label", "Requirements"}, m.Each(spec.Requirements, func(r store.Requirement) m.HTML {
				return link("#"+r.ID(), m.El("span.id", r.ID()), typed(r.Name))
			}))),
	)}, nil
}

// requirement shows each text that a requirement has had, newest first.
func (v view) requirement(id string) (page, error) {
	number, ok := specfile.Number(id)
	if !ok {
		return page{}, notFound(fmt.Sprintf("%q is no requirement's id", id))
	}
	history, err := v.f.RequirementHistory(v.ctx, number)
	if err != nil {
		return page{}, err
	}
	current := history.Versions[len(history.Versions)-1]
	var cards []m.HTML
	for i, version := range slices.Backward(history.Versions) {
		if version.Living {
			current = version
		}
		cards = append(cards, v.version(i+1, version))
	}
	return page{title: history.ID, tab: "/specs", body: m.Join(
		m.El("header.head",
			m.If(current.Living, crumbs(link("/specs", "Specs"), link(specHref(current.Capability)+"#"+history.ID, current.Capability))),
			v.heading(1, m.El("span.id", history.ID), " ", typed(current.Name)),
			m.El("p", facts(phrase.Count(len(cards), "version"), m.If(!current.Living, "not in a living spec")))),
		m.El("div.column", cards),
	)}, nil
}

func (v view) version(number int, version flow.Version) m.HTML {
	change := "/changes/" + url.PathEscape(version.Change)
	action := map[string]string{"add": "Added by ", "amend": "Amended by ", "remove": "Removed by "}[version.Action]
	origin := m.Join(cmp.Or(action, "Written by "), link(change, version.Change))
	if version.Change == "" {
		origin = "Imported, or edited by hand"
	}
	var state m.HTML
	switch {
	case version.Living:
		state = badge("living")
	case version.Superseded:
		state = m.El("span.tag", "superseded")
	case version.State != "" && version.State != store.Archived:
		state = badge(version.State)
	}
	return m.El("article.card.version", m.Attrs{"id", fmt.Sprint("version-", number)},
		m.El("header.line", m.El("div", m.El("h2.h3", origin), " ", v.ago(parseTime(version.At))), state),
		m.El("div.padded", m.El("p", m.El("b", typed(version.Name))), v.prose(cmp.Or(version.Text, "*This clone never had this text.*"), 3)),
		m.If(len(version.Packages) > 0, m.El("ul.covering.padded", m.Each(version.Packages, func(work flow.Work) m.HTML {
			return covering(change+"/"+url.PathEscape(work.ID), work)
		}))))
}
