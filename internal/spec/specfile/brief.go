package specfile

import (
	"cmp"
	"path"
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
	// Status is the original's `status` key.
	Status string
}

// Agents lists who can do a package's work. The first is the default.
func Agents() []string { return []string{"implementer", "debugger", "main session"} }

// BriefFile returns the path of a package's brief, relative to the checkout.
func (c *Change) BriefFile(id string) string { return c.Dir + "/packages/" + id + ".md" }

// BriefIDs lists the briefs in the change's folder. Past the limit, that is a fault and there are none.
func (c *Change) BriefIDs() []string {
	ids := c.list(c.Root, c.Dir+"/packages")
	if len(ids) > MaxPackages {
		c.fault(c.Dir+"/packages", 1, "holds %d briefs, and the limit is 5,000 packages in a change; split the change", len(ids))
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

// SkimBrief adds a brief's text to Texts. It parses the file only if it may hold a conflict.
func (c *Change) SkimBrief(id string) {
	if text, found := c.readText(c.Root, c.BriefFile(id)); found {
		c.Texts[Digest(text)] = text
		if strings.Contains(text, conflictMarker) {
			c.Add(ParseBrief(c.BriefFile(id), id, text).Findings)
		}
	}
}

// ParseBrief reads the text of the brief of package id. name is the file, for its faults.
func ParseBrief(name, id, text string) Brief {
	b := Brief{Text: text}
	doc := b.parse(name, text, "package", "id", id, "title", "wave", "deps", "owns", "satisfies", "verify", "agent")
	b.ID, b.Status = id, doc.Field("status").Text()
	b.Place = store.Place{
		File: name, Verify: doc.Field("verify").Line, Deps: doc.Field("deps").Line, Owns: doc.Field("owns").Line, Satisfies: doc.Field("satisfies").Line,
	}
	b.Brief = store.Brief{
		Title: doc.Field("title").Text(), Wave: doc.wave(), Agent: doc.agent(), Verify: doc.verify(), Digest: Digest(text),
		Deps: doc.items("deps", strings.TrimSpace), Owns: doc.items("owns", doc.ownedPath), Satisfies: doc.items("satisfies", requirementID),
	}
	b.Goal = doc.section("Goal")
	doc.section("Acceptance")
	return b
}

// section returns the text under a heading that must be there.
func (f file) section(name string) string {
	for i, heading := range f.outline.Headings {
		if strings.EqualFold(strings.TrimSuffix(heading.Text, ":"), name) {
			text := trimBlankLines(f.Body[heading.End:f.below(i)])
			if text == "" {
				f.at(f.line(heading.Line), "the %s section is empty", name)
			}
			return text
		}
	}
	f.at(f.BodyLine, "the section `## %s` is missing", name)
	return ""
}

func (f file) wave() int64 {
	field := f.Field("wave")
	wave, err := strconv.ParseUint(cmp.Or(field.Text(), "1"), 10, 31)
	if err != nil {
		f.at(field.Line, "`wave` is %q, and must be a whole number", field.Text())
		return 1
	}
	return int64(wave)
}

func (f file) agent() string {
	field := f.Field("agent")
	agent := cmp.Or(strings.TrimPrefix(field.Text(), "dotclaude:"), Agents()[0])
	if !slices.Contains(Agents(), agent) {
		f.at(field.Line, "`agent` is %q, and must be one of %s", agent, strings.Join(Agents(), ", "))
	}
	return agent
}

// items returns a list's items, each cleaned and once.
func (f file) items(key string, clean func(string) string) []string {
	field := f.Field(key)
	if raw := field.Raw(); !field.IsYAML() && strings.HasPrefix(raw, "[") && !strings.HasSuffix(raw, "]") {
		f.at(field.Line, "the list in `%s` has no closing ]", key)
	}
	if raw := field.Raw(); raw == "null" || raw == "~" {
		return nil
	}
	var items []string
	seen := map[string]bool{}
	for _, item := range field.List() {
		if item = clean(item); item != "" && !seen[item] {
			items, seen[item] = append(items, item), true
		}
	}
	return items
}

func requirementID(item string) string {
	if number, ok := Number(strings.ToUpper(strings.TrimSpace(item))); ok {
		return store.Requirement{Number: number}.ID()
	}
	return item
}

// ownedPath cleans one entry of `owns`. A final slash stays, since it tells a reader that a folder is meant.
func (f file) ownedPath(entry string) string {
	entry = strings.TrimSpace(entry)
	line, cleaned := f.Field("owns").Line, path.Clean(entry)
	_, braced, _ := strings.Cut(entry, "{")
	switch {
	case entry == "":
		return ""
	case strings.ContainsAny(entry, "*?") || strings.Contains(braced, ","):
		f.at(line, "`owns` has the wildcard %q; name the files, or the folder that holds them", entry)
	case strings.Contains(entry, `\`):
		f.at(line, "`owns` has %q; separate folders with /", entry)
	case strings.ContainsAny(entry, "`“”"):
		f.at(line, "`owns` has %q; write the path without backticks or typographic quotes", entry)
	case path.IsAbs(entry) || strings.HasPrefix(entry, "~/") || strings.Index(entry, ":/") == 1:
		f.at(line, "`owns` has the absolute path %q; write it relative to the repository", entry)
	case slices.Contains(strings.Split(entry, "/"), ".."):
		f.at(line, "`owns` has %q; a path may not hold `..`", entry)
	case cleaned == ".":
		f.at(line, "`owns` has %q; for the whole repository, leave `owns` empty", entry)
	case strings.HasSuffix(entry, "/"):
		return cleaned + "/"
	default:
		return cleaned
	}
	return entry
}
