package specfile

import (
	"slices"
	"strings"
)

// Position is where a requirement stands in its file, in terms that edits of the prose leave true.
type Position struct {
	// Follows is the number of the requirement above it, or 0 if it is the first.
	Follows int64
	// Headings counts the headings in between.
	Headings int
}

// section is the start of a requirement, whose number it has, or of other text under a heading.
type section struct {
	start  int
	number int64
}

// sections leaves out the headings inside of a requirement.
func (e *Edit) sections() []section {
	numbers := map[int]int64{}
	for _, r := range e.Requirements() {
		numbers[r.start] = r.Number
	}
	doc := newFile(&Findings{}, e.File, e.Text)
	var found []section
	for _, heading := range doc.outline.Headings {
		if start := len(e.Text) - len(doc.Body) + heading.Start; heading.Level <= 3 {
			found = append(found, section{start: start, number: numbers[start]})
		}
	}
	return found
}

// PositionOf returns the position of the requirement with the number.
func (e *Edit) PositionOf(number int64) Position {
	var at Position
	for _, s := range e.sections() {
		switch s.number {
		case number:
			return at
		case 0:
			at.Headings++
		default:
			at = Position{Follows: s.number}
		}
	}
	return at
}

// Insert adds the block of a living requirement at a position. If the requirement that it followed is gone, it goes
// before the first with a higher number.
func (e *Edit) Insert(capability string, number int64, block string, at Position) {
	sections := e.sections()
	next := slices.IndexFunc(sections, func(s section) bool { return s.number > number })
	above := slices.IndexFunc(sections, func(s section) bool { return s.number != 0 && s.number == at.Follows })
	if above >= 0 || (at.Follows == 0 && at.Headings > 0) || (at == Position{} && next == 0) {
		next = above + 1
		for left := at.Headings; left > 0 && next < len(sections) && sections[next].number == 0; left-- {
			next++
		}
	}
	if next < 0 || next == len(sections) {
		e.Append("spec", capability, block)
		return
	}
	start := sections[next].start
	e.Set(e.Text[:start] + block + "\n\n" + e.Text[start:])
}

// IsBare reports whether a living spec has nothing but what Append starts one with.
func (e *Edit) IsBare(capability string) bool {
	return strings.TrimSpace(e.Text) == strings.TrimSpace(bare("spec", capability))
}

func bare(kind, capability string) string {
	return Head(kind, "capability", capability) + "\n# " + capability + "\n"
}
