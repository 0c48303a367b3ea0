package openspec

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"dotclaude/internal/spec/specfile"
	"dotclaude/internal/text/markdown"
)

// delta converts one capability's delta of an open change into additions and amendments.
type delta struct {
	*change
	doc *document
	// renames maps each new name to the living requirement, and newNames lists those names in order.
	renames  map[string]specfile.Requirement
	newNames []string
	// bases are the living requirements that the delta amends or removes.
	bases []specfile.Requirement
	// implied has the amendments for which the delta has a bullet, but no block.
	implied []string
}

// addOpenDelta applies the sections in OpenSpec's order: renamed, removed, and then modified and added.
func (c *change) addOpenDelta(doc *document) {
	c.noteStrays(doc)
	d := &delta{change: c, doc: doc, renames: map[string]specfile.Requirement{}}
	for _, s := range doc.sections {
		if s.kind == renamed {
			d.readRenames(s)
		}
	}
	for _, s := range doc.sections {
		if s.kind == removed {
			d.readRemovalBullets(s)
		}
	}
	// converted has the new text of each block, by its offset.
	converted := map[int]string{}
	for _, b := range doc.blocks {
		if b.section == removed {
			converted[b.start] = d.convertRemoval(b)
		}
	}
	for _, b := range doc.blocks {
		if b.section != removed {
			converted[b.start] = d.convertBlock(b)
		}
	}
	d.amendRenamed()

	d.addRequirementsFile(converted)
	d.addBaseFile()
	if slices.ContainsFunc(doc.outline.Headings, func(h markdown.Heading) bool { return h.Text == "Purpose" }) {
		c.note(doc.file, 0, "its Purpose stays in the change; archiving writes only requirements into the living spec")
	}
}

func (d *delta) addRequirementsFile(converted map[int]string) {
	text := specfile.Head("requirements", "capability", d.doc.capability) + "\n"
	text += d.doc.rewrite(func(b block) string { return converted[b.start] })
	if len(d.implied) > 0 {
		text += "\n## Renamed or removed\n\n" + strings.Join(d.implied, "\n\n") + "\n"
	}
	d.addFile("requirements/"+d.doc.capability+".md", text)
}

func (d *delta) addBaseFile() {
	if len(d.bases) == 0 {
		return
	}
	text := specfile.BaseHead(d.doc.capability)
	for _, base := range d.bases {
		text += "\n" + base.Source + "\n"
	}
	d.addFile("bases/"+d.doc.capability+".md", text)
}

// amends reports whether the delta has amended or removed the requirement already.
func (d *delta) amends(r specfile.Requirement) bool {
	_, ok := specfile.Find(d.bases, r.Number)
	return ok
}

// lookUp returns the living requirement that a name means, after the delta's renames.
func (d *delta) lookUp(name string) (specfile.Requirement, bool) {
	if r, ok := d.renames[name]; ok {
		return r, true
	}
	r, ok := d.findLiving(d.doc.capability, name)
	if !ok {
		return specfile.Requirement{}, false
	}
	for _, renamedOne := range d.renames {
		if renamedOne.Number == r.Number {
			return specfile.Requirement{}, false
		}
	}
	return r, true
}

func (d *delta) isBlank(s section) bool { return strings.TrimSpace(d.doc.bodyOf(s.span)) == "" }

// readRenames reads the pairs of FROM and TO in a RENAMED section.
func (d *delta) readRenames(s section) {
	mentions := d.doc.mentions(s)
	if len(mentions) == 0 && !d.isBlank(s) {
		d.skip(d.doc.file, s.line, "this section has no `- FROM:` and `- TO:` lines that name requirements")
	}
	for len(mentions) > 0 {
		from := mentions[0]
		if len(mentions) < 2 || from.label != "FROM" || mentions[1].label != "TO" {
			d.skip(d.doc.file, from.line, "the rename of %q lacks its FROM or its TO", from.name)
			mentions = mentions[1:]
			continue
		}
		to := mentions[1]
		mentions = mentions[2:]
		r, lives := d.lookUp(from.name)
		if !lives {
			d.skip(d.doc.file, from.line, "it renames %q, which the spec does not have", from.name)
			continue
		}
		d.renames[to.name] = r
		d.newNames = append(d.newNames, to.name)
	}
}

