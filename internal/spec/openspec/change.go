package openspec

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"dotclaude/internal/spec/ident"
	"dotclaude/internal/spec/specfile"
	"dotclaude/internal/sys/textfile"
	"dotclaude/internal/text/frontmatter"
	"dotclaude/internal/text/markdown"
	"dotclaude/store"
)

// change converts one of OpenSpec's changes into a folder of ours.
type change struct {
	*plan
	folder
	// id is our name for it, and origin its folder in the source.
	id, origin string
	archived   bool
	// proposal is the text of proposal.md, if that can go into change.md.
	proposal string
	// remarks go into change.md, for whoever takes the change on.
	remarks []string
	// questions go there too, and stop the draft at the gate.
	questions []string
	// digest identifies its files in the source.
	digest   string
	metadata metadata
	// hasRequirements says that a delta has given it one. hasMisplaced says that a file which was not read may have.
	hasRequirements, hasMisplaced bool
	// unknown has the names in its deltas that the living specs lack.
	unknown []unknownName
}

// sourceFile is a file of the source, with its content.
type sourceFile struct {
	path string
	data []byte
}

// text returns the content decoded or, if it is no text that we can read, as it is.
func (f sourceFile) text() (text string, isText bool) {
	text, err := textfile.Decode(f.path, f.data)
	if err != nil {
		return string(f.data), false
	}
	return text, true
}

// planChange converts the change whose folder in the source is origin, but for its change.md.
// It returns nil for one that was imported before.
func (p *plan) planChange(origin string, paths []string) (*change, error) {
	c := &change{plan: p, origin: origin, archived: isArchived(origin)}
	files, unread, err := p.readChangeFiles(paths)
	if err != nil {
		return nil, err
	}
	c.digest = digestOf(files)
	if p.skipIfImported(origin, c.digest) {
		return nil, nil
	}
	c.chooseName()
	for _, fault := range unread {
		c.reportUnread(fault.File, fault.Cause)
	}
	c.readMetadata(files)
	c.checkNesting(files)
	c.readTasks(files)
	for _, file := range files {
		if err := c.importFile(file); err != nil {
			return nil, err
		}
	}
	return c, nil
}

// finish adds the change to the plan. Its questions depend on the other open changes, so all must have been read.
func (c *change) finish() {
	c.reportUnknownNames()
	c.addChangeFile()
	c.changes = append(c.changes, c.folder)
	if c.archived {
		c.Archived++
	} else {
		c.Open++
	}
}

// readChangeFiles reads the files. It passes over an attachment that is too large or a link.
func (p *plan) readChangeFiles(paths []string) (files []sourceFile, unread []textfile.Fault, err error) {
	for _, file := range paths {
		data, err := p.source.readBytes(file)
		fault := textfile.AsFault(err)
		if fault != nil && path.Ext(file) != ".md" {
			unread = append(unread, *fault)
			continue
		}
		if err != nil {
			return nil, nil, err
		}
		files = append(files, sourceFile{path: file, data: data})
	}
	return files, unread, nil
}

// digestOf identifies the names and contents of the files. The encoding and the line ends of a text do not count.
func digestOf(files []sourceFile) string {
	var all strings.Builder
	for _, file := range files {
		text, _ := file.text()
		all.WriteString(file.path + specfile.Digest(text))
	}
	return specfile.Digest(all.String())
}

// chooseName gives the change an id that is valid and free, and its folder a name.
func (c *change) chooseName() {
	folderName := path.Base(c.origin)
	name := folderName
	if c.archived {
		name = ident.ArchivedID(folderName)
	}
	c.id = slug(name)
	for n := 2; c.takenIDs[strings.ToLower(c.id)]; n++ {
		c.id = fmt.Sprintf("%.95s-%d", slug(name), n) // an id has at most 100 characters
	}
	c.takenIDs[strings.ToLower(c.id)] = true
	if c.id != name {
		c.note(c.origin, 0, "the change is named %s, since its own name is taken or is no id", c.id)
	}
	c.name = c.id
	if c.archived {
		date := strings.TrimSuffix(folderName, name)
		c.name = "archive/" + date + c.id
	}
}

func (c *change) addFile(name, text string) {
	c.files = append(c.files, output{name: name, data: []byte(text)})
}

// importFile converts one of the change's files, or else copies it.
func (c *change) importFile(file sourceFile) error {
	if capability, isDelta := capabilityOf(c.origin+"/specs", file.path); isDelta {
		return c.importDelta(file, capability)
	}
	text, isText := file.text()
	c.checkPlace(file, text)
	name := c.nameOf(file)
	switch {
	case name == "proposal.md" && isText && canEmbed(text):
		c.proposal = text
		c.checkEmbedded(file, text)
	case name == "proposal.md":
		c.note(file.path, 0, "its text cannot stand in change.md, so it is kept as a file")
		c.remarks = append(c.remarks, "The proposal is in `proposal.md`.")
		c.copyFile(file)
	case name == "design.md" && isText && canEmbed(text):
		c.addFile(name, specfile.Head("design", "id", c.id)+"\n"+text)
		c.checkEmbedded(file, text)
	default:
		c.copyFile(file)
	}
	return nil
}

// checkEmbedded reports the open questions in a file whose text the gate will read.
func (c *change) checkEmbedded(file sourceFile, text string) {
	if !c.archived {
		c.enterOwnQuestions(file.path, text)
	}
}

