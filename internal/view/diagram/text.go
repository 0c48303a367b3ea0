package diagram

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"dotclaude/internal/text/printable"
	"dotclaude/internal/view"
	"dotclaude/store"
)

// label is a node's id and title, and its state on a second line.
func label(node view.Node, escape func(string) string, lineBreak string) string {
	name := node.ID
	if node.Title != "" {
		name += ": " + node.Title
	}
	return escape(printable.Line(name)) + lineBreak + node.State
}

// colors returns a state's fill and outline. The fill is light, so black text reads on any page.
func colors(state string) (fill, line string) {
	switch store.State(state) {
	case store.StateDoing:
		return "#fdf3d7", "#9a6700"
	case store.StateVerified:
		return "#e1eefe", "#0b62c4"
	case store.StateApproved:
		return "#eee8fd", "#6e43cf"
	case store.StateDone:
		return "#dff5e5", "#1a7f37"
	case store.StateBlocked, view.Missing:
		return "#fde7e5", "#c4291c"
	}
	return "#f4f4f2", "#6b6f76"
}

// Mermaid writes the graph as a flowchart. An arrow leads from a package to one that waits for it.
func Mermaid(deps view.Deps) string {
	g := newGraph(deps)
	var out strings.Builder
	out.WriteString("flowchart TD\n")
	var states []string
	for i, node := range g.nodes {
		// An id such as `end` is a keyword, so nodes are numbered.
		fmt.Fprintf(&out, "  n%d[\"%s\"]:::%s\n", i+1, label(node, escapeMermaid, "<br>"), node.State)
		if !slices.Contains(states, node.State) {
			states = append(states, node.State)
		}
	}
	for _, edge := range g.edges() {
		fmt.Fprintf(&out, "  n%d --> n%d\n", edge.from+1, edge.to+1)
	}
	for _, state := range states {
		fill, line := colors(state)
		fmt.Fprintf(&out, "  classDef %s fill:%s,stroke:%s,color:#000\n", state, fill, line)
	}
	return out.String()
}

// escapeMermaid writes most punctuation as entities, since Mermaid reads HTML, Markdown, icons, formulas and
// directives in a label.
func escapeMermaid(text string) string {
	var out strings.Builder
	for i, r := range text {
		wordCharacter := r > unicode.MaxASCII || unicode.IsLetter(r) || unicode.IsDigit(r)
		safePunctuation := strings.ContainsRune(" ,-'/?", r) || strings.HasPrefix(text[i:], ": ")
		if wordCharacter || safePunctuation {
			out.WriteRune(r)
		} else {
			fmt.Fprintf(&out, "#%d;", r)
		}
	}
	return out.String()
}

// DOT writes the graph for Graphviz.
func DOT(change string, deps view.Deps) string {
	escape := strings.NewReplacer(`\`, `\\`, `"`, `\"`, "&", "&amp;").Replace
	g := newGraph(deps)
	var out strings.Builder
	fmt.Fprintf(&out, "digraph \"%s\" {\n", escape(change))
	out.WriteString("  node [shape=box, style=\"rounded,filled\", fontname=\"sans-serif\"];\n")
	for i, node := range g.nodes {
		fill, line := colors(node.State)
		fmt.Fprintf(&out, "  n%d [label=\"%s\", fillcolor=%q, color=%q];\n", i+1, label(node, escape, `\n`), fill, line)
	}
	for _, edge := range g.edges() {
		fmt.Fprintf(&out, "  n%d -> n%d;\n", edge.from+1, edge.to+1)
	}
	return out.String() + "}\n"
}
