package openspec

import (
	"slices"
	"strings"

	"dotclaude/internal/spec/specfile"
	"dotclaude/internal/text/markdown"
	"dotclaude/store"
)

// delta converts one capability's delta of an open change into additions and amendments.
type delta struct {
	*change
	doc *document
	// renames maps each new name to the living requirement, and newNames lists those names in order.
	renames  map[string]specfile.Requirement
	newNames []mention
	// bases are the living requirements that the delta amends or removes.
	bases []specfile.Requirement
	// retired has the numbers of those that it removes.
	retired map[int64]bool
	// implied has the amendments for which the delta has a bullet, but no block.
	implied []string
	// written has the folded name of each block that became an addition or an amendment.
	written map[string]bool
	// newcomers are the additions and the new names.
	newcomers []newcomer
}

// addOpenDelta applies the sections in OpenSpec's order: renamed, removed, and then modified and added.
func (c *change) addOpenDelta(doc *document) {
	for _, f := range slices.Concat(doc.layoutFindings(), doc.markFindings()) {
		c.report(f)
	}
	c.enterOwnQuestions(doc.file, doc.text)
	d := &delta{
		change: c, doc: doc,
		renames: map[string]specfile.Requirement{}, retired: map[int64]bool{}, written: map[string]bool{},
	}
	d.checkSpec()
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
	for _, n := range d.newcomers {
		d.arrive(n)
	}
	for _, s := range doc.sections {
		if s.kind == removed || s.kind == renamed {
			d.checkLeftovers(s)
		}
	}

	d.addRequirementsFile(converted)
	d.addBaseFile()
	c.hasRequirements = c.hasRequirements || len(d.bases) > 0 || len(d.written) > 0
	d.checkOtherText()
}

// checkOtherText reports a Purpose, and a file in which nothing is a delta.
func (d *delta) checkOtherText() {
	isPurpose := func(h markdown.Heading) bool { return strings.EqualFold(h.Text, "Purpose") }
	if slices.ContainsFunc(d.doc.outline.Headings, isPurpose) {
		d.note(d.doc.file, 0,
			"its Purpose stays in the change; archiving writes only requirements into the living spec")
	}
	if d.doc.hasReadSection() || len(d.doc.blocks) > 0 {
		return
	}
	f := skipped(d.doc.file, 0, "it has no section such as `## ADDED Requirements`, so it is kept as text only")
	if countRules(d.doc.text) > 0 || len(partsOf(d.doc.text)) > 1 {
		f = f.asking(askIfRequirement, "the text of requirements/"+d.doc.capability+".md")
	}
	d.report(f)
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
	for _, to := range d.newNames {
		if foldName(to.name) == foldName(name) {
			return d.renames[to.name], true
		}
	}
	r, ok := d.findLiving(d.doc.capability, name)
	if !ok || d.renamesIt(r) {
		return specfile.Requirement{}, false
	}
	return r, true
}

func (d *delta) renamesIt(r specfile.Requirement) bool {
	return slices.ContainsFunc(d.newNames, func(to mention) bool { return d.renames[to.name].Number == r.Number })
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
	isRemoved := lives && d.amends(r)
	switch {
	case b.section == renamed:
		f := skipped(d.doc.file, b.line, "%q stands in a RENAMED section, and is kept as text only", b.name)
		d.report(f.asking("should %q amend a requirement? If so, use `dotclaude spec amend`.", b.name))
		return d.doc.verbatim(b)
	case d.written[foldName(b.name)], isRemoved && b.section != added:
		f := skipped(d.doc.file, b.line, "the delta changes %q a second time; this one is kept as text only", b.name)
		d.report(f.asking("which of the delta's two entries for %q is right?", b.name))
		return d.doc.verbatim(b)
	}
	d.written[foldName(b.name)] = true
	if isRemoved {
		d.note(d.doc.file, b.line, "it removes %q and adds it again, so %s gives way to a new number", b.name, r.ID())
	} else if lives {
		d.checkTarget(b.name, b.line, r)
		d.checkText(b, r)
		d.bases = append(d.bases, r)
		d.Amendments++
		return d.doc.numbered(b, r.Number)
	}
	return d.convertAddition(b)
}

func (d *delta) convertAddition(b block) string {
	number := d.newNumber()
	if b.section == modified {
		f := noted(d.doc.file, b.line, "it modifies %q, which the spec does not have, so it is an addition", b.name)
		id := store.Requirement{Number: number}.ID()
		d.meetUnknown(b.name, f.asking("%s If so, amend that one instead.", doubleQuestion(id)), false)
	} else {
		text := d.doc.bodyOf(b.span)
		d.newcomers = append(d.newcomers, newcomer{name: b.name, text: text, line: b.line, number: number})
		d.checkComeback(b, number)
	}
	d.Additions++
	return d.doc.numbered(b, number)
}
