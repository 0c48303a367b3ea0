package openspec

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"dotclaude/internal/spec/specfile"
	"dotclaude/internal/sys/lists"
	"dotclaude/store"
)

// This file asks where a living spec could get a requirement twice. OpenSpec knows one by its name and we by its
// number, so after the import no gate would see that two numbers mean the same.

// arrival is a name that an open change is to bring into a living spec.
type arrival struct{ change, id string }

// unknownName is a name that a delta modifies, removes or renames, and that the living spec lacks.
type unknownName struct {
	finding
	key nameKey
	// harmless says that OpenSpec lets it pass, so it needs a question only if the name is found elsewhere.
	harmless bool
}

// doubleQuestion starts the question about a requirement that may be a double. A later run knows it by this.
func doubleQuestion(id string) string { return "is " + id + " a double of another requirement?" }

// readArrivals notes the names that one of the project's open changes brings, and the requirements that it amends.
func (p *plan) readArrivals(files *specfile.Change, text string) {
	for _, r := range files.Spec.Requirements {
		if _, isTaken := p.amendedBy[r.Number]; r.Base != "" && !isTaken {
			p.amendedBy[r.Number] = files.ID
		}
		key := keyOf(r.Capability, r.Name)
		_, lives := p.findLiving(r.Capability, r.Name)
		_, isTaken := p.arrivals[key]
		if !lives && !isTaken && !strings.Contains(text, doubleQuestion(r.ID())) {
			p.arrivals[key] = arrival{change: files.ID, id: r.ID()}
		}
	}
}

// arrive notes that the delta brings a name, by an addition or a rename. Of two changes that do, the second is asked.
func (d *delta) arrive(name string, line int, number int64) {
	key := keyOf(d.doc.capability, name)
	id := store.Requirement{Number: number}.ID()
	if other, isTaken := d.arrivals[key]; isTaken {
		f := noted(d.doc.file, line, "%s brings %q too, as %s", other.change, name, other.id)
		d.report(f.asking("%s If so, archive %s first, and amend %s instead.",
			doubleQuestion(id), other.change, other.id))
		return
	}
	d.arrivals[key] = arrival{change: d.id, id: id}
}

// checkComeback asks about an addition whose name an archived change has taken out of the spec.
func (d *delta) checkComeback(b block, number int64) {
	edit, found := lists.FindLast(d.past[keyOf(d.doc.capability, b.name)], func(e pastEdit) bool {
		return (e.kind == removed || e.kind == renamed) && e.mayFollow(d.metadata.created)
	})
	if found {
		f := noted(d.doc.file, b.line, "it adds %q, which %s %s", b.name, edit.change, strings.ToLower(edit.kind))
		d.report(f.asking("should %s come back? If not, delete it.", store.Requirement{Number: number}.ID()))
	}
}

// meetUnknown keeps the finding of an unknown name until every open change has been read.
func (d *delta) meetUnknown(name string, f finding, harmless bool) {
	d.unknown = append(d.unknown, unknownName{finding: f, key: keyOf(d.doc.capability, name), harmless: harmless})
}

// reportUnknownNames says for each where else it is found.
func (c *change) reportUnknownNames() {
	for _, name := range c.unknown {
		f := name.finding
		if place, isFound := c.placeOf(name.key); isFound {
			f.Cause += "; " + place
		} else if name.harmless {
			f.question = ""
		}
		c.report(f)
	}
}

// placeOf says which other open change or other spec has a name, or which archived change renamed it.
func (c *change) placeOf(key nameKey) (string, bool) {
	if other, ok := c.arrivals[key]; ok && other.change != c.id {
		return fmt.Sprintf("the open change %s brings that name as %s, and has to be archived first",
			other.change, other.id), true
	}
	if edit, ok := lists.FindLast(c.past[key], func(e pastEdit) bool { return e.kind == renamed }); ok {
		return edit.change + " renamed it", true
	}
	for _, capability := range slices.Sorted(maps.Keys(c.living)) {
		if r, ok := c.findLiving(capability, key.name); ok {
			return fmt.Sprintf("%s of %s has had that name", r.ID(), r.Capability), true
		}
	}
	return "", false
}