// nameOf returns a file's path within the change.
func (c *change) nameOf(file sourceFile) string { return strings.TrimPrefix(file.path, c.origin+"/") }

// canEmbed reports whether prose can stand below our front matter without being read as requirements, or hiding any.
func canEmbed(text string) bool {
	outline := markdown.Scan(text)
	if outline.Unclosed > 0 || conflictOffset(outline) >= 0 || frontmatter.Parse(text).Start > 0 {
		return false
	}
	for _, heading := range outline.Headings {
		if strings.HasPrefix(strings.ToUpper(heading.Text), "REQ-") {
			return false
		}
	}
	return specfile.FirstRequirementLine(outline) == 0
}

// copyFile keeps a file as it is. One whose name means something to dotclaude goes below openspec/,
// and so does one that is there already, which it could otherwise overwrite.
func (c *change) copyFile(file sourceFile) {
	name := c.nameOf(file)
	top, _, _ := strings.Cut(name, "/")
	switch strings.ToLower(top) {
	case "change.md", "design.md", "events.jsonl", "proofs.yaml", "requirements", "packages", "bases", "imported",
		"openspec":
		name = "openspec/" + name
		c.note(file.path, 0, "it is kept as %s", name)
	}
	c.files = append(c.files, output{name: name, data: file.data})
}

// importDelta converts a delta. One that cannot be read fails an open change, and is copied for an archived one.
func (c *change) importDelta(file sourceFile, capability string) error {
	err := c.convertOrCopyDelta(file, capability)
	if fault := textfile.AsFault(err); fault != nil && c.archived {
		c.hasMisplaced = true
		c.skip(file.path, fault.Line, "it is kept as a file, where `spec history` does not look: %s", fault.Cause)
		c.copyFile(file)
		return nil
	}
	return err
}

func (c *change) convertOrCopyDelta(file sourceFile, capability string) error {
	text, err := textfile.Decode(file.path, file.data)
	if err != nil {
		return err
	}
	if c.hasDelta(capability) {
		f := skipped(file.path, 0,
			"another delta of this change has the capability %s; this one is kept as a file only", capability)
		c.report(f.asking(askAboutFile, c.nameOf(file)))
		c.copyFile(file)
		return nil
	}
	doc, err := parse(file.path, capability, text, asDelta)
	if err != nil {
		return err
	}
	isRenamed := c.nameOf(file) != "specs/"+capability+"/spec.md"
	if _, hasSpec := c.living[strings.ToLower(capability)]; isRenamed && !hasSpec && !c.archived {
		c.note(file.path, 0, "its capability is named %s", capability)
	}
	// The living spec decides the case of the capability's name.
	living := c.living[strings.ToLower(capability)]
	if len(living) > 0 {
		doc.capability = living[0].Capability
	}
	if c.archived {
		c.addArchivedDelta(doc)
	} else {
		c.addOpenDelta(doc)
	}
	return nil
}

// hasDelta reports whether the change has a file for the capability already.
func (c *change) hasDelta(capability string) bool {
	return slices.ContainsFunc(c.files, func(file output) bool {
		return strings.EqualFold(file.name, "requirements/"+capability+".md") ||
			strings.EqualFold(file.name, specfile.ImportedFile(capability))
	})
}

// addArchivedDelta keeps a delta as history, without replaying it.
// A requirement that still lives gets its number, by which `spec history` finds it.
func (c *change) addArchivedDelta(doc *document) {
	for _, f := range doc.requirementsOutside() {
		c.report(f)
	}
	text := doc.rewrite(func(b block) string {
		living, lives := c.findLiving(doc.capability, b.name)
		if lives && b.section != removed {
			return doc.numbered(b, living.Number)
		}
		return doc.verbatim(b)
	})
	c.addFile(specfile.ImportedFile(doc.capability), text)
	c.hasRequirements = true
}

// isChore reports whether the change has nothing for the living specs. One that may yet get a requirement stays a
// feature, since archiving would leave out what a chore adds.
func (c *change) isChore() bool {
	return !c.hasRequirements && !c.hasMisplaced && len(c.questions) == 0
}

// addChangeFile adds change.md. It comes last, since it tells what became of the other files.
func (c *change) addChangeFile() {
	if c.isChore() && !c.archived {
		c.note(c.origin, 0, "it has no delta that changes a spec, so the draft is a chore")
		c.remarks = append(c.remarks, "It is a chore, since it changes no spec. To add a requirement, take out `type`.")
	}

	text := c.frontMatter() + "\n" + mark(c.origin, c.digest) + "\n"
	headings := markdown.Scan(c.proposal).Headings
	if len(headings) == 0 || headings[0].Level != 1 {
		text += "# " + c.id + "\n\n"
	}
	text = strings.TrimRight(text+c.proposal, "\n") + "\n"
	text += importSection(slices.Concat(c.remarks, c.questions))
	c.addFile("change.md", text)
}

func (c *change) frontMatter() string {
	const fence = "---\n"
	text := strings.TrimSuffix(specfile.Head("change", "id", c.id), fence)
	text += "size: medium\n"
	if c.isChore() {
		text += "type: " + string(store.TypeChore) + "\n"
	}
	if !c.archived {
		text += strings.TrimRight("verify: "+frontmatter.Quote(c.verify), " ") + "\n"
	}
	return text + fence
}
