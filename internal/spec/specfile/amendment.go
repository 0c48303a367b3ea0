package specfile

import (
	"fmt"
	"strings"

	"dotclaude/store"
)

// A requirement in requirements/<capability>.md is an amendment if bases/<capability>.md has its number too.

// RequirementsFile returns the path of the change's file for a capability, relative to the checkout.
func (c *Change) RequirementsFile(capability string) string {
	return c.Dir + "/requirements/" + capability + ".md"
}

// BaseFile returns the path of the file with the living texts that the change's amendments of a capability
// started from, relative to the checkout.
func (c *Change) BaseFile(capability string) string { return c.Dir + "/bases/" + capability + ".md" }

// BaseHead returns the start of a new base file.
func BaseHead(capability string) string {
	return Head("base", "capability", capability) +
		"\n<!-- The living texts that this change's amendments started from. " +
		"`dotclaude spec amend` keeps this file: do not edit it. -->\n"
}

// Removal returns the block of an amendment that retires a requirement.
func Removal(r store.Requirement, reason string) string {
	r.Text = removedMark + " " + strings.Join(strings.Fields(reason), " ") + "]"
	return Render(r)
}

// The labels of the two sides of a conflict between an amendment and the living text.
const (
	OursLabel   = "this change"
	TheirsLabel = "living spec"
)

func (c *Change) readBases() {
	for _, capability := range c.listIDs(c.Root, c.Dir+"/bases") {
		questionsBefore := len(c.Questions)
		doc, ok := c.read("bases/"+capability+".md", "base", "capability", capability)
		if !ok {
			continue
		}
		// An open question in a living text is not this change's to answer.
		c.Questions = c.Questions[:questionsBefore]
		for _, base := range doc.requirements(capability) {
			if _, twice := Find(c.Bases, base.Number); twice {
				doc.faultAt(base.Line, "%s has two bases; keep the one that the amendment started from", base.ID())
			}
			c.Bases = append(c.Bases, base)
			c.Texts[base.Digest] = base.Text
		}
	}
}

// markAmendment gives a requirement its base, if it has one.
func (c *Change) markAmendment(r *Requirement) {
	_, removes := RemovalMark(r.Text)
	base, amends := Find(c.Bases, r.Number)
	if !amends {
		if removes {
			command := fmt.Sprintf("dotclaude spec amend %s %s --remove --reason <why>", c.ID, r.ID())
			c.fault(r.File, r.Line,
				"%s is marked as removed, but has no base; delete it here, and run `%s`", r.ID(), command)
		}
		return
	}
	r.Base = base.Digest
	r.Removes = removes
	switch {
	case base.Capability != r.Capability:
		c.fault(r.File, r.Line, "%s amends a requirement of %s, so it belongs in %s",
			r.ID(), base.Capability, c.RequirementsFile(base.Capability))
	case len(c.Conflicts) == 0 && strings.Contains(r.Text, ConflictMarker+OursLabel):
		// Inside a code fence a marker is otherwise only text.
		fault := c.fault(r.File, r.Line, "%s holds the conflict markers of a rebase; resolve the conflict", r.ID())
		c.Conflicts = append(c.Conflicts, fault)
	}
}
