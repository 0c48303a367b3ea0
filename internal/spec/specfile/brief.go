package specfile

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"dotclaude/store"
)

// Brief is a package's file.
type Brief struct {
	store.Proposal
	Findings
	Text string
	Goal string
	// Status is the `status` key, in which dotclaude 1.0 kept the state.
	Status string
}

// MainSession is the `agent` of a package whose work needs the user.
const MainSession = "main session"

// Agents lists who can do a package's work. The first is the default.
func Agents() []string { return []string{"implementer", "debugger", MainSession} }

// BriefFile returns the path of a package's brief, relative to the checkout.
func (c *Change) BriefFile(id string) string { return c.Dir + "/packages/" + id + ".md" }

// BriefIDs lists the briefs in the change's folder. Past the limit, that is a fault and there are none.
func (c *Change) BriefIDs() []string {
	ids := c.listIDs(c.Root, c.Dir+"/packages")
	if len(ids) > MaxPackages {
		c.fault(c.Dir+"/packages", 1,
			"holds %d briefs, and the limit is 5,000 packages in a change; split the change", len(ids))
		return nil
	}
	return ids
}

// ReadBrief reads one brief. found is false if it is missing or unreadable.
func (c *Change) ReadBrief(id string) (brief Brief, found bool) {
	text, found := brief.readText(c.Root, c.BriefFile(id))
	if !found {
		return brief, false
	}
	brief = ParseBrief(c.BriefFile(id), id, text)
	c.Texts[brief.Brief.Digest] = text
	return brief, true
}

// LoadBriefText adds a brief's text to Texts. It parses the file only if it may contain a conflict.
func (c *Change) LoadBriefText(id string) {
	text, found := c.readText(c.Root, c.BriefFile(id))
	if !found {
		return
	}
	c.Texts[Digest(text)] = text
	if strings.Contains(text, ConflictMarker) {
		c.Add(ParseBrief(c.BriefFile(id), id, text).Findings)
	}
}

// ParseBrief reads the text of the brief of package id. name is the file, for its faults.
func ParseBrief(name, id, text string) Brief {
	b := Brief{Text: text}
	doc := b.parse(name, text, "package", "id", id, "title", "wave", "deps", "owns", "satisfies", "verify", "agent")
	b.ID = id
	b.Status = doc.Field("status").Text()
	b.Place = store.Place{
		File:      name,
		Verify:    doc.Field("verify").Line,
		Deps:      doc.Field("deps").Line,
		Owns:      doc.Field("owns").Line,
		Satisfies: doc.Field("satisfies").Line,
	}
	b.Brief = store.Brief{
		Title:     doc.title(),
		Wave:      doc.wave(),
		Agent:     doc.agent(),
		Verify:    doc.verify(),
		Digest:    Digest(text),
		Deps:      doc.items("deps", strings.TrimSpace),
		Owns:      doc.items("owns", doc.ownedPath),
		Satisfies: doc.items("satisfies", requirementID),
	}
	b.Goal = doc.requiredSection("Goal")
	doc.requiredSection("Acceptance")
	return b
}

// requiredSection returns the text under a heading. A section that is missing or empty is a fault.
func (f file) requiredSection(name string) string {
	for i, heading := range f.outline.Headings {
		if strings.EqualFold(strings.TrimSuffix(heading.Text, ":"), name) {
			text := trimBlankLines(f.Body[heading.End:f.sectionEnd(i)])
			if text == "" {
				f.faultAt(f.fileLine(heading.Line), "the %s section is empty", name)
			}
			return text
		}
	}
	f.faultAt(f.BodyLine, "the section `## %s` is missing", name)
	return ""
}

func (f file) title() string {
	field := f.Field("title")
	title, comment := field.Sentence()
	if comment != "" {
		f.warnAt(field.Line, "`title` ends before the comment %q; to keep that, put the whole title in quotes", comment)
	}
	return title
}

func (f file) wave() int64 {
	field := f.Field("wave")
	wave, err := strconv.ParseUint(cmp.Or(field.Text(), "1"), 10, 31)
	if err != nil {
		f.faultAt(field.Line, "`wave` is %q, and must be a whole number", field.Text())
		return 1
	}
	return int64(wave)
}

func (f file) agent() string {
	field := f.Field("agent")
	agent := cmp.Or(strings.TrimPrefix(field.Text(), "dotclaude:"), Agents()[0])
	if !slices.Contains(Agents(), agent) {
		f.faultAt(field.Line, "`agent` is %q, and must be one of %s", agent, strings.Join(Agents(), ", "))
	}
	return agent
}

// items returns a list's items, each cleaned and once.
func (f file) items(key string, clean func(string) string) []string {
	field := f.Field(key)
	raw := field.Raw()
	if !field.IsYAML() && strings.HasPrefix(raw, "[") && !strings.HasSuffix(raw, "]") {
		f.faultAt(field.Line, "the list in `%s` has no closing ]", key)
	}
	if raw == "null" || raw == "~" {
		return nil
	}
	for _, typed := range field.CutItems() {
		f.warnAt(field.Line, "in `%s`, %q ends before its #, which starts a comment; put it in quotes", key, typed)
	}
	var items []string
	seen := map[string]bool{}
	for _, item := range field.List() {
		item = clean(item)
		if item != "" && !seen[item] {
			seen[item] = true
			items = append(items, item)
		}
	}
	return items
}

// requirementID writes an id such as req-007 as REQ-7. Anything else stays as it is.
func requirementID(item string) string {
	if number, ok := Number(strings.ToUpper(strings.TrimSpace(item))); ok {
		return store.Requirement{Number: number}.ID()
	}
	return item
}
