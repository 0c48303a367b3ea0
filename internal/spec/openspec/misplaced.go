package openspec

import (
	"path"
	"slices"
	"strings"
)

// This file reports what lies in a change's folder where OpenSpec would not look.

const askAboutFile = "should the requirements in %s go to the living specs? If so, write them in requirements/."

// checkPlace reports a file that is not read as a delta, and looks like one by its place or its text.
func (c *change) checkPlace(file sourceFile, text string) {
	name := c.nameOf(file)
	inSpecs := strings.HasPrefix(strings.ToLower(name), "specs/")
	lines := readLines(text)
	hasDelta := slices.ContainsFunc(lines, func(l sourceLine) bool { return asDelta.reads(l.section) })
	hasRequirement := slices.ContainsFunc(lines, func(l sourceLine) bool { return l.requirement != "" })
	isSpecByName := inSpecs || strings.EqualFold(path.Base(name), "spec.md")

	const reason = "OpenSpec reads a delta only from specs/<capability>/spec.md, so "
	switch {
	case hasDelta || (isSpecByName && (hasRequirement || countRules(text) > 0)):
		c.hasMisplaced = true
		c.report(skipped(file.path, 0, reason+"this one is kept as text only").asking(askAboutFile, name))
	case c.archived:
	case hasRequirement:
		c.skip(file.path, 0, reason+"the requirements in this file are kept as text only")
	case isSpecByName:
		c.note(file.path, 0, reason+"this is kept as a file only")
	}
}

// checkNesting reports the changes inside a folder that only groups them, such as changes/mobile/login.
func (c *change) checkNesting(files []sourceFile) {
	var nested []string
	for _, file := range files {
		name := c.nameOf(file)
		isOwn := !strings.Contains(name, "/") && (name == metadataFile || !isHidden(name))
		if isOwn || strings.HasPrefix(name, "specs/") {
			return
		}
		marksChange := slices.Contains([]string{metadataFile, "proposal.md", "design.md", "tasks.md"}, path.Base(name))
		if marksChange && !slices.Contains(nested, path.Dir(file.path)) {
			nested = append(nested, path.Dir(file.path))
		}
	}
	for _, folder := range nested {
		c.hasMisplaced = true
		f := skipped(folder, 0, "OpenSpec reads no change inside another folder, so it is kept as files of %s", c.id)
		c.report(f.asking("is %s a change of its own? If so, move it up in the source, and import again.", folder))
	}
}

// reportUnread reports a file of the change that is not even copied.
func (c *change) reportUnread(file, cause string) {
	f := skipped(file, 0, "it %s", cause)
	name := strings.TrimPrefix(file, c.origin+"/")
	// Without an extension it may be a link to a folder of deltas.
	if top, _, _ := strings.Cut(name, "/"); top == "specs" && (path.Ext(name) == "" || path.Ext(name) == ".md") {
		c.hasMisplaced = true
		f = f.asking(askAboutFile, name)
	}
	c.report(f)
}
