package board

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"dotclaude/internal/flow"
	m "dotclaude/internal/markup"
	"dotclaude/internal/view/diagram"
	"dotclaude/store"
)

// plainNode is the height of a node with its id, state and title.
const plainNode = 74

// graph draws the packages twice, for a wide screen and for a narrow one. The style sheet shows one.
func (v view) graph(d flow.Dossier, deps flow.Deps) m.HTML {
	states := map[string]string{}
	for _, pkg := range d.Packages {
		trail := d.Trails.Of(pkg.ID)
		if attempts := flow.Attempts(trail); len(attempts) > 0 && pkg.State == store.Doing {
			last := attempts[len(attempts)-1]
			states[pkg.ID] = flow.Setback(last[len(last)-1])
		}
	}
	draw := func(class string, grid diagram.Grid) m.HTML {
		// In more than a few rows the eye cannot follow each arrow, so each node also names its deps.
		if len(d.Packages) > 3*grid.Columns && slices.ContainsFunc(d.Packages, func(p store.Package) bool { return len(p.Deps) > 0 }) {
			grid.Height += 18
		}
		layout := diagram.Lay(deps, grid)
		// A small graph stands in the middle of the grid's whole width.
		width := grid.Columns*(grid.Width+grid.Gutter) + grid.Gutter
		left := (layout.Width - width) / 2
		var all strings.Builder
		own := make([]string, len(layout.Boxes))
		for _, edge := range layout.Edges {
			line := arrow(edge.Points)
			all.WriteString(line)
			own[edge.From], own[edge.To] = own[edge.From]+line, own[edge.To]+line
		}
		var nodes []m.HTML
		for i, box := range layout.Boxes {
			nodes = append(nodes, v.node(d, box, grid, states[box.ID]), m.If(own[i] != "", m.El("path.edge.lit", m.Attrs{"d", own[i]})))
		}
		return m.El("svg.graph."+class, m.Attrs{
			"width", width, "height", layout.Height, "viewBox", fmt.Sprintf("%d 0 %d %d", left, width, layout.Height),
			"role", "group", "aria-label", "Dependency graph",
		},
			m.Each(layout.Bands, func(band diagram.Band) m.HTML {
				return m.El("g.wave",
					m.El("rect", m.Attrs{"x", left + grid.Gutter/4, "y", band.Top, "width", width - grid.Gutter/2, "height", band.Bottom - band.Top, "rx", 8}),
					m.El("text", m.Attrs{"x", left + grid.Gutter, "y", band.Top + 19}, "Wave ", band.Wave))
			}),
			m.El("path.edge", m.Attrs{"d", all.String()}), nodes)
	}
	return v.section(anchor(d.Change, ":graph"), "Packages", "Each arrow points to the package that waits", m.El("div.card.scroll.tall",
		draw("roomy", diagram.Grid{Columns: 5, Width: 186, Height: plainNode, Gutter: 30, Gap: 36, Label: 20}),
		draw("narrow", diagram.Grid{Columns: 2, Width: 146, Height: plainNode, Gutter: 20, Gap: 30, Label: 20})))
}

func arrow(points []diagram.Point) string {
	var path strings.Builder
	fmt.Fprintf(&path, "M%d %d", points[0].X, points[0].Y)
	for i, to := range points[1:] {
		from := points[i]
		if i == len(points)-2 {
			// The last curve ends early, so that the head points straight down.
			to.Y -= 8
		}
		if middle := (from.Y + to.Y) / 2; from.X == to.X {
			fmt.Fprintf(&path, "V%d", to.Y)
		} else {
			fmt.Fprintf(&path, "C%d %d %d %d %d %d", from.X, middle, to.X, middle, to.X, to.Y)
		}
	}
	return path.String() + "v7m-3.5 -4l3.5 4l3.5 -4"
}

// node draws one package. setback says why it was sent back, if it waits for rework.
func (v view) node(d flow.Dossier, box diagram.Box, grid diagram.Grid, setback string) m.HTML {
	const padding = 11
	state, look := box.State, box.State
	described := fmt.Sprintf("%s: %s, %s", box.ID, box.Title, box.State)
	if setback != "" && setback != flow.Revised {
		state, look, described = strings.TrimPrefix(strings.TrimPrefix(setback, "verify "), "merge "), setback, described+", "+setback
	}
	if len(box.Deps) > 0 {
		described += ". Waits for " + strings.Join(box.Deps, ", ")
	}
	inner := float64(grid.Width - 2*padding)
	content := m.Join(
		m.El("title", described),
		m.El("rect", m.Attrs{"width", grid.Width, "height", grid.Height, "rx", 8}),
		m.El("use", m.Attrs{"href", "#i-" + tone(look), "x", grid.Width - padding - 14, "y", 10, "width", 14, "height", 14}),
		m.El("text.state", m.Attrs{"x", grid.Width - padding - 18, "y", 21}, state),
		m.El("text.id", m.Attrs{"x", padding, "y", 22}, wrap(box.ID, (inner-22-0.9*textWidth(state))/1.1, 1)[0]))
	for i, line := range wrap(box.Title, inner, 2) {
		content += m.El("text", m.Attrs{"x", padding, "y", 44 + 17*i}, line)
	}
	if grid.Height > plainNode && len(box.Deps) > 0 {
		content += m.El("text.after", m.Attrs{"x", padding, "y", grid.Height - 12}, wrap("after "+strings.Join(box.Deps, ", "), inner/0.92, 1)[0])
	}
	place := m.Attrs{"transform", fmt.Sprintf("translate(%d %d)", box.X, box.Y)}
	if box.State == diagram.Missing {
		return m.El("g.node."+tone(look), place, content)
	}
	return m.El("a.node."+tone(look), place, m.Attrs{"href", v.href(d.Change, box.ID), "aria-label", described}, content)
}

// wrap breaks a text into at most so many lines of a width, since SVG does not. It returns at least one.
func wrap(text string, width float64, most int) []string {
	rest := []rune(strings.Join(strings.Fields(text), " "))
	var lines []string
	for {
		last := len(lines) == most-1
		fits, used := 0, 0.0
		for fits < len(rest) && used+runeWidth(rest[fits]) <= width {
			used, fits = used+runeWidth(rest[fits]), fits+1
		}
		if fits == len(rest) {
			return append(lines, string(rest))
		}
		if last {
			return append(lines, strings.TrimSpace(string(rest[:max(0, fits-1)]))+"…")
		}
		for space := fits; space > fits/3; space-- {
			if rest[space] == ' ' {
				fits = space
				break
			}
		}
		lines, rest = append(lines, string(rest[:fits])), []rune(strings.TrimSpace(string(rest[fits:])))
	}
}

func textWidth(text string) (width float64) {
	for _, r := range text {
		width += runeWidth(r)
	}
	return width
}

// runeWidth is a generous guess at a character's width in a 13 px sans-serif font.
func runeWidth(r rune) float64 {
	switch {
	case unicode.IsMark(r):
		return 0
	case r >= 0x2E80:
		return 13.5
	case strings.ContainsRune("mwMW@%&#<>=+~^ЖШЩЮжшщю", r):
		return 12.5
	case strings.ContainsRune("fijlrtI .,:;'!|()/-", r):
		return 4.6
	case unicode.IsUpper(r):
		return 9.2
	}
	return 7.9
}