// amendRenamed adds an amendment for each requirement that only got a new name.
func (d *delta) amendRenamed() {
	for _, name := range d.newNames {
		r := d.renames[name]
		if d.amends(r) {
			continue
		}
		afterHeading := r.Source[strings.Index(r.Source, "\n")+1:]
		d.implied = append(d.implied, specfile.Heading(r.Number, name)+afterHeading)
		d.bases = append(d.bases, r)
		d.Amendments++
	}
}

// readRemovalBullets removes the requirements that a REMOVED section names in bullets.
func (d *delta) readRemovalBullets(s section) {
	mentions := d.doc.mentions(s)
	hasBlock := slices.ContainsFunc(d.doc.blocks, func(b block) bool { return s.body <= b.start && b.start < s.end })
	if len(mentions) == 0 && !hasBlock && !d.isBlank(s) {
		d.skip(d.doc.file, s.line, "this section names no requirement by its heading, so nothing is removed")
	}
	for _, m := range mentions {
		if removal, ok := d.remove(m.name, m.line); ok {
			d.implied = append(d.implied, removal)
		}
	}
}

// remove returns the amendment that retires the requirement with the name, if it lives.
func (d *delta) remove(name string, line int) (string, bool) {
	r, lives := d.lookUp(name)
	if !lives || d.amends(r) {
		d.skip(d.doc.file, line, "it removes %q, which the spec does not have", name)
		return "", false
	}
	d.bases = append(d.bases, r)
	d.Removals++
	return specfile.Removal(r.Requirement, "by the OpenSpec change "+d.id), true
}

// convertRemoval returns what a block of a REMOVED section becomes.
func (d *delta) convertRemoval(b block) string {
	removal, ok := d.remove(b.name, b.line)
	if !ok {
		return d.doc.verbatim(b)
	}
	return removal + "\n\n" + strings.TrimLeft(d.doc.bodyOf(b.span), "\n")
}

// convertBlock returns what any other block becomes. One that cannot be carried over keeps its heading,
// and so is only text.
func (d *delta) convertBlock(b block) string {
	r, lives := d.lookUp(b.name)
	switch {
	case b.section == renamed:
		d.skip(d.doc.file, b.line, "%q stands in a RENAMED section, and is kept as text only", b.name)
		return d.doc.verbatim(b)
	case lives && !d.amends(r):
		return d.convertAmendment(b, r)
	case lives && b.section != added:
		d.skip(d.doc.file, b.line, "the delta changes %q a second time; this one is kept as text only", b.name)
		return d.doc.verbatim(b)
	}
	if b.section == modified {
		d.note(d.doc.file, b.line, "it modifies %q, which the spec does not have, so it is an addition", b.name)
	}
	d.Additions++
	return d.doc.numbered(b, d.newNumber())
}

func (d *delta) convertAmendment(b block, living specfile.Requirement) string {
	if b.section != modified {
		d.note(d.doc.file, b.line, "it adds %q, which the spec has already, so it amends %s", b.name, living.ID())
	}
	d.askAboutScenarios(b, living)
	d.bases = append(d.bases, living)
	d.Amendments++
	return d.doc.numbered(b, living.Number)
}

// askAboutScenarios leaves an open question where an amendment would drop scenarios. OpenSpec records no
// base, so the spec may have gained them after the delta was written.
func (d *delta) askAboutScenarios(b block, living specfile.Requirement) {
	var dropped []string
	for _, heading := range markdown.Scan(living.Text).Headings {
		if heading.Level == 4 && !slices.Contains(b.scenarios, heading.Text) {
			name := strings.TrimSpace(strings.TrimPrefix(heading.Text, "Scenario:"))
			dropped = append(dropped, strconv.Quote(cmp.Or(name, heading.Text)))
		}
	}
	if len(dropped) == 0 {
		return
	}
	names := strings.Join(dropped, ", ")
	d.note(d.doc.file, b.line,
		"its text of %s lacks scenarios that the spec has, so the draft has an open question: %s", living.ID(), names)
	const question = "[NEEDS CLARIFICATION: should the amendment of %s drop these scenarios of the living spec? %s]"
	d.remarks = append(d.remarks, fmt.Sprintf(question, living.ID(), names))
}
