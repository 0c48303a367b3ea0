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
}

// sourceFile is a file of the source, with its content.
type sourceFile struct {
	path string
	data []byte
}

// planChange converts the change whose folder in the source is origin.
func (p *plan) planChange(origin string, paths []string) error {
	files, err := p.readChangeFiles(paths)
	if err != nil {
		return err
	}
	digest := digestOf(files)
	if p.skipIfImported(origin, digest) {
		return nil
	}
	c := &change{plan: p, origin: origin, archived: isArchived(origin)}
	c.chooseName()
	for _, file := range files {
		if err := c.importFile(file); err != nil {
			return err
		}
	}
	c.addChangeFile(digest)
	p.changes = append(p.changes, c.folder)
	if c.archived {
		p.Archived++
	} else {
		p.Open++
	}
	return nil
}

// readChangeFiles reads the files. It skips an attachment that is too large or a link.
func (p *plan) readChangeFiles(paths []string) ([]sourceFile, error) {
	var files []sourceFile
	for _, file := range paths {
		data, err := p.source.readBytes(file)
		fault := textfile.AsFault(err)
		if fault != nil && path.Ext(file) != ".md" {
			p.skip(file, 0, "it %s", fault.Cause)
			continue
		}
		if err != nil {
			return nil, err
		}
		files = append(files, sourceFile{path: file, data: data})
	}
	return files, nil
}

// digestOf identifies the names and contents of the files. The encoding and the line ends of a text do not count.
func digestOf(files []sourceFile) string {
	var all strings.Builder
	for _, file := range files {
		text, err := textfile.Decode(file.path, file.data)
		if err != nil {
			text = string(file.data)
		}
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
		c.id = fmt.Sprintf("%s-%d", slug(name), n)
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
	text, err := textfile.Decode(file.path, file.data)
	isText := err == nil
	name := c.nameOf(file)
	switch {
	case isText && name == "proposal.md" && canEmbed(text):
		c.proposal = text
	case isText && name == "design.md" && canEmbed(text):
		c.addFile(name, specfile.Head("design", "id", c.id)+"\n"+text)
	case isText && name == "tasks.md":
		c.countTasks(text)
		c.copyFile(file)
	default:
		c.copyFile(file)
	}
	return nil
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
	return true
}

// copyFile keeps a file as it is. One whose name means something to dotclaude goes below openspec/.
func (c *change) copyFile(file sourceFile) {
	name := c.nameOf(file)
	top, _, _ := strings.Cut(name, "/")
	switch top {
	case "change.md", "design.md", "events.jsonl", "requirements", "packages", "bases", "imported":
		name = "openspec/" + name
		c.note(file.path, 0, "it is kept as %s", name)
	}
	c.files = append(c.files, output{name: name, data: file.data})
}

// importDelta converts a delta. One that cannot be read fails an open change, and is copied for an archived one.
func (c *change) importDelta(file sourceFile, capability string) error {
	err := c.convertOrCopyDelta(file, capability)
	if err != nil && c.archived {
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
		if !c.archived {
			c.skip(file.path, 0,
				"another delta of this change has the capability %s; this one is kept as a file only", capability)
		}
		c.copyFile(file)
		return nil
	}
	doc, err := parse(file.path, capability, text)
	if err != nil {
		return err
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
	text := doc.rewrite(func(b block) string {
		living, lives := c.findLiving(doc.capability, b.name)
		if lives && b.section != removed {
			return doc.numbered(b, living.Number)
		}
		return doc.verbatim(b)
	})
	c.addFile(specfile.ImportedFile(doc.capability), text)
}

func (c *change) countTasks(text string) {
	var tasks, ticked int
	for line := range strings.Lines(markdown.Scan(text).Prose) {
		line = strings.ToLower(strings.TrimSpace(line))
		item := strings.TrimLeft(line, "-*+ \t")
		if item == line {
			continue // no list item
		}
		switch {
		case strings.HasPrefix(item, "[ ]"):
			tasks++
		case strings.HasPrefix(item, "[x]"):
			tasks++
			ticked++
		}
	}
	if !c.archived {
		c.Tasks += tasks
		c.Ticked += ticked
	}
	const remark = "`tasks.md` has %d of %d tasks ticked. A tick is a claim: nothing here was verified."
	c.remarks = append(c.remarks, fmt.Sprintf(remark, ticked, tasks))
}

// addChangeFile adds change.md. It comes last, since it tells what became of the other files.
func (c *change) addChangeFile(digest string) {
	hasRequirements := slices.ContainsFunc(c.files, func(o output) bool { return path.Dir(o.name) == "requirements" })
	if !c.archived && !hasRequirements {
		c.note(c.origin, 0, "it has no delta, so the draft has no requirement yet")
	}
	if slices.ContainsFunc(c.files, func(o output) bool { return o.name == "proposal.md" }) {
		c.remarks = append(c.remarks, "The proposal is in `proposal.md`.")
	}

	text := c.frontMatter() + "\n" + mark(c.origin, digest) + "\n"
	headings := markdown.Scan(c.proposal).Headings
	if len(headings) == 0 || headings[0].Level != 1 {
		text += "# " + c.id + "\n\n"
	}
	text = strings.TrimRight(text+c.proposal, "\n") + "\n"
	if len(c.remarks) > 0 {
		text += "\n## From the import\n\n- " + strings.Join(c.remarks, "\n- ") + "\n"
	}
	c.addFile("change.md", text)
}

func (c *change) frontMatter() string {
	const fence = "---\n"
	text := strings.TrimSuffix(specfile.Head("change", "id", c.id), fence)
	text += "size: medium\n"
	if !c.archived {
		text += strings.TrimRight("verify: "+frontmatter.Quote(c.verify), " ") + "\n"
	}
	return text + fence
}
