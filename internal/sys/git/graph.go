package git

import (
	"context"
	"slices"
	"strings"
	"sync"
)

// Graph is the history of a commit.
type Graph struct {
	Parents map[string][]string
	// listed has the id of every commit, about newest first, and sorted has them by id.
	listed, sorted []string
	children       func() map[string][]string
}

// Graph reads the history of HEAD.
func (g Git) Graph(ctx context.Context) (*Graph, error) {
	lines, err := g.Lines(ctx, "rev-list", "--parents", "HEAD", "--")
	if err != nil {
		return nil, err
	}
	graph := &Graph{Parents: make(map[string][]string, len(lines)), listed: make([]string, 0, len(lines))}
	for _, line := range lines {
		ids := strings.Split(line, " ")
		commit, parents := ids[0], ids[1:]
		graph.Parents[commit] = parents
		graph.listed = append(graph.listed, commit)
	}
	graph.sorted = slices.Clone(graph.listed)
	slices.Sort(graph.sorted)
	graph.children = sync.OnceValue(graph.findChildren)
	return graph, nil
}

func (g *Graph) findChildren() map[string][]string {
	children := make(map[string][]string, len(g.listed))
	for _, commit := range g.listed {
		for _, parent := range g.Parents[commit] {
			children[parent] = append(children[parent], commit)
		}
	}
	return children
}

// Resolve returns the commit of the graph that an id, which may be shortened, names, or "".
func (g *Graph) Resolve(id string) string {
	i, _ := slices.BinarySearch(g.sorted, id)
	if id == "" || i == len(g.sorted) || !strings.HasPrefix(g.sorted[i], id) {
		return ""
	}
	return g.sorted[i]
}

// Descendants returns the commits whose history contains the commit, itself among them. One maps to true if its line
// of first parents leads there.
func (g *Graph) Descendants(commit string) map[string]bool {
	descendants := map[string]bool{commit: true}
	queue := []string{commit}
	for len(queue) > 0 {
		parent := queue[0]
		queue = queue[1:]
		for _, child := range g.children()[parent] {
			byFirstParents := descendants[parent] && g.Parents[child][0] == parent
			wasByFirstParents, seen := descendants[child]
			if !seen || (byFirstParents && !wasByFirstParents) {
				descendants[child] = byFirstParents
				queue = append(queue, child)
			}
		}
	}
	return descendants
}
