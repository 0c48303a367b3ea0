// Package diagram draws a change's dependency graph: it lays it out for a page, or writes it as Mermaid or DOT.
package diagram

import (
	"fmt"
	"strings"
	"unicode"

	"dotclaude/internal/flow"
	"dotclaude/store"
)

// Missing is the state of a dep that the change does not have.
const Missing = "missing"

// graph is the packages, then the missing deps. deps holds each node's, by index.
type graph struct {
	nodes []flow.Node
	waves []int64
	deps  [][]int
}

func newGraph(deps flow.Deps) graph {
	var g graph
	index := map[string]int{}
	add := func(node flow.Node, wave int64) {
		index[strings.ToLower(node.ID)] = len(g.nodes)
		g.nodes, g.waves, g.deps = append(g.nodes, node), append(g.waves, wave), append(g.deps, nil)
	}
	for _, wave := range deps.Waves {
		for _, node := range wave.Packages {
			add(node, wave.Wave)
		}
	}
	for i, node := range g.nodes {
		for _, id := range node.Deps {
			if _, known := index[strings.ToLower(id)]; !known {
				add(flow.Node{ID: id, State: Missing}, g.waves[i])
			}
			g.deps[i] = append(g.deps[i], index[strings.ToLower(id)])
		}
	}
	return g
}

func label(node flow.Node, escape func(string) string, lineBreak string) string {
	name := node.ID
	if node.Title != "" {
		name += ": " + node.Title
	}
	return escape(strings.Join(strings.FieldsFunc(name, func(r rune) bool { return r == ' ' || unicode.IsControl(r) }), " ")) + lineBreak + node.State
}

// colors returns a state's fill and outline. Both are light, so black text reads on any page.
func colors(state string) (fill, line string) {
	switch state {
	case store.Doing:
		return "#fdf3d7", "#9a6700"
	case store.Verified:
		return "#e1eefe", "#0b62c4"
	case store.Approved:
		return "#eee8fd", "#6e43cf"
	case store.Done:
		return "#dff5e5", "#1a7f37"
	case store.Blocked, Missing:
		return "#fde7e5", "#c4291c"
	}
	return "#f4f4f2", "#6b6f76"
}

// Mermaid writes the graph as a flowchart. An arrow leads from a package to one that waits for it.
func Mermaid(deps flow.Deps) string {
	// Mermaid reads HTML, Markdown, icons, formulas and directives in a label, so most punctuation goes in as an entity.
	escape := func(text string) string {
		var out strings.Builder
		for i, r := range text {
			if r > unicode.MaxASCII || unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune(" ,-'/?", r) || strings.HasPrefix(text[i:], ": ") {
				out.WriteRune(r)
			} else {
				fmt.Fprintf(&out, "#%d;", r)
			}
		}
		return out.String()
	}
	g := newGraph(deps)
	var out, classes strings.Builder
	out.WriteString("flowchart TD\n")
	styled := map[string]bool{}
	for i, node := range g.nodes {
		// An id such as `end` is a keyword, so nodes are numbered.
		fmt.Fprintf(&out, "  n%d[\"%s\"]:::%s\n", i+1, label(node, escape, "<br>"), node.State)
		if fill, line := colors(node.State); !styled[node.State] {
			styled[node.State] = true
			fmt.Fprintf(&classes, "  classDef %s fill:%s,stroke:%s,color:#000\n", node.State, fill, line)
		}
	}
	for i, deps := range g.deps {
		for _, dep := range deps {
			fmt.Fprintf(&out, "  n%d --> n%d\n", dep+1, i+1)
		}
	}
	return out.String() + classes.String()
}

// DOT writes the graph for Graphviz.
func DOT(change string, deps flow.Deps) string {
	escape := strings.NewReplacer(`\`, `\\`, `"`, `\"`, "&", "&amp;").Replace
	g := newGraph(deps)
	var out strings.Builder
	fmt.Fprintf(&out, "digraph \"%s\" {\n  node [shape=box, style=\"rounded,filled\", fontname=\"sans-serif\"];\n", escape(change))
	for i, node := range g.nodes {
		fill, line := colors(node.State)
		fmt.Fprintf(&out, "  n%d [label=\"%s\", fillcolor=%q, color=%q];\n", i+1, label(node, escape, `\n`), fill, line)
	}
	for i, deps := range g.deps {
		for _, dep := range deps {
			fmt.Fprintf(&out, "  n%d -> n%d;\n", dep+1, i+1)
		}
	}
	return out.String() + "}\n"
}
