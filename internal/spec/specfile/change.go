package specfile

import (
	"path"
	"slices"
	"strings"

	"dotclaude/internal/project"
	"dotclaude/internal/sys/lists"
	"dotclaude/store"
)

// Change is what a change's own files say: change.md, its requirements and its design.
type Change struct {
	Findings
	// Root is the checkout, and Dir the change's folder relative to it.
	Root, Dir, ID string
	// Found is false if there is no readable change.md.
	Found        bool
	Title        string
	Spec         store.Spec
	Place        store.Place
	Requirements []Requirement
	// Bases are the living texts that its amendments started from.
	Bases []Requirement
	// Status is the `status` key, in which dotclaude 1.0 kept the state.
	Status string
	// Texts has each file and requirement by its digest.
	Texts map[string]string
}

// ReadChange reads the change id from its folder, which is relative to changes/ in the checkout root.
func ReadChange(root, folder, id string) *Change {
	dir := path.Join(project.ChangesDir, folder)
	c := &Change{Root: root, Dir: dir, ID: id, Title: id, Texts: map[string]string{}}
	c.Spec = store.Spec{Size: store.Medium, Digests: map[string]string{}}
	c.Place = store.Place{File: c.Dir + "/change.md", Verify: 1}
	doc, found := c.read("change.md", "change", "id", id, "size", "type", "verify")
	c.Found = found
	if found {
		c.readHead(doc)
	} else if len(c.Faults) == 0 {
		c.fault(c.Place.File, 1, "the file is missing")
	}
	c.readBases()
	for _, capability := range c.listIDs(root, c.Dir+"/requirements") {
		if doc, ok := c.read("requirements/"+capability+".md", "requirements", "capability", capability); ok {
			c.addRequirements(doc.requirements(capability))
		}
	}
	c.read("design.md", "design", "id", id)
	return c
}

// read parses one of the change's files, as Findings.parse does, and keeps its text and digest.
func (c *Change) read(name, kind, identity, id string, keys ...string) (file, bool) {
	text, found := c.readText(c.Root, c.Dir+"/"+name)
	if !found {
		return file{}, false
	}
	digest := Digest(text)
	c.Spec.Digests[name] = digest
	c.Texts[digest] = text
	return c.parse(c.Dir+"/"+name, text, kind, identity, id, keys...), true
}

// readHead takes in what change.md says.
func (c *Change) readHead(doc file) {
	size := doc.Field("size")
	if slices.Contains(store.Sizes(), size.Text()) {
		c.Spec.Size = size.Text()
	} else if size.Line > 0 {
		doc.faultAt(size.Line, "`size` is %q, and must be one of %s", size.Text(), strings.Join(store.Sizes(), ", "))
	}
	c.Spec.Type = doc.changeType()
	c.Place.Type = doc.Field("type").Line
	c.Spec.Verify = doc.verify()
	c.Place.Verify = doc.Field("verify").Line
	c.Status = doc.Field("status").Text()
	headings := doc.outline.Headings
	if len(headings) > 0 && headings[0].Level == 1 && headings[0].Text != "" {
		c.Title = headings[0].Text
	}
	c.addRequirements(doc.requirements(c.ID))
}

// changeType reads the `type` key. The default is empty, whether it is written or left out.
func (f file) changeType() store.ChangeType {
	field := f.Field("type")
	written := store.ChangeType(field.Text())
	if field.Line == 0 || written == store.TypeFeature {
		return ""
	}
	if !slices.Contains(store.ChangeTypes(), written) {
		f.faultAt(field.Line, "`type` is %q, and must be one of %s", written, strings.Join(TypeNames(), ", "))
		return ""
	}
	return written
}

// TypeNames returns the values that `type` may have.
func TypeNames() []string {
	return lists.Map(store.ChangeTypes(), func(t store.ChangeType) string { return string(t) })
}

func (c *Change) addRequirements(requirements []Requirement) {
	for _, requirement := range requirements {
		c.markAmendment(&requirement)
		c.Requirements = append(c.Requirements, requirement)
		c.Spec.Requirements = append(c.Spec.Requirements, requirement.Requirement)
		c.Texts[requirement.Digest] = requirement.Text
	}
}

// Digests maps the id of each requirement to its digest.
func (c *Change) Digests() map[string]string {
	digests := make(map[string]string, len(c.Requirements))
	for _, requirement := range c.Requirements {
		digests[requirement.ID()] = requirement.Digest
	}
	return digests
}
