package resolve

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"dotclaude/internal/spec/specfile"
	"dotclaude/internal/sys/git"
	"dotclaude/internal/sys/lists"
	"dotclaude/internal/text/natural"
)

// part is a section of one side, under a key that finds it on the others.
type part struct {
	key, id, digest string
	// text has no final line end. gap is what stood between it and the next part, if there was one.
	text, gap string
}

// version is the parts of one side, in order.
type version struct {
	parts []part
	byKey map[string]part
}

const headKey = "the start of the file"

func newVersion(sections []specfile.Section) version {
	v := version{byKey: map[string]part{}}
	seen := map[string]int{}
	for i, section := range sections {
		text := strings.TrimRight(section.Text, "\n")
		if text == "" {
			continue
		}
		heading, _, _ := strings.Cut(text, "\n")
		p := part{key: cmp.Or(section.ID, "`"+heading+"`"), id: section.ID, digest: section.Digest, text: text}
		if i == 0 {
			p.key = headKey
		}
		seen[p.key]++
		if count := seen[p.key]; count > 1 {
			p.key = fmt.Sprintf("%s (no. %d)", p.key, count)
		}
		if i < len(sections)-1 {
			p.gap = section.Text[len(text):]
		}
		v.parts = append(v.parts, p)
		v.byKey[p.key] = p
	}
	return v
}

func (v version) has(key string) bool { return v.byKey[key].text != "" }

// orderShared returns the keys that the other version has too, in this one's order.
func (v version) orderShared(other version) []string {
	return lists.Filter(lists.Map(v.parts, func(p part) string { return p.key }), other.has)
}

// mergeVersions merges part by part. contested has the parts that both sides changed, each in its own way.
// Two new requirements of one number are both kept, for a renumber to tell apart.
func mergeVersions(
	ctx context.Context, base, ours, theirs version, judge func(id string, our, their part) verdict,
) (merged, contested []part, err error) {
	for _, key := range mergedOrder(base, ours, theirs) {
		was, our, their := base.byKey[key], ours.byKey[key], theirs.byKey[key]
		found := unrelated
		// Where one side has the requirement as the base has it, git's history says enough.
		bothWrote := was.text == "" || (our.text != was.text && their.text != was.text)
		if id := cmp.Or(our.id, their.id); id == key && our.text != their.text && bothWrote {
			found = judge(id, our, their)
		}
		switch {
		case found == oursIsLater:
			merged = append(merged, our)
		case found == theirsIsLater:
			merged = append(merged, their)
		case found == diverged:
			contested = append(contested, cmp.Or(our, their))
		case our.text == their.text, their.text == was.text:
			our.gap = cmp.Or(our.gap, their.gap)
			merged = append(merged, our)
		case our.text == was.text:
			merged = append(merged, their)
		case our.id != "" && was.text == "":
			both := []part{our, their}
			slices.SortFunc(both, func(a, b part) int { return strings.Compare(a.text, b.text) })
			merged = append(merged, both...)
		case our.id != "" || our.text == "" || their.text == "":
			contested = append(contested, cmp.Or(our, their))
		default:
			text, clean, err := git.MergeText(ctx, git.Sides{Ours: our.text, Base: was.text, Theirs: their.text})
			if err != nil {
				return nil, nil, err
			}
			our.text = text
			merged = append(merged, our)
			if !clean {
				contested = append(contested, our)
			}
		}
	}
	return lists.Filter(merged, func(p part) bool { return p.text != "" }), contested, nil
}

// mergedOrder returns the keys of both sides. What only one side has follows what it followed there. Requirements that
// both sides added at one place go by number, so that it does not matter which side is ours.
func mergedOrder(base, ours, theirs version) []string {
	if !slices.Equal(base.orderShared(theirs), theirs.orderShared(base)) {
		ours, theirs = theirs, ours // the side that moved parts about sets the order
	}
	order := slices.Clone(ours.parts)
	at := 0
	for _, p := range theirs.parts {
		if ours.has(p.key) {
			at = 1 + slices.IndexFunc(order, func(other part) bool { return other.key == p.key })
			continue
		}
		for at < len(order) && !theirs.has(order[at].key) && staysAbove(order[at], p) {
			at++
		}
		order = slices.Insert(order, at, p)
		at++
	}
	return lists.Map(order, func(p part) string { return p.key })
}

// staysAbove reports whether a part of one side comes before a part that the other side has at the same place.
// A requirement never slips below a heading of the other side, which would give it another context.
func staysAbove(p, other part) bool {
	if p.key == headKey || other.key == headKey {
		return p.key == headKey
	}
	return other.id == "" || (p.id != "" && natural.Compare(p.id, other.id) < 0)
}

func join(parts []part) string {
	var text strings.Builder
	for i, p := range parts {
		text.WriteString(p.text)
		if i == len(parts)-1 {
			text.WriteString("\n")
		} else {
			text.WriteString(cmp.Or(p.gap, "\n\n"))
		}
	}
	return text.String()
}
