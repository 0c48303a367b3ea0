package openspec

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"dotclaude/internal/spec/specfile"
	"dotclaude/internal/text/markdown"
)

// delta is one capability's delta of an open change, as it becomes additions and amendments.
type delta struct {
	*change
	doc *document
	// renames maps each new name to the living requirement, in the order of order.
	renames map[string]specfile.Requirement
	order   []string
	bases   []specfile.Requirement
	// extra has the blocks that the delta only implies.
	extra []string
}

// convert applies the sections in OpenSpec's order: renamed, removed, and then modified and added.
func (c *change) convert(doc *document) {
	d := &delta{change: c, doc: doc, renames: map[string]specfile.Requirement{}}
	c.noteStrays(doc)
	for _, kind := range []string{renamed, removed} {
		for _, s := range doc.sections {
			if s.kind == kind && kind == renamed {
				d.rename(s)
			} else if s.kind == kind {
				d.removeBullets(s)
			}
		}
	}
	converted := map[int]string{}
	for _, removals := range []bool{true, false} {
		for _, b := range doc.blocks {
			if (b.section == removed) == removals {
				converted[b.start] = d.block(b)
			}
		}
	}
	for _, name := range d.order {
		if r := d.renames[name]; !d.amends(r) {
			d.bases, d.extra = append(d.bases, r), append(d.extra, specfile.Heading(r.Number, name)+strings.TrimPrefix(r.Source, firstLine(r.Source)))
			c.Amendments++
		}
	}
	text := specfile.Head("requirements", "capability", doc.capability) + "\n" + doc.rewrite(func(b block) string { return converted[b.start] })
	if len(d.extra) > 0 {
		text += "\n## Renamed or removed\n\n" + strings.Join(d.extra, "\n\n") + "\n"
	}
	c.add("requirements/"+doc.capability+".md", text)
	if len(d.bases) > 0 {
		text = specfile.BaseHead(doc.capability)
		for _, base := range d.bases {
			text += "\n" + base.Source + "\n"
		}
		c.add("bases/"+doc.capability+".md", text)
	}
	if i := slices.IndexFunc(markdown.Scan(doc.text).Headings, func(h markdown.Heading) bool { return h.Text == "Purpose" }); i >= 0 {
		c.note(doc.file, 0, "its Purpose stays in the change; archiving writes only requirements into the living spec")
	}
}

func firstLine(text string) string { return text[:strings.Index(text, "\n")+1] }

func (d *delta) amends(r specfile.Requirement) bool {
	_, ok := specfile.Find(d.bases, r.Number)
	return ok
}

// target returns the living requirement that a name means, after the delta's renames.
func (d *delta) target(name string) (specfile.Requirement, bool) {
	if r, ok := d.renames[name]; ok {
		return r, true
	}
	r, ok := d.find(d.doc.capability, name)
	return r, ok && !slices.ContainsFunc(d.order, func(to string) bool { return d.renames[to].Number == r.Number })
}

func (d *delta) rename(s section) {
	mentions := d.doc.mentions(s)
	if len(mentions) == 0 && strings.TrimSpace(d.doc.text[s.body:s.end]) != "" {
		d.skip(d.doc.file, s.line, "this section has no `- FROM:` and `- TO:` lines that name requirements")
	}
	for len(mentions) > 0 {
		from := mentions[0]
		if len(mentions) < 2 || from.label != "FROM" || mentions[1].label != "TO" {
			d.skip(d.doc.file, from.line, "the rename of %q lacks its FROM or its TO", from.name)
			mentions = mentions[1:]
			continue
		}
		if r, lives := d.target(from.name); lives {
			d.renames[mentions[1].name], d.order = r, append(d.order, mentions[1].name)
		} else {
			d.skip(d.doc.file, from.line, "it renames %q, which the spec does not have", from.name)
		}
		mentions = mentions[2:]
	}
}

func (d *delta) removeBullets(s section) {
	mentions := d.doc.mentions(s)
	if len(mentions) == 0 && strings.TrimSpace(d.doc.text[s.body:s.end]) != "" &&
		!slices.ContainsFunc(d.doc.blocks, func(b block) bool { return b.start >= s.body && b.start < s.end }) {
		d.skip(d.doc.file, s.line, "this section names no requirement by its heading, so nothing is removed")
	}
	for _, m := range mentions {
		if removal, ok := d.remove(m.name, m.line); ok {
			d.extra = append(d.extra, removal)
		}
	}
}

func (d *delta) remove(name string, line int) (string, bool) {
	r, lives := d.target(name)
	if !lives || d.amends(r) {
		d.skip(d.doc.file, line, "it removes %q, which the spec does not have", name)
		return "", false
	}
	d.bases, d.Removals = append(d.bases, r), d.Removals+1
	return specfile.Removal(r.Requirement, "by the OpenSpec change "+d.id), true
}

// block returns what a requirement of the delta becomes. One that cannot be carried over keeps its heading, and so is only text.
func (d *delta) block(b block) string {
	body := d.doc.text[b.body:b.end]
	r, lives := d.target(b.name)
	switch {
	case b.section == removed:
		if removal, ok := d.remove(b.name, b.line); ok {
			return removal + "\n\n" + strings.TrimLeft(body, "\n")
		}
	case b.section == renamed:
		d.skip(d.doc.file, b.line, "%q stands in a RENAMED section, and is kept as text only", b.name)
	case lives && d.amends(r) && b.section != added:
		d.skip(d.doc.file, b.line, "the delta changes %q a second time; this one is kept as text only", b.name)
	case lives && !d.amends(r):
		if b.section != modified {
			d.note(d.doc.file, b.line, "it adds %q, which the spec has already, so it amends %s", b.name, r.ID())
		}
		d.askAboutScenarios(b, r)
		d.bases, d.Amendments = append(d.bases, r), d.Amendments+1
		return specfile.Heading(r.Number, b.name) + body
	default:
		if b.section == modified {
			d.note(d.doc.file, b.line, "it modifies %q, which the spec does not have, so it is an addition", b.name)
		}
		d.Additions++
		return specfile.Heading(d.mint(), b.name) + body
	}
	return d.doc.text[b.start:b.end]
}

// askAboutScenarios leaves an open question where an amendment would drop scenarios. OpenSpec records no
// base, so the spec may have gained them after the delta was written.
func (d *delta) askAboutScenarios(b block, living specfile.Requirement) {
	var dropped []string
	for _, h := range markdown.Scan(living.Text).Headings {
		if h.Level == 4 && !slices.Contains(b.scenarios, h.Text) {
			dropped = append(dropped, fmt.Sprintf("%q", cmp.Or(strings.TrimSpace(strings.TrimPrefix(h.Text, "Scenario:")), h.Text)))
		}
	}
	if len(dropped) > 0 {
		d.note(d.doc.file, b.line, "its text of %s lacks scenarios that the spec has, so the draft has an open question: %s", living.ID(), strings.Join(dropped, ", "))
		d.remarks = append(d.remarks, fmt.Sprintf("[NEEDS CLARIFICATION: should the amendment of %s drop these scenarios of the living spec? %s]", living.ID(), strings.Join(dropped, ", ")))
	}
}
