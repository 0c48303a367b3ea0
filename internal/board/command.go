package board

import (
	"strings"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"
)

// copyIcon is two sheets, and the tick that the style sheet shows in their place after a copy.
const copyIcon = `<svg viewBox="0 0 16 16" aria-hidden="true">` +
	`<path class="sheets" d="M5.5 5.5h8v8h-8zM10.5 3.5v-1h-8v8h1"/><path class="tick" d="M3 8.5l3.4 3.4L13 4.6"/></svg>`

// command is a line with a button that copies it. The button shows only where the script runs, so not in an export.
//
// Each word is an element, so that the line breaks between words and not at a dash. The text is the line as it is, with
// every space: a path may have two in a row.
func command(line string) g.Node {
	var words g.Group
	for i, word := range strings.Split(line, " ") {
		if i > 0 {
			words = append(words, space())
		}
		words = append(words, h.Span(g.Text(word)))
	}
	button := h.Button(h.Type("button"), h.Class("copy"), h.Title("Copy"), h.Aria("label", "Copy "+line),
		g.Raw(copyIcon))
	return h.Span(h.Class("offer"), h.Code(h.Class("command"), words), button)
}
