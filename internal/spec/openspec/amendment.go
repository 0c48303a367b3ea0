package openspec

import (
	"slices"
	"strings"

	"dotclaude/internal/spec/specfile"
	"dotclaude/internal/sys/lists"
)

// This file asks where an amendment could leave a living spec with an older or a thinner text.

// checkText compares a block with the living text that it is to replace.
func (d *delta) checkText(b block, living specfile.Requirement) {
	text := d.doc.bodyOf(b.span)
	id := living.ID()
	if b.section != modified {
		f := noted(d.doc.file, b.line, "it adds %q, which the spec has already, so it amends %s", b.name, id)
		if !sameText(text, living.Text) {
			f = f.asking("is the text of %s here newer than that of the living spec? If not, delete the amendment.", id)
		}
		d.report(f)
	}
	dropped, thinner := compareParts(living.Text, text)
	if len(dropped) > 0 {
		f := noted(d.doc.file, b.line,
			"its text of %s lacks scenarios that the spec has: %s", id, strings.Join(dropped, ", "))
		d.report(f.asking("should the amendment of %s drop these scenarios of the living spec?", id))
	}
	if len(thinner) > 0 {
		f := noted(d.doc.file, b.line, "its text of %s says less than the spec in %s", id, strings.Join(thinner, ", "))
		d.report(f.asking("should the amendment of %s leave that out? It replaces the whole text.", id))
	}
	if b.section == modified {
		d.checkAge(b, living)
	}
}

// checkAge looks in the archive for signs that a block was written before the living text.
func (d *delta) checkAge(b block, living specfile.Requirement) {
	const question = "was the amendment of %s written before the living text? If so, bring it up to date."
	text := d.doc.bodyOf(b.span)
	edits := d.past[keyOf(d.doc.capability, living.Name)]
	later, found := lists.FindLast(edits, func(e pastEdit) bool {
		isLater := !d.metadata.created.IsZero() && e.mayFollow(d.metadata.created)
		return isLater && e.kind == modified && sharesLine(e.text, living.Text, text)
	})
	if found {
		f := noted(d.doc.file, b.line, "its text of %s lacks lines of %s, which was archived after this change began",
			living.ID(), later.change)
		d.report(f.asking(question, living.ID()))
		return
	}
	// OpenSpec can archive without updating the spec, so a last modification may be newer than the living text.
	if last := len(edits) - 1; last >= 0 && edits[last].kind == modified {
		edits = edits[:last]
	}
	earlier, found := lists.FindLast(edits, func(e pastEdit) bool {
		return e.kind != removed && sharesLine(e.text, text, living.Text)
	})
	if found {
		f := noted(d.doc.file, b.line, "its text of %s has lines of %s that the spec has dropped since",
			living.ID(), earlier.change)
		d.report(f.asking(question, living.ID()))
	}
}

// checkTarget asks whether an amendment or a removal reaches all that its name means, and nothing else.
func (d *delta) checkTarget(name string, line int, living specfile.Requirement) {
	id := living.ID()
	key := keyOf(d.doc.capability, living.Name)
	if _, isNewName := d.renames[name]; !isNewName && name != living.Name {
		f := noted(d.doc.file, line, "%q is taken to mean %s, which the spec calls %q", name, id, living.Name)
		d.report(f.asking("is %s the requirement that was meant?", id))
	}
	hasTwin := slices.ContainsFunc(d.living[key.capability], func(r specfile.Requirement) bool {
		return r.Number != living.Number && r.Name == living.Name
	})
	if hasTwin {
		f := noted(d.doc.file, line,
			"the spec has several requirements named %q, and this changes only %s", living.Name, id)
		d.report(f.asking("should the others be amended or removed with %s?", id))
	}
	if heading, isCut := d.cutShort[key]; isCut {
		f := noted(d.doc.file, line, "in the spec, the text from %q on is no part of %s, so it would stay", heading, id)
		d.report(f.asking("should the text after %s change with it? If so, edit the living spec.", id))
	}
	if other, isTaken := d.amendedBy[living.Number]; isTaken && other != d.id {
		d.note(d.doc.file, line, "%s amends %s too; whichever is archived second needs `dotclaude spec amend --rebase`",
			other, id)
		return
	}
	d.amendedBy[living.Number] = d.id
}

// checkSpec asks whether the living spec is the one that the delta was written for.
func (d *delta) checkSpec() {
	spec := "specs/" + strings.TrimPrefix(d.doc.file, d.origin+"/specs/")
	target := specfile.LivingFile(d.doc.capability)
	origin, isImported := d.specOrigins[strings.ToLower(d.doc.capability)]
	switch {
	case d.staleSpecs[spec]:
		f := noted(d.doc.file, 0, "it applies to %s, which does not have the text of %s", target, spec)
		d.report(f.asking("does this delta fit %s?", target))
	case isImported && !strings.EqualFold(origin, spec):
		f := noted(d.doc.file, 0,
			"it applies to %s, which came from %s; for OpenSpec that is another spec", target, origin)
		d.report(f.asking("does this delta belong to %s?", target))
	}
}
