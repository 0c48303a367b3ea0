package provenance

import (
	"context"
	"slices"
	"strings"

	"dotclaude/internal/project"
	"dotclaude/internal/sys/git"
	"dotclaude/internal/sys/lists"
)

// RemainsUnreviewed reports whether HEAD has some of a done round's work that none of the others, which are done too,
// showed to an independent reviewer later.
func RemainsUnreviewed(ctx context.Context, g git.Git, round Round, others []Round) (bool, error) {
	later := lists.Filter(others, func(other Round) bool {
		return other.IsIndependent() && !other.Merge.Time().Before(round.Merge.Time())
	})
	isCode := func(edit git.Edit) bool { return project.IsCode(edit.Path) && git.IsTreePath(edit.Path) }
	edits := lists.Filter(round.Landed(), isCode)
	if len(edits) == 0 && !round.Verified.ListsAllEdits() {
		// The first release did not record what the work was.
		return !slices.ContainsFunc(later, func(r Round) bool { return r.Package.Ref() == round.Package.Ref() }), nil
	}
	head, err := g.Entries(ctx, "HEAD", lists.Map(edits, func(edit git.Edit) string { return edit.Path }))
	if err != nil {
		return false, err
	}
	replayer := NewReplayer(g)
	for _, edit := range edits {
		// A reviewer saw the edit if the work under review began from a version without it.
		versions := []string{head[edit.Path]}
		for _, other := range later {
			for _, reviewed := range other.Verified.Edits {
				if reviewed.Path == edit.Path {
					versions = append(versions, reviewed.Before)
				}
			}
		}
		if remains, err := replayer.isInAll(ctx, edit, versions); err != nil || remains {
			return remains, err
		}
	}
	return false, nil
}

// isInAll reports whether each version has some of the edit. Where the texts cannot tell, it has.
func (r *Replayer) isInAll(ctx context.Context, edit git.Edit, versions []string) (bool, error) {
	if slices.Contains(versions, edit.Before) {
		return false, nil
	}
	var texts []map[string]bool
	for _, version := range append([]string{edit.Before, edit.After}, versions...) {
		lines, err := r.Lines(ctx, version)
		if err != nil {
			return false, err
		}
		texts = append(texts, lines)
	}
	before, after := texts[0], texts[1]
	if before == nil || after == nil {
		return true, nil
	}
	added, removed := onlyIn(after, before), onlyIn(before, after)
	lacksEdit := func(lines map[string]bool) bool {
		isThere := func(line string) bool { return lines[line] }
		// An empty version may be a file that has another name now.
		if len(lines) == 0 || len(added)+len(removed) == 0 || slices.ContainsFunc(added, isThere) {
			return false
		}
		// Lines that the edit replaced need not be back, but those that it only took out must.
		return len(lists.Filter(removed, isThere)) >= len(removed)-len(added)
	}
	return !slices.ContainsFunc(texts[2:], lacksEdit), nil
}

// Lines returns the [LineSet] of a version. It is nil for one that is no text, or that this clone lacks.
func (r *Replayer) Lines(ctx context.Context, version string) (map[string]bool, error) {
	if version == "" {
		return LineSet(""), nil
	}
	text, err := r.text(ctx, version)
	if err != nil || text == nil {
		return nil, err
	}
	return LineSet(*text), nil
}

// LineSet returns the lines of a text that are not blank, without the white space around them.
func LineSet(text string) map[string]bool {
	lines := map[string]bool{}
	for line := range strings.Lines(text) {
		if line = strings.TrimSpace(line); line != "" {
			lines[line] = true
		}
	}
	return lines
}

func onlyIn(these, others map[string]bool) []string {
	var lines []string
	for line := range these {
		if !others[line] {
			lines = append(lines, line)
		}
	}
	return lines
}
