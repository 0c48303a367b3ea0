package openspec

import (
	"path"
	"strings"
	"time"

	"dotclaude/internal/spec/ident"
)

// nameKey is equal for the names in one spec that a reader would take for the same.
type nameKey struct{ capability, name string }

func keyOf(capability, name string) nameKey {
	return nameKey{capability: strings.ToLower(capability), name: bareName(name)}
}

// pastEdit is what an archived change did to a requirement.
type pastEdit struct {
	// change is the name of its folder, and archived the date in that name, or the zero time.
	change   string
	archived time.Time
	// kind is that of the section. For renamed, the edit is listed under the old name.
	kind, text string
}

// readPast notes what the deltas among an archived change's files did, whether or not it was imported before.
// OpenSpec records no base for a delta, so this is all that can show an open one to be out of date.
func (p *plan) readPast(origin string, paths []string) {
	name := path.Base(origin)
	archived, _ := ident.ArchivedAt(name)
	for _, file := range paths {
		capability, isDelta := capabilityOf(origin+"/specs", file)
		if !isDelta {
			continue
		}
		// A delta that cannot be read is reported where its change is imported.
		text, err := p.source.readText(file)
		if err != nil {
			continue
		}
		doc, err := parse(file, capability, text, asDelta)
		if err != nil {
			continue
		}
		add := func(requirement, kind, text string) {
			key := keyOf(capability, requirement)
			p.past[key] = append(p.past[key], pastEdit{change: name, archived: archived, kind: kind, text: text})
		}
		for _, s := range doc.sections {
			if s.kind != removed && s.kind != renamed {
				continue
			}
			for _, m := range doc.mentions(s) {
				if m.label != "TO" {
					add(m.name, s.kind, "")
				}
			}
		}
		for _, b := range doc.blocks {
			add(b.name, b.section, doc.bodyOf(b.span))
		}
	}
}

// mayFollow reports whether the edit was archived on or after a day. If either date is unknown, it may have been.
func (e pastEdit) mayFollow(day time.Time) bool {
	return e.archived.IsZero() || !e.archived.Before(day)
}
