package openspec

import (
	"slices"
	"strings"

	"dotclaude/internal/spec/specfile"
	"dotclaude/internal/sys/lists"
)

// This file converts the sections of a delta that only name requirements: RENAMED and REMOVED.

// readMentions returns a section's mentions, and reports those that OpenSpec would not read.
func (d *delta) readMentions(s section) []mention {
	mentions := d.doc.mentions(s)
	for _, m := range mentions {
		if !m.exact || d.doc.lines[m.line-1].section != s.kind {
			d.note(d.doc.file, m.line, "this line is taken to name %q, though OpenSpec does not read it so", m.name)
		}
	}
	return mentions
}

// readRenames reads the pairs of FROM and TO in a RENAMED section.
func (d *delta) readRenames(s section) {
	mentions := d.readMentions(s)
	if len(mentions) == 0 && d.doc.textOf(s) != "" {
		d.skip(d.doc.file, s.line, "this section has no `- FROM:` and `- TO:` lines that name requirements")
	}
	for len(mentions) > 0 {
		from := mentions[0]
		if len(mentions) < 2 || from.label != "FROM" || mentions[1].label != "TO" {
			f := skipped(d.doc.file, from.line, "the rename of %q lacks its FROM or its TO", from.name)
			d.report(f.asking("which name was to become which? Check the other renames of this file too."))
			mentions = mentions[1:]
			continue
		}
		d.rename(from, mentions[1])
		mentions = mentions[2:]
	}
}

func (d *delta) rename(from, to mention) {
	r, lives := d.lookUp(from.name)
	other, isTaken := d.lookUp(to.name)
	alike, hasAlike := d.findAlike(keyOf(d.doc.capability, from.name))
	mayLive := lives || (hasAlike && alike.Number != other.Number && !d.renamesIt(alike))
	switch {
	case isTaken && (!mayLive || from.name == to.name):
		d.note(d.doc.file, from.line, "it renames %q to %q, which the spec has done already", from.name, to.name)
	case !lives:
		f := skipped(d.doc.file, from.line, "it renames %q, which the spec does not have", from.name)
		d.meetUnknown(from.name, f.asking("which requirement is to be named %q?", to.name), false)
	case isTaken && other.Number != r.Number:
		f := skipped(d.doc.file, to.line,
			"it renames %q to %q, which is the name of %s", from.name, to.name, other.ID())
		d.report(f.asking("should %s get another name, or replace %s?", r.ID(), other.ID()))
	default:
		d.checkTarget(from.name, from.line, r)
		// After a second rename of one requirement, the name in between means nothing.
		d.newNames = lists.Filter(d.newNames, func(m mention) bool { return d.renames[m.name].Number != r.Number })
		d.renames[to.name] = r
		d.newNames = append(d.newNames, to)
	}
}

// amendRenamed adds an amendment for each requirement that only got a new name.
func (d *delta) amendRenamed() {
	for _, to := range d.newNames {
		r := d.renames[to.name]
		d.newcomers = append(d.newcomers, newcomer{name: to.name, line: to.line, number: r.Number})
		if d.amends(r) {
			continue
		}
		_, afterHeading, _ := strings.Cut(r.Source, "\n")
		// In a living spec these words are only text. Here they would turn the rename into a removal.
		if offset, removes := specfile.RemovalMark(afterHeading); removes {
			afterHeading = escapeMarks(afterHeading, []int{offset})
			d.note(d.doc.file, to.line, "the text of %s starts with `[REMOVED:`, so its bracket is written as `%s`",
				r.ID(), escapedBracket)
		}
		d.implied = append(d.implied, specfile.Heading(r.Number, to.name)+afterHeading)
		d.bases = append(d.bases, r)
		d.Amendments++
	}
}

// readRemovalBullets removes the requirements that a REMOVED section names in bullets.
func (d *delta) readRemovalBullets(s section) {
	mentions := d.readMentions(s)
	if len(mentions) == 0 && !d.hasBlock(s) && d.doc.textOf(s) != "" {
		d.skip(d.doc.file, s.line, "this section names no requirement by its heading, so nothing is removed")
	}
	for _, m := range mentions {
		if removal, ok := d.remove(m.name, m.line); ok {
			d.implied = append(d.implied, removal)
		}
	}
}

func (d *delta) hasBlock(s section) bool {
	return slices.ContainsFunc(d.doc.blocks, func(b block) bool { return s.contains(b.line) })
}

// remove returns the amendment that retires the requirement with the name, if it lives.
func (d *delta) remove(name string, line int) (string, bool) {
	r, lives := d.lookUp(name)
	if !lives {
		f := skipped(d.doc.file, line, "it removes %q, which the spec does not have", name)
		const question = "is a requirement to be removed for %q? If so, use `dotclaude spec amend --remove`."
		d.meetUnknown(name, f.asking(question, name), true)
		return "", false
	}
	if d.amends(r) {
		d.note(d.doc.file, line, "it removes %q a second time", name)
		return "", false
	}
	d.checkTarget(name, line, r)
	d.bases = append(d.bases, r)
	d.retired[r.Number] = true
	d.Removals++
	return specfile.Removal(r.Requirement, "by the OpenSpec change "+d.id), true
}

// checkLeftovers asks about each living requirement that a section names in a form that nobody reads, such as
// "- Lockout". Beside entries that are read, a sentence or a text under a heading is only their reason.
func (d *delta) checkLeftovers(s section) {
	hasEntries := len(d.doc.mentions(s)) > 0 || d.hasBlock(s)
	for _, line := range d.doc.linesOf(s) {
		if slices.ContainsFunc(d.doc.blocks, func(b block) bool { return b.line == line.number }) {
			return
		}
		_, isMention := line.mention()
		if line.fenced || isMention || (hasEntries && (!isListItem(line.text) || line.text[0] == ' ')) {
			continue
		}
		for _, r := range d.living[strings.ToLower(d.doc.capability)] {
			if d.amends(r) || !containsWords(line.text, r.Name) {
				continue
			}
			f := skipped(d.doc.file, line.number, "it names %q, but not as `### Requirement: <name>`", r.Name)
			d.report(f.asking("should %s be %s? If so, use `dotclaude spec amend`.", r.ID(), strings.ToLower(s.kind)))
		}
	}
}

func containsWords(text, name string) bool {
	padded := func(text string) string { return " " + strings.Join(wordsOf(foldName(text)), " ") + " " }
	return strings.Contains(padded(text), padded(name))
}
