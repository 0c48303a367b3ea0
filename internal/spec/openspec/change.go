package openspec

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"dotclaude/internal/spec/specfile"
	"dotclaude/internal/sys/textfile"
	"dotclaude/internal/text/frontmatter"
	"dotclaude/internal/text/markdown"
)

// change is one of OpenSpec's on its way to a folder of ours.
type change struct {
	*plan
	folder
	id, origin string
	archived   bool
	proposal   string
	// remarks go into change.md, for whoever takes the change on.
	remarks []string
}

func (c *change) add(name, text string) {
	c.files = append(c.files, output{name, []byte(text)})
}

func (p *plan) planChange(origin string, files []string) error {
	contents, all := map[string][]byte{}, ""
	for _, file := range files {
		data, err := p.bytes(file)
		if fault := textfile.AsFault(err); fault != nil && path.Ext(file) != ".md" {
			p.skip(file, 0, "it %s", fault.Cause)
			continue
		} else if err != nil {
			return err
		}
		text, err := textfile.Decode(file, data)
		if err != nil {
			text = string(data)
		}
		contents[file], all = data, all+file+specfile.Digest(text)
	}
	if p.importedBefore(origin, specfile.Digest(all)) {
		return nil
	}
	c := &change{plan: p, origin: origin, archived: strings.HasPrefix(origin, "changes/archive/")}
	c.chooseName()
	for _, file := range files {
		if data, ok := contents[file]; ok {
			if err := c.take(file, data); err != nil {
				return err
			}
		}
	}
	c.add("change.md", c.head(specfile.Digest(all)))
	if p.changes = append(p.changes, c.folder); c.archived {
		p.Archived++
	} else {
		p.Open++
	}
	return nil
}

func (c *change) chooseName() {
	name, date := path.Base(c.origin), ""
	if c.archived {
		date = strings.TrimSuffix(name, specfile.ArchivedID(name))
		name = specfile.ArchivedID(name)
	}
	c.id = slug(name)
	for n := 2; c.ids[strings.ToLower(c.id)]; n++ {
		c.id = fmt.Sprintf("%s-%d", slug(name), n)
	}
	if c.ids[strings.ToLower(c.id)] = true; c.id != name {
		c.note(c.origin, 0, "the change is named %s, since its own name is taken or is no id", c.id)
	}
	if c.name = c.id; c.archived {
		c.name = "archive/" + date + c.id
	}
}

// take converts one of the change's files, or lets it travel as it is.
func (c *change) take(file string, data []byte) error {
	name := strings.TrimPrefix(file, c.origin+"/")
	text, err := textfile.Decode(file, data)
	capability, isDelta := capabilityOf(c.origin+"/specs", file)
	switch {
	case isDelta && err == nil:
		if c.has(capability) {
			break
		}
		doc, parseErr := parse(file, capability, text)
		if parseErr == nil {
			c.takeDelta(doc)
			return nil
		}
		err = parseErr
	case err != nil:
	case name == "proposal.md" && inert(text) && frontmatter.Parse(text).Start == 0:
		c.proposal = text
		return nil
	case name == "design.md" && inert(text) && frontmatter.Parse(text).Start == 0:
		c.add(name, specfile.Head("design", "id", c.id)+"\n"+text)
		return nil
	case name == "tasks.md":
		c.countTasks(text)
	}
	if isDelta && !c.archived {
		if err != nil {
			return err
		}
		c.skip(file, 0, "another delta of this change has the capability %s; this one is kept as a file only", capability)
	}
	// These names mean something here.
	if top, _, _ := strings.Cut(name, "/"); slices.Contains([]string{"change.md", "design.md", "events.jsonl", "requirements", "packages", "bases", "imported"}, top) {
		name = "openspec/" + name
		c.note(file, 0, "it is kept as %s", name)
	}
	c.files = append(c.files, output{name, data})
	return nil
}

// has reports whether the change has a file for the capability already.
func (c *change) has(capability string) bool {
	return slices.ContainsFunc(c.files, func(o output) bool {
		return strings.EqualFold(o.name, "requirements/"+capability+".md") || strings.EqualFold(o.name, specfile.ImportedFile(capability))
	})
}

func (c *change) takeDelta(doc *document) {
	if living := c.living[strings.ToLower(doc.capability)]; len(living) > 0 {
		doc.capability = living[0].Capability
	}
	if !c.archived {
		c.convert(doc)
		return
	}
	// The archive is not replayed. A requirement that still lives gets its number, by which `spec history` finds it.
	c.add(specfile.ImportedFile(doc.capability), doc.rewrite(func(b block) string {
		if r, lives := c.find(doc.capability, b.name); lives && b.section != removed {
			return specfile.Heading(r.Number, b.name) + doc.text[b.body:b.end]
		}
		return doc.text[b.start:b.end]
	}))
}

func (c *change) countTasks(text string) {
	tasks, ticked := 0, 0
	for line := range strings.Lines(markdown.Scan(text).Prose) {
		line = strings.TrimSpace(line)
		if box := strings.ToLower(strings.TrimLeft(line, "-*+ \t")); box != strings.ToLower(line) && (strings.HasPrefix(box, "[ ]") || strings.HasPrefix(box, "[x]")) {
			tasks, ticked = tasks+1, ticked+strings.Count(box[:3], "x")
		}
	}
	if !c.archived {
		c.Tasks, c.Ticked = c.Tasks+tasks, c.Ticked+ticked
	}
	c.remarks = append(c.remarks, fmt.Sprintf("`tasks.md` has %d of %d tasks ticked. A tick is a claim: nothing here was verified.", ticked, tasks))
}

func (c *change) head(digest string) string {
	keys := "size: medium\n"
	if !c.archived {
		keys += strings.TrimRight("verify: "+frontmatter.Quote(c.verify), " ") + "\n"
		if !slices.ContainsFunc(c.files, func(o output) bool { return path.Dir(o.name) == "requirements" }) {
			c.note(c.origin, 0, "it has no delta, so the draft has no requirement yet")
		}
	}
	text := strings.TrimSuffix(specfile.Head("change", "id", c.id), "---\n") + keys + "---\n\n" + mark(c.origin, digest) + "\n"
	if headings := markdown.Scan(c.proposal).Headings; len(headings) == 0 || headings[0].Level != 1 {
		text += "# " + c.id + "\n\n"
	}
	if slices.ContainsFunc(c.files, func(o output) bool { return o.name == "proposal.md" }) {
		c.remarks = append(c.remarks, "The proposal is in `proposal.md`.")
	}
	if text = strings.TrimRight(text+c.proposal, "\n") + "\n"; len(c.remarks) > 0 {
		text += "\n## From the import\n\n- " + strings.Join(c.remarks, "\n- ") + "\n"
	}
	return text
}
