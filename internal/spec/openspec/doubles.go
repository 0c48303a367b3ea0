package openspec

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"dotclaude/internal/spec/specfile"
	"dotclaude/internal/sys/lists"
	"dotclaude/internal/text/markdown"
	"dotclaude/store"
)

// This file asks where a living spec could get a requirement twice. OpenSpec knows one by its name and we by its
// number, so after the import no gate would see that two numbers mean the same.

// arrival is a name that an open change is to bring into a living spec.
type arrival struct{ change, id string }

// newcomer is an addition, or without a text the new name of a rename.
type newcomer struct {
	name, text string
	line       int
	number     int64
}

// textKey is equal for the texts in one spec that have the same words.
type textKey struct{ capability, words string }

func textKeyOf(capability, text string) textKey {
	words := wordsOf(foldName(markdown.WithoutComments(text)))
	return textKey{capability: strings.ToLower(capability), words: strings.Join(words, " ")}
}

// livingKeys are those of a living requirement.
type livingKeys struct {
	name nameKey
	text textKey
}

// keysOf works them out once, since each addition is compared with each requirement of its spec.
func (p *plan) keysOf(r specfile.Requirement) livingKeys {
	keys, ok := p.keys[r.Number]
	if !ok {
		keys = livingKeys{name: keyOf(r.Capability, r.Name), text: textKeyOf(r.Capability, r.Text)}
		p.keys[r.Number] = keys
	}
	return keys
}

// unknownName is a name that a delta modifies, removes or renames, and that the living spec lacks.
type unknownName struct {
	finding
	key nameKey
	// newName is what the delta itself renames it to, if it does.
	newName string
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
			p.noteArrival(key, textKeyOf(r.Capability, r.Text), arrival{change: files.ID, id: r.ID()})
		}
	}
}

// arrive notes what the delta brings, and asks if the spec has it already. Of two changes that bring the same, the
// second is asked. The delta's renames and removals must be known by now.
func (d *delta) arrive(n newcomer) {
	id := store.Requirement{Number: n.number}.ID()
	name, text := keyOf(d.doc.capability, n.name), textKeyOf(d.doc.capability, n.text)
	withName, nameIsTaken := d.arrivals[name]
	withText, textIsTaken := d.addedTexts[text]
	living, likeness := d.findDouble(name, text)
	switch {
	case likeness != "":
		f := noted(d.doc.file, n.line, "%q has %s of %s, %q", n.name, likeness, living.ID(), living.Name)
		d.report(f.asking("%s If so, amend %s instead.", doubleQuestion(id), living.ID()))
	case nameIsTaken:
		d.askAboutArrival(noted(d.doc.file, n.line, "%s brings %q too, as %s", withName.change, n.name, withName.id),
			id, withName)
	case textIsTaken:
		f := noted(d.doc.file, n.line, "%s brings the text of %q too, as %s", withText.change, n.name, withText.id)
		d.askAboutArrival(f, id, withText)
	default:
		d.noteArrival(name, text, arrival{change: d.id, id: id})
	}
}

func (p *plan) noteArrival(name nameKey, text textKey, a arrival) {
	p.arrivals[name] = a
	if _, isTaken := p.addedTexts[text]; !isTaken && text.words != "" {
		p.addedTexts[text] = a
	}
}

func (d *delta) askAboutArrival(f finding, id string, other arrival) {
	if other.change == d.id {
		d.report(f.asking("%s If so, delete one of the two.", doubleQuestion(id)))
		return
	}
	d.report(f.asking("%s If so, archive %s first, and amend %s instead.", doubleQuestion(id), other.change, other.id))
}

// findDouble returns a requirement that stays in the spec with the name or the text, and says which it has, or "".
func (d *delta) findDouble(name nameKey, text textKey) (living specfile.Requirement, likeness string) {
	for _, r := range d.living[name.capability] {
		if d.retired[r.Number] {
			continue
		}
		keys := d.keysOf(r)
		if keys.name == name && !d.renamesIt(r) {
			return r, "nearly the name"
		}
		if keys.text == text && text.words != "" {
			return r, "the text"
		}
	}
	return specfile.Requirement{}, ""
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
	unknown := unknownName{finding: f, key: keyOf(d.doc.capability, name), harmless: harmless}
	for _, to := range d.newNames {
		if d.keysOf(d.renames[to.name]).name == unknown.key {
			unknown.newName = to.name
		}
	}
	d.unknown = append(d.unknown, unknown)
}

// reportUnknownNames says for each where else it is found.
func (c *change) reportUnknownNames() {
	for _, name := range c.unknown {
		f := name.finding
		if place, isFound := c.placeOf(name); isFound {
			f.Cause += "; " + place
		} else if name.harmless {
			f.question = ""
		}
		c.report(f)
	}
}

// placeOf says where a name is found, the nearest place first: its own spec, an open change, the archive, another spec.
func (c *change) placeOf(name unknownName) (string, bool) {
	key := name.key
	if name.newName != "" {
		return fmt.Sprintf("this delta renames it to %q first", name.newName), true
	}
	if r, ok := c.findAlike(key); ok {
		return fmt.Sprintf("%s has nearly that name, %q", r.ID(), r.Name), true
	}
	if other, ok := c.arrivals[key]; ok && other.change != c.id {
		return fmt.Sprintf("the open change %s brings that name as %s, and has to be archived first",
			other.change, other.id), true
	}
	if edit, ok := lists.FindLast(c.past[key], func(e pastEdit) bool { return e.kind == renamed }); ok {
		return edit.change + " renamed it", true
	}
	for _, capability := range slices.Sorted(maps.Keys(c.living)) {
		if r, ok := c.findAlike(nameKey{capability: capability, name: key.name}); ok {
			return fmt.Sprintf("%s of another spec, %s, has that name", r.ID(), r.Capability), true
		}
	}
	return "", false
}
